tessera_test(targets
  SOURCES random_module.cpp random_module_test.cpp x86_64/selection_test.cpp
  USES tessera_driver tessera_interpreter tessera_x86_64)

set(scripts ${PROJECT_SOURCE_DIR}/scripts)
file(GLOB_RECURSE programs CONFIGURE_DEPENDS ../programs/*.c ../programs/*.tir)
add_test(NAME x86_64_signatures COMMAND ${scripts}/random_signatures.py "'$<TARGET_FILE:tessera-cc>'")
add_test(NAME x86_64_encodings COMMAND ${scripts}/compare_assembly.py "'$<TARGET_FILE:tessera-cc>'" ${programs})
