find_package(benchmark REQUIRED)

add_executable(label_bench codegen/label_bench.cpp)
target_link_libraries(label_bench PRIVATE tessera_targets tessera_c benchmark::benchmark)

add_executable(jit_bench api/jit_bench.cpp)
target_link_libraries(jit_bench PRIVATE Tessera::tessera)
