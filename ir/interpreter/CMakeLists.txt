find_library(FFI_LIBRARY NAMES libffi_pic.a REQUIRED)

tessera_component(interpreter
  SOURCES calls.cpp host.cpp interpreter.cpp machine.cpp memory.cpp program.cpp variadic.cpp
  USES tessera_ir ${FFI_LIBRARY} ${CMAKE_DL_LIBS})
