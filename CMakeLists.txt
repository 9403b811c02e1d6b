cmake_minimum_required(VERSION 3.22)
file(STRINGS include/tpuresolve/version.h version REGEX "define TPURESOLVE_VERSION \"")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(
  tpuresolve
  VERSION ${version}
  DESCRIPTION "What Cloud TPU do I have, and how do I address it?"
  LANGUAGES NONE)

option(TPURESOLVE_BUILD_TOOLS "Build tpu-info and the C library" ${PROJECT_IS_TOP_LEVEL})
option(TPURESOLVE_BUILD_TESTS "Build the tests and the examples" OFF)
option(TPURESOLVE_BUILD_FUZZERS "Build the libFuzzer targets (Clang)" OFF)
option(TPURESOLVE_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/dependencies.cmake)
include(GNUInstallDirs)
include(cmake/manuals.cmake)
include(cmake/targets.cmake)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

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
