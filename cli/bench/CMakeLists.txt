tessera_component(bench
  SOURCES export.cpp measurement.cpp reports.cpp workload.cpp
  USES tessera_described tessera_driver ${CMAKE_DL_LIBS})
