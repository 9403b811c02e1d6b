cmake_minimum_required(VERSION 3.22)
project(
  tpuresolve
  VERSION 0.1.0
  DESCRIPTION "What Cloud TPU do I have, and how do I address it?"
  LANGUAGES CXX)

option(TPURESOLVE_BUILD_TOOLS "Build tpu-info and the C library" ${PROJECT_IS_TOP_LEVEL})
option(TPURESOLVE_BUILD_TESTS "Build the tests and the examples" OFF)
option(TPURESOLVE_BUILD_FUZZERS "Build the libFuzzer targets (Clang)" OFF)
option(TPURESOLVE_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_subdirectory(src)

if(SKBUILD)
  add_subdirectory(python)
elseif(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()

if(TPURESOLVE_BUILD_TESTS OR TPURESOLVE_BUILD_FUZZERS)
  enable_testing()
  add_subdirectory(tests)
endif()
