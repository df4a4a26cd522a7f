# cmake -S examples/mips32 -B DIR -DCMAKE_PREFIX_PATH=WHERE_TESSERA_IS_INSTALLED
cmake_minimum_required(VERSION 3.25)
project(mips32 LANGUAGES CXX)

find_package(Tessera REQUIRED)
tessera_target(mips32)
