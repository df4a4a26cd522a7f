cmake_minimum_required(VERSION 3.25)
project(Tessera VERSION 0.1.0 LANGUAGES C CXX)

option(TESSERA_TESTS "Build the tests and the benchmarks" OFF)
option(TESSERA_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
elseif(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O2 -DNDEBUG)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra $<$<BOOL:${TESSERA_WERROR}>:-Werror>)

find_package(Boost 1.81 REQUIRED)
find_package(fmt REQUIRED)

include(GNUInstallDirs)
include(cmake/Components.cmake)
include(cmake/Targets.cmake)

add_subdirectory(support)
add_subdirectory(ir)
add_subdirectory(mdesc)
add_subdirectory(generator)
add_subdirectory(opt)
add_subdirectory(codegen)
add_subdirectory(runtime/pcode)
add_subdirectory(targets)
add_subdirectory(api)

# A project that fetches Tessera builds only the library.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.81 REQUIRED COMPONENTS program_options)
add_subdirectory(frontend/c)
add_subdirectory(frontend/lox)
add_subdirectory(frontend/pascal)
add_subdirectory(frontend/qbe)
add_subdirectory(runtime)
add_subdirectory(cli)
include(cmake/Package.cmake)
include(cmake/Debian.cmake)

# Without the tests.
get_property(checks GLOBAL PROPERTY tessera_checks)
add_custom_target(products
  DEPENDS tessera tessera-cc tessera-gen tessera-pcode tessera-qbe tessera_shared tessera_static ${checks})

if(TESSERA_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
