#include "launch/engines.h"

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/limits.h"
#include "base/status.h"
#include "launch/slice_variables.h"
#include "launch/torch.h"

namespace tpuresolve::inline v1 {
namespace {

// JAX has no variables for the process count and id. Its TPU cluster detection
// derives them from these, and asks the metadata server for any that is unset.
absl::Status AddJax(const Job& job, LaunchSettings& settings) {
  const Host& host = job.host;
  auto& env = settings.env;
  env["JAX_COORDINATOR_ADDRESS"] = settings.coordinator_address;
  const bool alone = settings.num_processes == 1;
  const int slices = alone ? 1 : std::max(host.num_slices, 1);
  env["MEGASCALE_NUM_SLICES"] = std::to_string(slices);
  env["MEGASCALE_SLICE_ID"] =
      std::to_string(alone ? 0 : host.slice_id.value_or(0));
  if (!job.confined) {
    env["TPU_WORKER_ID"] = std::to_string(
        settings.process_id % std::max(settings.num_processes / slices, 1));
    // A list with an entry for each process is already what JAX counts.
    if (alone || (!host.JobHosts().empty() && host.process_hosts.empty()))
      env["TPU_WORKER_HOSTNAMES"] =
          alone ? job.coordinator.host : Join(host.JobHosts(), ",");
  }
  // Without the skip flag, JAX prefers the metadata's workers to all of these.
  AddInPlaceOfTpuEnv(host, settings);
  return absl::OkStatus();
}

absl::Status AddTensorFlow(const Job& job, LaunchSettings& settings) {
  const Host& host = job.host;
  Strings hosts = host.JobHosts();
  if (settings.num_processes == 1) hosts = {job.coordinator.host};
  if (std::ssize(hosts) != settings.num_processes) {
    return Error(Code::kFailedPrecondition,
                 "TF_CONFIG lists all {} workers, and this host knows only {} "
                 "of them{}.",
                 settings.num_processes, hosts.size(),
                 host.num_slices > 1 ? ": those of its own slice" : "");
  }
  // TensorFlow's server listens on every interface, so the processes of one
  // machine need a port each.
  std::map<std::string, int> processes_on;
  Strings workers;
  for (const std::string& name : hosts) {
    const int port = job.coordinator.port +
                     processes_on[IsLoopback(name) ? "localhost" : name]++;
    if (port > kMaxPort)
      return Invalid("The port {} leaves no room for one per process.",
                     job.coordinator.port);
    workers.push_back(ToString(Address{name, port}));
  }
  settings.env["TF_CONFIG"] = Dump(
      Json{{"cluster", {{"worker", workers}}},
           {"task", {{"type", "worker"}, {"index", settings.process_id}}}});
  settings.env["TPU_NAME"] = "local";
  return absl::OkStatus();
}

// TPUStrategy reads no TF_CONFIG. On a pod, one client leaves its own chips to
// the worker that runs beside it, and finds all the workers by the TPU's name.
absl::Status AddTpuStrategy(const Job& job, LaunchSettings& settings) {
  const Host& host = job.host;
  if (host.IsLocal() && settings.num_processes == 1) {
    settings.env["TPU_NAME"] = "local";
    settings.unset.emplace_back("TPU_LOAD_LIBRARY");
    return absl::OkStatus();
  }
  if (host.num_slices > 1 || !host.launch.hosts.empty())
    return Error(
        Code::kFailedPrecondition,
        "TPUStrategy drives one whole slice, or one host with --this-host.");
  // What GKE calls the slice is a label, which the TPU API does not know.
  if (host.IsLocal() && (!host.name || host.platform == Platform::kGke)) {
    return Error(Code::kFailedPrecondition,
                 "TPUStrategy finds a pod's workers by its name in the Cloud "
                 "TPU API, and this host knows no such name. Give it with "
                 "--tpu, or use --this-host.");
  }
  settings.env["TPU_NAME"] = host.name.value_or(host.target.text);
  settings.env["TPU_LOAD_LIBRARY"] = "0";
  settings.num_processes = 1;
  settings.process_id = 0;
  return absl::OkStatus();
}

struct EngineRow {
  Engine engine;
  std::string_view names;  // A comma list, the usual one first.
  absl::Status (*add)(const Job&, LaunchSettings&);
};

constexpr auto kEngines = std::to_array<EngineRow>({
    {Engine::kJax, "jax", AddJax},
    {Engine::kTensorFlow, "tensorflow,tf", AddTensorFlow},
    {Engine::kTorch, "torch,pytorch,torchrun", AddInstalledTorch},
    {Engine::kTorchTpu, "torch-tpu,torchtpu", AddTorchTpu},
    {Engine::kTorchXla, "torch-xla,pytorch-xla,pytorch/xla", AddTorchXla},
    {Engine::kTpuStrategy, "tpu-strategy,tpustrategy", AddTpuStrategy},
});

}  // namespace

std::vector<std::string> EngineNames() {
  Strings names;
  for (const EngineRow& row : kEngines)
    names.emplace_back(Cut(row.names, ",").first);
  return names;
}

absl::StatusOr<Engine> ParseEngine(std::string_view name) {
  std::string word = Lower(Trim(name));
  std::ranges::replace(word, '_', '-');
  if (word.empty()) return Engine::kNone;
  for (const EngineRow& row : kEngines) {
    if (std::ranges::count(SplitList(row.names), word) > 0) return row.engine;
  }
  return Invalid("\"{}\" is not one of {}.", Excerpt(name),
                 Join(EngineNames()));
}

absl::Status AddEngineVariables(Engine engine, const Job& job,
                                LaunchSettings& settings) {
  const auto* row = std::ranges::find(kEngines, engine, &EngineRow::engine);
  return row == kEngines.end() ? absl::OkStatus() : row->add(job, settings);
}

}  // namespace tpuresolve::inline v1
