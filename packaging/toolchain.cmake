# conda-forge's GCC for ARCH, which builds against glibc 2.28. It runs on x86-64.
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ARCH DOWNLOADS)
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ${ARCH})
set(triplet ${ARCH}-conda-linux-gnu)
set(CMAKE_C_COMPILER ${DOWNLOADS}/conda/toolchain/bin/${triplet}-gcc)
set(CMAKE_CXX_COMPILER ${DOWNLOADS}/conda/toolchain/bin/${triplet}-g++)

# Nothing may come from the machine that builds.
set(CMAKE_FIND_ROOT_PATH ${DOWNLOADS}/conda/toolchain/${triplet}/sysroot)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
