# The compiler needs this part alone.
tessera_component(pcode_calls SOURCES call_area.cpp USES tessera_ir)
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

tessera_component(pcode_files
  SOURCES file.cpp linker.cpp read_listing.cpp validate.cpp write_listing.cpp
  USES tessera_host tessera_pcode_calls)

set(handlers machine/entrances.cpp machine/handlers.cpp machine/runs.cpp)
add_executable(tessera-pcode main.cpp machine/calls.cpp machine/loader.cpp ${handlers})
target_link_libraries(tessera-pcode PRIVATE tessera_pcode_files)
target_link_options(tessera-pcode PRIVATE -static-libstdc++ -static-libgcc -no-pie LINKER:--gc-sections)
# Each handler ends in a call that must become a jump, in every kind of build.
set_source_files_properties(${handlers} PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all;-fno-stack-protector")
install(TARGETS tessera-pcode)
