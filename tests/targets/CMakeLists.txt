add_library(random_module STATIC random_module.cpp)
target_compile_options(random_module PRIVATE -O0)
target_include_directories(random_module INTERFACE .)
target_link_libraries(random_module PUBLIC tessera_driver tessera_interpreter)

tessera_test(targets SOURCES random_module_test.cpp x86_64/selection_test.cpp USES random_module tessera_x86_64)

set(scripts ${PROJECT_SOURCE_DIR}/scripts)
file(GLOB_RECURSE programs CONFIGURE_DEPENDS ../programs/*.c ../programs/*.pas ../programs/*.tir)
add_test(NAME x86_64_signatures COMMAND ${scripts}/random_signatures.py "'$<TARGET_FILE:tessera-cc>'")
add_test(NAME x86_64_encodings COMMAND ${scripts}/compare_assembly.py "'$<TARGET_FILE:tessera-cc>'" ${programs})
add_test(NAME x86_64_target_test COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_target_test.py)
set_tests_properties(x86_64_target_test PROPERTIES ENVIRONMENT TESSERA=$<TARGET_FILE:tessera>)
add_test(NAME x86_64_mutations COMMAND ${scripts}/mutate_description.py --count=4 $<TARGET_FILE:tessera>)

foreach(name aarch64 riscv64)
  add_test(NAME ${name}_target_test COMMAND tessera target test ${name})
  add_test(NAME ${name}_signatures
    COMMAND ${scripts}/random_signatures.py "'$<TARGET_FILE:tessera-cc>' --target=${name}" --rounds=1
            "--peer=${name}-linux-gnu-gcc -O0 -Wno-psabi -Wno-packed-bitfield-compat"
            "--runner=qemu-${name} -L /usr/${name}-linux-gnu")
endforeach()

add_test(NAME outside COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_outside.py)
set_tests_properties(outside PROPERTIES ENVIRONMENT TESSERA_BUILD=${PROJECT_BINARY_DIR})

foreach(name debugging sections)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
    "TESSERA_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli;PYTHONDONTWRITEBYTECODE=1")
endforeach()
