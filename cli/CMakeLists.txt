add_subdirectory(bench)
add_subdirectory(check)
add_subdirectory(described)
add_subdirectory(explain)
add_subdirectory(target_test)

tessera_component(driver
  SOURCES compile.cpp dependencies.cpp faults.cpp features.cpp file_kinds.cpp gcc_words.cpp
          link.cpp options.cpp program.cpp sources.cpp support_objects.cpp target_tools.cpp tools.cpp
          translator.cpp
  USES tessera_api tessera_c tessera_ir_text tessera_lox tessera_pascal tessera_qbe Boost::program_options)
set_source_files_properties(program.cpp PROPERTIES COMPILE_DEFINITIONS TESSERA_VERSION="${PROJECT_VERSION}")

# Loading shared libraries would take as long as compiling a small file. Only the interpreter needs them.
add_executable(tessera
  tessera.cpp bench.cpp check.cpp explain.cpp gen.cpp new_target.cpp outside_target.cpp run.cpp run_in_process.cpp
  target.cpp
  targets.cpp tool_options.cpp)
target_link_libraries(tessera PRIVATE tessera_bench tessera_check tessera_explain tessera_interpreter tessera_target_test)
target_link_options(tessera PRIVATE -static-libstdc++ -static-libgcc -no-pie LINKER:--gc-sections)

# A target outside the tree calls this program's back end, and must throw with its copy of the C++ library.
target_link_options(tessera PRIVATE
  "LINKER:--export-dynamic-symbol=_Z*,--export-dynamic-symbol=__cxa_*,--export-dynamic-symbol=__gxx_personality_v0")
set_source_files_properties(outside_target.cpp PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/lib/tessera/headers)
add_dependencies(tessera target_entry)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/scaffold ${PROJECT_BINARY_DIR}/lib/tessera/scaffold SYMBOLIC)
install(DIRECTORY scaffold DESTINATION lib/tessera)

foreach(name cc qbe)
  add_executable(tessera-${name} tessera_${name}.cpp)
  target_link_libraries(tessera-${name} PRIVATE tessera_driver)
  target_link_options(tessera-${name} PRIVATE -static LINKER:--gc-sections)
endforeach()

add_dependencies(tessera_driver tessera-pcode)
install(TARGETS tessera-gen tessera tessera-cc tessera-qbe)
