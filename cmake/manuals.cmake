# Installs the completions and the man page, which the command itself writes.
function(tpuresolve_install_manuals share)
  if(CMAKE_CROSSCOMPILING)
    return()
  endif()
  set(folder ${PROJECT_BINARY_DIR}/share)
  install(CODE "execute_process(
    COMMAND sh \"${PROJECT_SOURCE_DIR}/packaging/write-manuals\" \"$<TARGET_FILE:tpu-info>\" \"${folder}\"
    COMMAND_ERROR_IS_FATAL ANY)")
  install(DIRECTORY ${folder}/ DESTINATION ${share})
endfunction()
