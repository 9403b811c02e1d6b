#ifndef TPURESOLVE_SYSTEM_SPAWN_H_
#define TPURESOLVE_SYSTEM_SPAWN_H_

#include <sys/types.h>

#include "system/environment.h"
#include "system/system.h"

namespace tpuresolve::inline v1 {

// Where PATH says that `program` may be, in order.
Strings ProgramCandidates(const std::string& program,
                          const Environment& environment);

// Starts a program with these two descriptors as its output and its errors.
// Blocks for as long as the program's mount does.
absl::StatusOr<pid_t> Spawn(const Strings& arguments,
                            const Environment& environment, int output,
                            int errors);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_SYSTEM_SPAWN_H_
