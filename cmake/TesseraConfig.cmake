# find_package(Tessera) gives the libraries Tessera::tessera and Tessera::static, and tessera_target(NAME) for a
# target outside Tessera's tree.
include(${CMAKE_CURRENT_LIST_DIR}/TesseraLibraries.cmake)

set(TESSERA_IS_OUTSIDE ON)
cmake_path(SET tessera_prefix NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../..)

if(NOT TARGET tessera_codegen)
  foreach(program tessera tessera-gen)
    add_executable(${program} IMPORTED)
    set_target_properties(${program} PROPERTIES IMPORTED_LOCATION ${tessera_prefix}bin/${program})
  endforeach()

  # Only headers: the program that loads a target has the code.
  add_library(tessera_codegen INTERFACE IMPORTED)
  target_include_directories(tessera_codegen INTERFACE ${tessera_prefix}lib/tessera/headers)
  target_compile_features(tessera_codegen INTERFACE cxx_std_20)
  # CMake's makefiles would not notice a new Tessera if its headers were the system's.
  set_target_properties(tessera_codegen PROPERTIES SYSTEM OFF)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/Targets.cmake)
