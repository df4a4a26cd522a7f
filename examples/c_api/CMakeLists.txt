cmake_minimum_required(VERSION 3.25)
project(Power C)

find_package(Tessera REQUIRED)

add_executable(power power.c)
target_link_libraries(power PRIVATE Tessera::static)
