tessera_component(check SOURCES checker.cpp fallbacks.cpp USES tessera_described)
