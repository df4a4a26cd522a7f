# Debian ships {fmt} only as a shared library, which would slow every start: format.cpp compiles it in.
tessera_component(support
  SOURCES diagnostics.cpp files.cpp format.cpp interner.cpp source_files.cpp suggestion.cpp time_report.cpp
  USES Boost::headers)
target_include_directories(tessera_support SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
