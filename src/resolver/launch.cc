#include "tpuresolve/launch.h"

#include <algorithm>
#include <map>
#include <string>
#include <string_view>

#include "base/address.h"
#include "base/json.h"
#include "base/limits.h"
#include "base/status.h"
#include "base/text.h"
#include "resolver/chip_subset.h"
#include "tpuresolve/doctor.h"

namespace tpuresolve::inline v1 {
namespace {

using Variables = std::map<std::string, std::string>;

// JAX has no variables for the process count and id. Its TPU cluster detection
// derives them from these, and then asks no server for the workers.
void AddJaxVariables(const Tpu& tpu, bool confined, LaunchSettings& settings) {
  Variables& env = settings.env;
  env["JAX_COORDINATOR_ADDRESS"] = settings.coordinator_address;
  if (confined) return;
  const bool alone = settings.num_processes == 1;
  const int per_slice = settings.num_processes / std::max(tpu.num_slices, 1);
  env["TPU_WORKER_ID"] =
      std::to_string(settings.process_id % std::max(per_slice, 1));
  // A list with an entry for each process is already what JAX counts.
  if (alone || (!tpu.workers.empty() && tpu.process_hosts.empty()))
    env["TPU_WORKER_HOSTNAMES"] =
        alone ? *tpu.launch.coordinator_host : Join(tpu.workers, ",");
  if (alone || tpu.num_slices == 1) return;
  env["MEGASCALE_NUM_SLICES"] = std::to_string(tpu.num_slices);
  env["MEGASCALE_SLICE_ID"] = std::to_string(tpu.slice_id);
}

absl::Status AddTensorFlowVariables(const Tpu& tpu, const Address& coordinator,
                                    LaunchSettings& settings) {
  Strings hosts = tpu.process_hosts.empty() ? tpu.workers : tpu.process_hosts;
  if (settings.num_processes == 1) hosts = {coordinator.host};
  if (std::ssize(hosts) != settings.num_processes) {
    return Error(Code::kFailedPrecondition,
                 "TF_CONFIG lists all {} workers, and this host knows only {} "
                 "of them{}.",
                 settings.num_processes, hosts.size(),
                 tpu.num_slices > 1 ? ": those of its own slice" : "");
  }
  // TensorFlow's server listens on every interface, so the processes of one
  // machine need a port each.
  std::map<std::string, int> processes_on;
  Strings workers;
  for (const std::string& host : hosts) {
    const int port = coordinator.port +
                     processes_on[IsLoopback(host) ? "localhost" : host]++;
    if (port > kMaxPort)
      return Invalid("The port {} leaves no room for one per process.",
                     coordinator.port);
    workers.push_back(ToString(Address{host, port}));
  }
  settings.env["TF_CONFIG"] = Dump(
      Json{{"cluster", {{"worker", workers}}},
           {"task", {{"type", "worker"}, {"index", settings.process_id}}}});
  settings.env["TPU_NAME"] = "local";
  return absl::OkStatus();
}

// torchrun reads the PET_ names as its flags; init_process_group reads the
// rest.
void AddTorchVariables(const Address& coordinator, LaunchSettings& settings) {
  Variables& env = settings.env;
  env["PJRT_DEVICE"] = "TPU";
  env["MASTER_ADDR"] = env["PET_MASTER_ADDR"] = coordinator.host;
  env["MASTER_PORT"] = env["PET_MASTER_PORT"] =
      std::to_string(coordinator.port);
  env["RANK"] = env["PET_NODE_RANK"] = std::to_string(settings.process_id);
  env["WORLD_SIZE"] = env["PET_NNODES"] =
      std::to_string(settings.num_processes);
}

absl::Status UnknownLaunch(const Tpu& tpu) {
  if (tpu.architecture == Architecture::kNone)
    return Error(
        Code::kFailedPrecondition,
        "There is no TPU here. To see an example, add --simulate v5e-16.");
  if (!tpu.local)
    return Error(Code::kFailedPrecondition,
                 "Launch settings are for the hosts of a TPU VM, and this TPU "
                 "is remote.");
  std::string_view missing = tpu.launch.rank ? "coordinator" : "rank";
  if (!tpu.launch.world_size) missing = "world size";
  return Error(Code::kFailedPrecondition,
               "The {} is not known on this host. {}", missing,
               tpu.findings.empty()
                   ? "Set TPU_WORKER_ID and TPU_WORKER_HOSTNAMES."
                   : tpu.findings.front().message);
}

}  // namespace

absl::StatusOr<Engine> ParseEngine(std::string_view name) {
  const std::string word = Lower(Trim(name));
  if (word.empty()) return Engine::kNone;
  if (word == "jax") return Engine::kJax;
  if (word == "tensorflow" || word == "tf") return Engine::kTensorFlow;
  if (word == "torch" || word == "pytorch" || word == "torchrun")
    return Engine::kTorch;
  return Invalid("\"{}\" is not one of jax, tensorflow and torch.",
                 Excerpt(name));
}

absl::StatusOr<LaunchSettings> PlanLaunch(const Tpu& tpu,
                                          const LaunchOptions& options) {
  if (options.this_host && !options.chips.empty())
    return Invalid("Choose some chips or the whole host, not both.");
  const bool confined = options.this_host || !options.chips.empty();
  const Launch launch = confined ? Launch{0, 1, "localhost"} : tpu.launch;
  if (!tpu.local || !launch.rank || !launch.world_size ||
      !launch.coordinator_host)
    return UnknownLaunch(tpu);
  LaunchSettings settings{.num_processes = *launch.world_size,
                          .process_id = *launch.rank};
  int port = kCoordinatorPort;
  if (confined) {
    ASSIGN_OR_RETURN(settings.env, ConfineToHost(tpu, options.chips));
    // Neighbours on the host stay clear of each other, and of libtpu's ports.
    if (const int first =
            options.chips.empty() ? 0 : std::ranges::min(options.chips);
        first > 0)
      port += 10 * first;
  }
  ASSIGN_OR_RETURN(port,
                   ParsePort(std::to_string(options.port.value_or(port))));
  const Address coordinator{*launch.coordinator_host, port};
  settings.coordinator_address = ToString(coordinator);
  switch (options.engine) {
    case Engine::kJax:
      AddJaxVariables(tpu, confined, settings);
      break;
    case Engine::kTensorFlow:
      RETURN_IF_ERROR(AddTensorFlowVariables(tpu, coordinator, settings));
      break;
    case Engine::kTorch:
      AddTorchVariables(coordinator, settings);
      break;
    case Engine::kNone:
      break;
  }
  settings.env.insert(
      {{"TPURESOLVE_RANK", std::to_string(settings.process_id)},
       {"TPURESOLVE_WORLD_SIZE", std::to_string(settings.num_processes)},
       {"TPURESOLVE_COORDINATOR_HOST", coordinator.host}});
  return settings;
}

}  // namespace tpuresolve::inline v1
