tessera_component(mdesc
  SOURCES check_burg.cpp check_declarations.cpp check_expression.cpp check_pattern.cpp check_peephole.cpp
          check_rewrite.cpp check_rule.cpp expression.cpp parse_burg.cpp parse_description.cpp parse_expression.cpp
          productions.cpp properties.cpp syntax_hints.cpp
  USES tessera_operators)
