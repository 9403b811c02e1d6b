#include "launch/plan.h"

#include <algorithm>
#include <string>
#include <string_view>

#include "base/status.h"
#include "launch/chip_subset.h"
#include "launch/engines.h"
#include "launch/slice_variables.h"
#include "node_arch/target.h"
#include "tpuresolve/doctor.h"
#include "vm_arch/visibility.h"

namespace tpuresolve::inline v1 {
namespace {

absl::Status UnknownLaunch(const Host& host) {
  if (host.architecture == Architecture::kNone)
    return Error(
        Code::kFailedPrecondition,
        "There is no TPU here. To see an example, add --simulate v5e-16.");
  if (!host.IsLocal())
    return Error(Code::kFailedPrecondition,
                 "Launch settings are for the hosts of a TPU VM, and this TPU "
                 "is remote.");
  std::string_view missing = host.launch.rank ? "coordinator" : "rank";
  if (!host.launch.world_size) missing = "world size";
  return Error(Code::kFailedPrecondition,
               "The {} is not known on this host. {}", missing,
               host.findings.empty()
                   ? "Set TPU_WORKER_ID and TPU_WORKER_HOSTNAMES."
                   : host.findings.front().message);
}

std::vector<int> VisibleDevices(const LocalChips& local) {
  std::vector<int> devices;
  int number = 0;
  for (const size_t position : RuntimeOrder(local)) {
    for (const DeviceNode& node : local.chips[position].nodes) {
      if (node.visible) devices.push_back(number);
      ++number;
    }
  }
  return devices;
}

}  // namespace

absl::StatusOr<LaunchSettings> PlanJob(const Host& host,
                                       const LaunchOptions& options) {
  if (options.this_host && !options.chips.empty())
    return Invalid("Choose some chips or the whole host, not both.");
  const bool confined = options.this_host || !options.chips.empty();
  // A TPUStrategy's one client can be anywhere.
  const bool is_client = options.engine == Engine::kTpuStrategy && !confined &&
                         IsRemote(host.target) &&
                         host.architecture != Architecture::kPathways;
  const Launch launch =
      confined || is_client ? Launch{0, 1, "localhost"} : host.launch;
  if (!(host.IsLocal() || is_client) || !launch.rank || !launch.world_size ||
      !launch.coordinator_host)
    return UnknownLaunch(host);
  LaunchSettings settings{.num_processes = *launch.world_size,
                          .process_id = *launch.rank};
  int port = kCoordinatorPort;
  std::vector<int> devices = VisibleDevices(host.local);
  if (confined) {
    ASSIGN_OR_RETURN(devices, ConfineToHost(host, options.chips, settings));
    // Neighbours on the host stay clear of each other, and of libtpu's ports.
    if (!options.chips.empty()) port += 10 * std::ranges::min(options.chips);
  }
  ASSIGN_OR_RETURN(port,
                   ParsePort(std::to_string(options.port.value_or(port))));
  const Job job{host,
                confined,
                {*launch.coordinator_host, port},
                options.port.has_value(),
                devices};
  settings.coordinator_address = ToString(job.coordinator);
  RETURN_IF_ERROR(AddEngineVariables(options.engine, job, settings));
  // Without these, libtpu asks the metadata server for minutes.
  if (host.lacks_tpu_env) AddInPlaceOfTpuEnv(host, settings);
  settings.env.insert(
      {{"TPURESOLVE_RANK", std::to_string(settings.process_id)},
       {"TPURESOLVE_WORLD_SIZE", std::to_string(settings.num_processes)},
       {"TPURESOLVE_COORDINATOR_HOST", job.coordinator.host}});
  return settings;
}

}  // namespace tpuresolve::inline v1
