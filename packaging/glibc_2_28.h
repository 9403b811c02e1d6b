// The system calls that we use and that glibc wraps only since 2.30.

#ifndef TPURESOLVE_PACKAGING_GLIBC_2_28_H_
#define TPURESOLVE_PACKAGING_GLIBC_2_28_H_

#include <sys/syscall.h>
#include <unistd.h>

inline pid_t gettid() { return static_cast<pid_t>(syscall(SYS_gettid)); }

inline ssize_t getdents64(int folder, void* buffer, size_t size) {
  return syscall(SYS_getdents64, folder, buffer, size);
}

#endif  // TPURESOLVE_PACKAGING_GLIBC_2_28_H_
