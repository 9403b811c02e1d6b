// The variables that start JAX, TensorFlow or torchrun on a slice.

#ifndef TPURESOLVE_LAUNCH_H_
#define TPURESOLVE_LAUNCH_H_

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tpuresolve/options.h"
#include "tpuresolve/tpu.h"

namespace tpuresolve::inline v1 {

enum class Engine {
  kNone,
  kJax,
  kTensorFlow,   // A process on each host, as TF_CONFIG describes.
  kTorch,        // Whichever of the next two is installed.
  kTorchTpu,     // TorchTPU.
  kTorchXla,     // PyTorch/XLA.
  kTpuStrategy,  // One TensorFlow client that drives the whole slice.
};

std::vector<std::string> EngineNames();
// One of those names, in any case; empty gives kNone.
absl::StatusOr<Engine> ParseEngine(std::string_view name);

// A list as people type it, such as "0,1".
absl::StatusOr<std::vector<int>> ParseChips(std::string_view text);

struct LaunchOptions {
  Engine engine = Engine::kNone;
  // Run alone on these chips, counted as in Tpu::chips.
  std::vector<int> chips{};
  // Run this host of a pod alone.
  bool this_host = false;
  // The port of the engine's coordinator or workers. Unset: 8482, unless
  // libtpu or a job on other chips of this host may need that.
  std::optional<int> port{};
};

struct LaunchSettings {
  std::map<std::string, std::string> env;
  // The arguments of jax.distributed.initialize.
  std::string coordinator_address;
  int num_processes = 1;
  int process_id = 0;
  std::vector<std::string> unset{};  // Variables that must be removed.
  std::vector<Finding> findings{};   // Risks of these settings.
};

// Pure. kInvalidArgument for chips that form no grid, listing those that do;
// kFailedPrecondition where `tpu` lacks a fact that the engine needs.
absl::StatusOr<LaunchSettings> PlanLaunch(const Tpu& tpu,
                                          const LaunchOptions& options = {});

// Resolve(), then PlanLaunch(), with all that the host can tell.
absl::StatusOr<LaunchSettings> ResolveLaunch(const LaunchOptions& launch = {},
                                             const Options& options = {});

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_LAUNCH_H_
