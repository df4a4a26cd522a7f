add_subdirectory(pcode)

set(routines ${PROJECT_SOURCE_DIR}/runtime/routines)
add_test(NAME routines
  COMMAND tessera run ${CMAKE_CURRENT_SOURCE_DIR}/routines_test.c ${routines}/floats.c ${routines}/integers.c)
