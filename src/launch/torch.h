// PyTorch's two TPU backends. Each wants one process per device node, all of
// which torchrun starts with the same variables.

#ifndef TPURESOLVE_LAUNCH_TORCH_H_
#define TPURESOLVE_LAUNCH_TORCH_H_

#include <vector>

#include "launch/engines.h"

namespace tpuresolve::inline v1 {

// The host's devices, by local rank.
inline constexpr const char* kDevicesVariable = "TPURESOLVE_DEVICES";

absl::Status AddTorchTpu(const Job& job, LaunchSettings& settings);
absl::Status AddTorchXla(const Job& job, LaunchSettings& settings);
// Whichever of the two Host::python has, and a rank for each host.
absl::Status AddInstalledTorch(const Job& job, LaunchSettings& settings);

// For one of torchrun's processes: what gives it `devices[local_rank]`, where
// both backends would give it the device `local_rank`.
LaunchSettings SettingsOfRank(const std::vector<int>& devices,
                              size_t local_rank);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_LAUNCH_TORCH_H_
