# For -DCMAKE_TOOLCHAIN_FILE=. CMake takes tessera-cc for gcc 4.2, and would refuse a project that requires C11.
cmake_path(SET CMAKE_C_COMPILER NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../../bin/tessera-cc)
foreach(year 11 17)
  set(CMAKE_C${year}_STANDARD_COMPILE_OPTION -std=c${year})
  set(CMAKE_C${year}_EXTENSION_COMPILE_OPTION -std=gnu${year})
  set(CMAKE_C${year}_STANDARD__HAS_FULL_SUPPORT ON)
endforeach()
