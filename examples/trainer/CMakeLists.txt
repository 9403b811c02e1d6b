cmake_minimum_required(VERSION 3.22)
project(trainer LANGUAGES CXX)

# With -DTPURESOLVE_SOURCE_DIR=..., tpuresolve is built here, on this project's
# Abseil. Otherwise an installed one is used.
if(TPURESOLVE_SOURCE_DIR)
  find_package(absl CONFIG REQUIRED)
  add_subdirectory(${TPURESOLVE_SOURCE_DIR} tpuresolve)
else()
  find_package(tpuresolve REQUIRED)
endif()

add_executable(trainer trainer.cc)
target_link_libraries(trainer PRIVATE tpuresolve::tpuresolve)
