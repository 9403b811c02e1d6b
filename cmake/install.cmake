include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tpuresolve)

install(DIRECTORY include/ TYPE INCLUDE)
install(TARGETS tpuresolve EXPORT tpuresolve-targets)
install(EXPORT tpuresolve-targets NAMESPACE tpuresolve:: DESTINATION ${package_dir})

write_basic_package_version_file(tpuresolve-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/tpuresolve-config.cmake ${PROJECT_BINARY_DIR}/tpuresolve-config-version.cmake
        DESTINATION ${package_dir})

if(TPURESOLVE_BUILD_TOOLS)
  install(TARGETS tpu-info tpuresolve_c)
  # Relative to the file itself, so that `cmake --install --prefix` works.
  file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
       ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/tpuresolve.pc.in tpuresolve.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/tpuresolve.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
