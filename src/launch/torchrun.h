// What both of PyTorch's backends need of torchrun.

#ifndef TPURESOLVE_LAUNCH_TORCHRUN_H_
#define TPURESOLVE_LAUNCH_TORCHRUN_H_

#include <cstddef>
#include <string_view>
#include <vector>

#include "launch/draft.h"

namespace tpuresolve::inline v1 {

// torchrun reads the PET_ names as its flags. Each host is a node.
void AddRendezvous(Draft& draft);

// Both backends give local rank N the device N, whatever the variables say. So
// this tells whether the job can have a process on each of its devices, or must
// be one process; and refuses one that would open the chips of others.
absl::StatusOr<bool> MayStartProcessPerDevice(const Draft& draft);

void AddProcessPerDevice(Draft& draft, int devices);

// What gives one of torchrun's processes its own one of the job's devices.
LaunchSettings SettingsOfRank(const std::vector<JobDevice>& devices,
                              size_t local_rank);

Starter StarterOf(const Strings& command);
// "python3.12", and not "python-config".
bool IsPython(std::string_view program);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_LAUNCH_TORCHRUN_H_
