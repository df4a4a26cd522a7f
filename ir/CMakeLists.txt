tessera_component(operators SOURCES evaluate.cpp USES tessera_support)

tessera_component(ir SOURCES builder.cpp dominators.cpp module.cpp simplify.cpp verify.cpp verify_function.cpp USES tessera_operators)

add_subdirectory(text)
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(host)
  add_subdirectory(interpreter)
endif()
