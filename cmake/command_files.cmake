# Installs the command under both of its names, with its completions and man page.
function(tpuresolve_install_command bin share)
  install(TARGETS tpu-info RUNTIME DESTINATION ${bin})
  # A copy, since Google's package would write through a link to tpu-info.
  install(PROGRAMS $<TARGET_FILE:tpu-info> DESTINATION ${bin} RENAME tpuresolve)
  if(CMAKE_CROSSCOMPILING)
    return()
  endif()
  set(folder ${PROJECT_BINARY_DIR}/share)
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
                \"${PROJECT_SOURCE_DIR}/packaging/write-manuals\" \"$<TARGET_FILE:tpu-info>\" \"${folder}\")")
  install(DIRECTORY ${folder}/ DESTINATION ${share})
endfunction()
