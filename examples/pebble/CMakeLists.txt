cmake_minimum_required(VERSION 3.25)
project(Pebble CXX)
set(CMAKE_CXX_STANDARD 20)

find_package(Boost REQUIRED)
find_package(Tessera REQUIRED)

add_executable(pebble pebble.cpp)
target_link_libraries(pebble PRIVATE Boost::headers Tessera::tessera)
