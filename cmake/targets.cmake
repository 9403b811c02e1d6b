# The settings of every target that is compiled from this tree.
function(tpuresolve_configure target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  set_target_properties(
    ${target}
    PROPERTIES CXX_EXTENSIONS OFF
               CXX_VISIBILITY_PRESET hidden
               VISIBILITY_INLINES_HIDDEN ON
               POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(${target} SYSTEM PRIVATE ${TPURESOLVE_HEADER_DIRS})
  target_compile_options(
    ${target}
    PRIVATE -Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers
            -ffunction-sections -fdata-sections $<$<BOOL:${TPURESOLVE_WERROR}>:-Werror>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # At -Og the warning mistakes std::optional. Collecting garbage later saves a tenth of the time.
    target_compile_options(${target} PRIVATE -Wno-maybe-uninitialized
                           $<$<BOOL:${CMAKE_UNITY_BUILD}>:--param=ggc-min-heapsize=786432>)
    if(CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
      # It takes every call such as Member(json, "key") for a reference to its key.
      target_compile_options(${target} PRIVATE -Wno-dangling-reference)
    endif()
  endif()
endfunction()

# Makes a shared object export only the symbols that match `pattern`. It is
# never unloaded, since a stalled name look-up may still be running its code.
function(tpuresolve_export_only target pattern)
  set(script ${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
  file(CONFIGURE OUTPUT ${script} CONTENT "${ARGN} { global: ${pattern}; local: *; };\n")
  target_link_options(
    ${target} PRIVATE LINKER:--version-script=${script} LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
endfunction()
