# The first is the default.
set(names x86_64 aarch64 riscv64 pcode)

foreach(name IN LISTS names)
  add_subdirectory(${name})
  string(APPEND includes "#include \"${name}.hpp\"\n")
  string(APPEND entries "&${name}::target(), ")
  list(APPEND libraries tessera_${name})
endforeach()

configure_file(registry.cpp.in registry.cpp)
tessera_component(targets SOURCES ${CMAKE_CURRENT_BINARY_DIR}/registry.cpp USES ${libraries})
