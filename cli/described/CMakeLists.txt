tessera_component(described
  SOURCES action_interpreter.cpp described_target.cpp interpreted_target.cpp
  USES tessera_analysis tessera_api)
