tessera_component(interpreter
  SOURCES calls.cpp interpreter.cpp machine.cpp memory.cpp program.cpp variadic.cpp
  USES tessera_host)
