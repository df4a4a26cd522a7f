tessera_test(mdesc SOURCES burg_test.cpp grammar_test.cpp mistakes_test.cpp USES tessera_mdesc)
