# Distributions ship libyaml without its CMake package, whose target has this name.
find_path(LibYAML_INCLUDE_DIR yaml.h)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibYAML REQUIRED_VARS LibYAML_INCLUDE_DIR)
if(LibYAML_FOUND)
  add_library(yaml INTERFACE IMPORTED)
  target_include_directories(yaml INTERFACE ${LibYAML_INCLUDE_DIR})
endif()
