find_package(Threads REQUIRED)
set(TPURESOLVE_ABSEIL absl::cord absl::status absl::statusor absl::strings)

# Only headers are taken from these: libcurl and libcrypto are opened on first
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
if(TPURESOLVE_BUILD_TOOLS)
  tpuresolve_need(CLI11 CLI11::CLI11 libcli11-dev)
endif()
if(TPURESOLVE_MISSING)
  list(JOIN TPURESOLVE_MISSING " " packages)
  message(FATAL_ERROR "tpuresolve needs libraries that are not installed. On Debian or Ubuntu:\n"
                      "  sudo apt-get install ${packages}\n")
endif()

# Sets `result` to Abseil's static archives where they lie beside its shared
# libraries, and otherwise to the usual targets. Loading two dozen small shared
# libraries would take longer than the command's whole run.
function(tpuresolve_static_abseil result)
  set(${result} ${TPURESOLVE_ABSEIL} PARENT_SCOPE)
  get_target_property(imported absl::status IMPORTED)
  if(imported)
    get_target_property(location absl::status LOCATION)
    get_filename_component(folder ${location} DIRECTORY)
    file(GLOB archives ${folder}/libabsl_*.a)
    if(archives)
      set(${result} -Wl,--start-group ${archives} -Wl,--end-group PARENT_SCOPE)
    endif()
  endif()
endfunction()
