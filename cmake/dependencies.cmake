# A parent project's Abseil is used as it is.
if(NOT TARGET absl::statusor)
  find_package(absl CONFIG REQUIRED)
endif()
find_package(Threads REQUIRED)
set(TPURESOLVE_ABSEIL absl::status absl::statusor absl::strings absl::time)

# Of everything else only the headers are needed: libcurl and libcrypto are
# opened on first use, and the rest is compiled in.
function(tpuresolve_find_header name header package)
  find_path(TPURESOLVE_${name}_INCLUDE_DIR ${header})
  if(NOT TPURESOLVE_${name}_INCLUDE_DIR)
    message(FATAL_ERROR "${header} is missing: apt-get install ${package}")
  endif()
  set(TPURESOLVE_HEADER_DIRS
      ${TPURESOLVE_HEADER_DIRS} ${TPURESOLVE_${name}_INCLUDE_DIR}
      PARENT_SCOPE)
endfunction()

tpuresolve_find_header(CURL curl/curl.h libcurl4-openssl-dev)
tpuresolve_find_header(FMT fmt/core.h libfmt-dev)
tpuresolve_find_header(JSON nlohmann/json.hpp nlohmann-json3-dev)
tpuresolve_find_header(OPENSSL openssl/evp.h libssl-dev)
tpuresolve_find_header(PROTOZERO protozero/pbf_reader.hpp libprotozero-dev)
if(TPURESOLVE_BUILD_TOOLS)
  tpuresolve_find_header(CLI11 CLI/CLI.hpp libcli11-dev)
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
