# scripts/fuzz.py makes the program. Other builds only keep its source compiling.
add_library(fuzz_readers OBJECT readers.cpp)
target_compile_options(fuzz_readers PRIVATE -O0)
target_link_libraries(fuzz_readers
  PUBLIC tessera_api tessera_c tessera_generator tessera_lox tessera_pascal tessera_pcode_files tessera_qbe)

add_executable(fuzzer EXCLUDE_FROM_ALL)
target_link_libraries(fuzzer PRIVATE fuzz_readers)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)

# With the sanitizers, clang would take ten minutes to optimise each generated matcher.
if(CMAKE_CXX_FLAGS MATCHES "fuzzer")
  get_target_property(machines tessera_targets INTERFACE_LINK_LIBRARIES)
  foreach(machine IN LISTS machines)
    target_compile_options(${machine} PRIVATE -O0)
  endforeach()
endif()
