# Puts Abseil and the C++ runtime inside a binary. Loading Abseil's two dozen shared libraries takes
# longer than the command's whole run, and they may clash with those of a program that loads us.

set(TPURESOLVE_ABSEIL_SHIM ${CMAKE_CURRENT_LIST_DIR}/abseil_shim.cc)

# Abseil's static archives, where they lie beside its imported shared libraries.
get_target_property(imported absl::status IMPORTED)
get_target_property(kind absl::status TYPE)
if(imported AND kind STREQUAL SHARED_LIBRARY)
  get_target_property(location absl::status LOCATION)
  get_filename_component(TPURESOLVE_ABSEIL_FOLDER ${location} DIRECTORY)
  get_target_property(TPURESOLVE_ABSEIL_HEADERS absl::status INTERFACE_INCLUDE_DIRECTORIES)
  file(GLOB archives ${TPURESOLVE_ABSEIL_FOLDER}/libabsl_*.a)
  if(archives)
    set(TPURESOLVE_STATIC_ABSEIL -Wl,--start-group ${archives} -Wl,--end-group)
  endif()
endif()

# Whether the archives, with the shim, can be part of a shared object.
function(tpuresolve_try_shim result)
  if(TPURESOLVE_STATIC_ABSEIL AND NOT DEFINED ${result})
    try_compile(
      ${result} ${PROJECT_BINARY_DIR}/shim ${TPURESOLVE_ABSEIL_SHIM}
      COMPILE_DEFINITIONS -fPIC
      CMAKE_FLAGS -DINCLUDE_DIRECTORIES=${TPURESOLVE_ABSEIL_HEADERS}
      LINK_OPTIONS -shared -static-libstdc++ LINKER:--exclude-libs,ALL
      # The linker must be made to take the archives' cord and all that it needs.
      LINK_LIBRARIES -Wl,--whole-archive ${TPURESOLVE_ABSEIL_FOLDER}/libabsl_cord.a
                     -Wl,--no-whole-archive ${TPURESOLVE_STATIC_ABSEIL}
      CXX_STANDARD 17)
  endif()
endfunction()

function(tpuresolve_link_runtimes_in target)
  target_link_options(${target} PRIVATE LINKER:--gc-sections LINKER:--as-needed)
  get_target_property(kind ${target} TYPE)
  set(abseil ${TPURESOLVE_ABSEIL})
  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    # The sanitizers need the shared C++ runtime.
  elseif(kind STREQUAL EXECUTABLE)
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc)
  else()
    # libgcc stays shared: glibc unwinds a thread that is ended with that copy.
    target_link_options(${target} PRIVATE -static-libstdc++)
    tpuresolve_try_shim(TPURESOLVE_SHIM_LINKS)
    if(TPURESOLVE_SHIM_LINKS)
      target_sources(${target} PRIVATE ${TPURESOLVE_ABSEIL_SHIM})
      set_source_files_properties(${TPURESOLVE_ABSEIL_SHIM} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
      set(abseil ${TPURESOLVE_STATIC_ABSEIL})
    endif()
  endif()
  if(kind STREQUAL EXECUTABLE AND TPURESOLVE_STATIC_ABSEIL)
    set(abseil ${TPURESOLVE_STATIC_ABSEIL})
  endif()
  target_link_libraries(${target} PRIVATE ${abseil})
endfunction()
