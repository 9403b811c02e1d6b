// PyTorch's two TPU backends. Each wants one process per device node, all of
// which torchrun starts with the same variables.

#ifndef TPURESOLVE_LAUNCH_TORCH_H_
#define TPURESOLVE_LAUNCH_TORCH_H_

#include "launch/draft.h"

namespace tpuresolve::inline v1 {

absl::Status AddTorchTpu(Draft& draft);
absl::Status AddTorchXla(Draft& draft);
// A plain instance spells the keys of tpu-env in a way that torch_xla fails on.
bool IsUnreadableForXla(const Host& host);
// Whichever of the two Host::python has.
absl::Status AddInstalledTorch(Draft& draft);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_LAUNCH_TORCH_H_
