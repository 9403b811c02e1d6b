// Debian's static Abseil was compiled for executables: two of its objects keep
// thread-local data in a way that a shared object cannot. These definitions
// keep both out of the link. Only Cord's sampling profiler, which is off unless
// a program turns it on, and the locks that it takes, would call them.

#include <sys/syscall.h>
#include <unistd.h>

#include "absl/base/attributes.h"
#include "absl/base/internal/sysinfo.h"
#if __has_include("absl/strings/internal/cordz_functions.h")
#include "absl/strings/internal/cordz_functions.h"
#endif

namespace absl {
ABSL_NAMESPACE_BEGIN

namespace base_internal {
int NumCPUs() { return 1; }
double NominalCPUFrequency() { return 1; }
pid_t GetTID() { return static_cast<pid_t>(syscall(SYS_gettid)); }
pid_t GetCachedTID() { return GetTID(); }
}  // namespace base_internal

#ifdef ABSL_INTERNAL_CORDZ_ENABLED
namespace cord_internal {
// Their types differ between releases.
ABSL_CONST_INIT thread_local decltype(cordz_next_sample) cordz_next_sample{};
decltype(cordz_should_profile_slow()) cordz_should_profile_slow() { return {}; }
}  // namespace cord_internal
#endif

ABSL_NAMESPACE_END
}  // namespace absl
