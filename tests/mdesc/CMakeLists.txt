tessera_test(mdesc SOURCES grammar_test.cpp mistakes_test.cpp USES tessera_mdesc)
