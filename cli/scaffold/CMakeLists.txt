# cmake -S . -B build -DCMAKE_PREFIX_PATH=WHERE_TESSERA_IS_INSTALLED
# cmake --build build
# tessera target test build
cmake_minimum_required(VERSION 3.25)
project(newtarget LANGUAGES CXX)

find_package(Tessera REQUIRED)

# Of newtarget.mdesc, frame.cpp and calling_convention.cpp.
tessera_target(newtarget)
