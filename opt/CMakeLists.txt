tessera_component(opt
  SOURCES graph.cpp optimise.cpp pipeline.cpp
          analysis/aliases.cpp analysis/conditions.cpp analysis/flow.cpp analysis/loops.cpp analysis/profile.cpp
          analysis/ranges.cpp
          calls/effects.cpp calls/inlining.cpp calls/known_calls.cpp calls/tail_calls.cpp
          control/branches.cpp control/duplication.cpp control/if_conversion.cpp
          loops/evolution.cpp loops/induction.cpp loops/invariants.cpp loops/preheaders.cpp
          memory/byte_loads.cpp memory/dead_stores.cpp memory/history.cpp memory/slots.cpp
          output/coalescing.cpp output/fast_paths.cpp output/layout.cpp output/leave_ssa.cpp
          scalar/algebra.cpp scalar/dead_code.cpp scalar/division.cpp scalar/extensions.cpp
          scalar/numbering.cpp scalar/sinking.cpp scalar/ssa.cpp
  USES tessera_ir tessera_ir_text)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
tessera_generate(${CMAKE_CURRENT_SOURCE_DIR}/algebra.mdesc ${generated}/algebra_rules.hpp)
target_sources(tessera_opt PRIVATE ${generated}/algebra_rules.hpp)
target_include_directories(tessera_opt SYSTEM PRIVATE ${generated})
