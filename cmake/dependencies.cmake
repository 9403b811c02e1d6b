function(tpuresolve_stop_for)
  list(JOIN ARGN " " packages)
  message(FATAL_ERROR "To build tpuresolve from source, first install what is missing. On Debian or Ubuntu:\n"
                      "  sudo apt-get install ${packages}\n"
                      "docs/install.md names these for other systems.")
endfunction()

# pip brings CMake, but no compiler; and without one the rest cannot be looked for.
if(SKBUILD AND NOT CMAKE_CXX_COMPILER)
  include(CheckLanguage)
  check_language(CXX)
  set(compiler ${CMAKE_CXX_COMPILER})
  # The check drops the arguments of a CXX such as "ccache g++".
  unset(CMAKE_CXX_COMPILER)
  unset(CMAKE_CXX_COMPILER CACHE)
  if(NOT compiler)
    tpuresolve_stop_for(g++ libabsl-dev libcli11-dev libcurl4-openssl-dev libfmt-dev
                        libprotozero-dev libssl-dev libyaml-dev nlohmann-json3-dev python3-dev
                        zlib1g-dev)
  endif()
endif()
enable_language(CXX)

find_package(Threads REQUIRED)
set(TPURESOLVE_ABSEIL absl::cord absl::status absl::statusor absl::strings)

# Only headers are taken from these: libcurl, libcrypto, libyaml and zlib are opened on first
# use, and the rest is compiled in. A parent project's target is used as it is.
macro(tpuresolve_need package target debian_package)
  if(NOT TARGET ${target})
    find_package(${package} QUIET)
  endif()
  if(TARGET ${target})
    list(APPEND TPURESOLVE_HEADER_DIRS $<TARGET_PROPERTY:${target},INTERFACE_INCLUDE_DIRECTORIES>)
  else()
    list(APPEND TPURESOLVE_MISSING ${debian_package})
  endif()
endmacro()

list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})
tpuresolve_need(absl absl::statusor libabsl-dev)
tpuresolve_need(CURL CURL::libcurl libcurl4-openssl-dev)
tpuresolve_need(fmt fmt::fmt-header-only libfmt-dev)
tpuresolve_need(nlohmann_json nlohmann_json::nlohmann_json nlohmann-json3-dev)
tpuresolve_need(OpenSSL OpenSSL::Crypto libssl-dev)
tpuresolve_need(Protozero protozero::protozero libprotozero-dev)
tpuresolve_need(LibYAML yaml libyaml-dev)
tpuresolve_need(ZLIB ZLIB::ZLIB zlib1g-dev)
if(TPURESOLVE_BUILD_TOOLS)
  tpuresolve_need(CLI11 CLI11::CLI11 libcli11-dev)
endif()
if(SKBUILD)
  find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
  if(NOT Python_FOUND)
    list(APPEND TPURESOLVE_MISSING python3-dev)
  endif()
endif()
if(TPURESOLVE_MISSING)
  tpuresolve_stop_for(${TPURESOLVE_MISSING})
endif()
