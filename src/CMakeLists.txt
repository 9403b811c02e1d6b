# A file may include its own layer and those before it (docs/architecture.md).
set(layers
    base system net topology metadata credentials capture vm_arch node_arch metrics packages
    resolver launch doctor postmortem monitor gke report survey api)

# Objects, so that the command can link them with another form of Abseil than
# the one that the library's users get.
add_library(tpuresolve_objects OBJECT)
tpuresolve_configure(tpuresolve_objects)
set_target_properties(tpuresolve_objects PROPERTIES UNITY_BUILD_MODE GROUP)
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
foreach(layer IN LISTS layers)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cc)
  list(FILTER sources EXCLUDE REGEX "/c_api.cc$")
  target_sources(tpuresolve_objects PRIVATE ${sources})
  # One unit is about a third of the work of one for each layer, but uses a single core.
  if(cores LESS 4)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP library)
  else()
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${layer})
  endif()
endforeach()
set_source_files_properties(base/format.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(tpuresolve STATIC $<TARGET_OBJECTS:tpuresolve_objects>)
add_library(tpuresolve::tpuresolve ALIAS tpuresolve)
target_compile_features(tpuresolve PUBLIC cxx_std_20)
target_include_directories(
  tpuresolve PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(tpuresolve PUBLIC ${TPURESOLVE_ABSEIL} Threads::Threads ${CMAKE_DL_LIBS})

if(NOT TPURESOLVE_BUILD_TOOLS)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS cli/*.cc)
add_executable(tpu-info ${sources} $<TARGET_OBJECTS:tpuresolve_objects>)
tpuresolve_configure(tpu-info)
tpuresolve_static_abseil(abseil)
target_link_libraries(tpu-info PRIVATE ${abseil} Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(tpu-info PRIVATE LINKER:--gc-sections LINKER:--as-needed)
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_link_options(tpu-info PRIVATE -static-libstdc++ -static-libgcc)
endif()
set_target_properties(tpu-info PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                          UNITY_BUILD_BATCH_SIZE 0)

add_library(tpuresolve_c SHARED api/c_api.cc)
tpuresolve_configure(tpuresolve_c)
target_link_libraries(tpuresolve_c PRIVATE tpuresolve)
tpuresolve_export_only(tpuresolve_c "tpuresolve_*" TPURESOLVE_1)
set_target_properties(
  tpuresolve_c PROPERTIES OUTPUT_NAME tpuresolve SOVERSION 1 EXCLUDE_FROM_ALL $<BOOL:${SKBUILD}>
                          LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
