#include "launch/engines.h"

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/limits.h"
#include "base/status.h"

namespace tpuresolve::inline v1 {
namespace {

// JAX has no variables for the process count and id. Its TPU cluster detection
// derives them from these, and then asks no server for the workers.
absl::Status AddJax(const Job& job, LaunchSettings& settings) {
  const Host& host = job.host;
  auto& env = settings.env;
  env["JAX_COORDINATOR_ADDRESS"] = settings.coordinator_address;
  if (job.confined) return absl::OkStatus();
  const bool alone = settings.num_processes == 1;
  const int per_slice = settings.num_processes / std::max(host.num_slices, 1);
  env["TPU_WORKER_ID"] =
      std::to_string(settings.process_id % std::max(per_slice, 1));
  // A list with an entry for each process is already what JAX counts.
  if (alone || (!host.JobHosts().empty() && host.process_hosts.empty()))
    env["TPU_WORKER_HOSTNAMES"] =
        alone ? job.coordinator.host : Join(host.JobHosts(), ",");
  if (alone || host.num_slices == 1) return absl::OkStatus();
  env["MEGASCALE_NUM_SLICES"] = std::to_string(host.num_slices);
  env["MEGASCALE_SLICE_ID"] = std::to_string(host.slice_id.value_or(0));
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

// torchrun reads the PET_ names as its flags; init_process_group reads the
// rest.
absl::Status AddTorch(const Job& job, LaunchSettings& settings) {
  auto& env = settings.env;
  env["PJRT_DEVICE"] = "TPU";
  env["MASTER_ADDR"] = env["PET_MASTER_ADDR"] = job.coordinator.host;
  env["MASTER_PORT"] = env["PET_MASTER_PORT"] =
      std::to_string(job.coordinator.port);
  env["RANK"] = env["PET_NODE_RANK"] = std::to_string(settings.process_id);
  env["WORLD_SIZE"] = env["PET_NNODES"] =
      std::to_string(settings.num_processes);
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
    {Engine::kTorch, "torch,pytorch,torchrun", AddTorch},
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
