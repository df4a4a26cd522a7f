tessera_component(analysis
  SOURCES constraints.cpp gaps.cpp losers.cpp reachable.cpp structure.cpp templates.cpp tree_text.cpp
  USES tessera_generator)
