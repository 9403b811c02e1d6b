#include "resolver/remote.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <utility>

#include "base/findings.h"
#include "base/status.h"
#include "node_arch/node.h"
#include "node_arch/target.h"
#include "node_arch/tpu_api.h"
#include "node_arch/workers.h"
#include "topology/shape.h"
#include "tpuresolve/device_name.h"

namespace tpuresolve::inline v1 {
namespace {

void ReportUnevenWorkers(const std::map<int, Strings>& by_count, int usual,
                         Tpu& tpu) {
  for (const auto& [count, addresses] : by_count) {
    if (count == usual) continue;
    AddFinding(tpu.findings, "worker-differs",
               Format("{}: {} where the other workers have {}.",
                      JoinSome(addresses), Count(count, "TPU device"), usual),
               "Restart that worker; if a chip is missing, recreate the TPU.");
  }
}

absl::Status NoWorkerAnswers(const Target& target, const Strings& addresses,
                             const absl::Status& first) {
  const bool typed = target.source == kArgumentSource;
  const std::string subject = typed && target.kind == Target::Kind::kAddresses
                                  ? "The"
                                  : Describe(target) + ": the";
  return Error(
      first.code(),
      "{} worker at {} {}{}. Check that the TPU is running; on a TPU VM, {}.",
      subject, addresses.front(), Message(first),
      addresses.size() > 1 ? ", and no other answered" : "",
      typed ? "use \"local\"" : "unset " + target.source);
}

absl::Status DialWorkers(const Session& session, const Target& target,
                         const Strings& addresses, Tpu& tpu) {
  auto lists = ListWorkerDevices(session, addresses);
  std::map<int, Strings> by_count;
  std::map<std::pair<std::string, std::string>, Strings> by_failure;
  for (size_t task = 0; task < addresses.size(); ++task) {
    RemoteWorker& worker = tpu.remote_workers.emplace_back(
        RemoteWorker{.address = addresses[task]});
    if (!lists[task].ok()) {
      worker.error = Message(lists[task].status());
      by_failure[{worker.error->starts_with("does not resolve")
                      ? "worker-unresolvable"
                      : "worker-unreachable",
                  *worker.error}]
          .push_back(worker.address);
      continue;
    }
    worker.devices = *std::move(lists[task]);
    const size_t before = tpu.logical_devices.size();
    for (const RemoteDevice& device : worker.devices) {
      if (device.type == "TPU") tpu.logical_devices.push_back(device.name);
    }
    by_count[static_cast<int>(tpu.logical_devices.size() - before)].push_back(
        worker.address);
  }
  if (by_count.empty()) {
    return NoWorkerAnswers(target, addresses, lists.front().status());
  }
  for (const auto& [failure, failed] : by_failure) {
    AddFinding(tpu.findings, failure.first,
               Format("The worker at {} {}.", JoinSome(failed), failure.second),
               "Start TensorFlow's worker there, or restart the TPU.");
  }
  const auto usual =
      std::ranges::max_element(by_count, {}, [](const auto& entry) {
        return std::pair(entry.second.size(), entry.first);
      });
  ReportUnevenWorkers(by_count, usual->first, tpu);
  tpu.num_accelerators = tpu.host.devices = usual->first;
  if (by_failure.empty())
    tpu.slice.devices = static_cast<int>(tpu.logical_devices.size());
  tpu.sources["num_accelerators"] = tpu.sources["logical_devices"] =
      "the workers' device lists";
  return absl::OkStatus();
}

void ApplyNode(const Node& node, Tpu& tpu) {
  tpu.architecture = node.architecture;
  if (!node.state.empty()) tpu.state = node.state;
  if (!node.health.empty()) tpu.health = node.health;
  if (!node.accelerator_type.empty())
    tpu.accelerator_type = node.accelerator_type;
  const auto topology =
      DescribeTopology(node.accelerator_type, node.topology,
                       node.endpoints.size() > 1 ? kPodChipsPerHost : 0);
  if (topology.ok()) {
    ApplyTopology(*topology, tpu);
    tpu.host = topology->host;
    tpu.sources["topology"] =
        node.topology.empty() ? "the default shape of the type" : "the TPU API";
  }
  for (const char* fact : {"architecture", "state", "health", "generation",
                           "accelerator_type", "slice", "workers"})
    tpu.sources[fact] = "the TPU API";
}

void ReportNodeState(const Node& node, const Target& target, Tpu& tpu) {
  const std::string gcloud = node.architecture == Architecture::kTpuVm
                                 ? "gcloud compute tpus tpu-vm"
                                 : "gcloud compute tpus";
  const std::string which = Format("{} --zone {} --project {}", target.name,
                                   target.zone, target.project);
  if (!node.IsReady() || node.endpoints.empty()) {
    std::string fix =
        Format("{} delete {}  # then create it again", gcloud, which);
    if (node.state == "STOPPED") fix = Format("{} start {}", gcloud, which);
    if (CanBecomeReady(node.state))
      fix = "tpu-info wait --until ready --tpu " + ResourceName(target);
    AddFinding(tpu.findings, "node-not-ready",
               Format("{} is {}.", target.name,
                      node.IsReady() ? "READY but lists no worker yet"
                                     : tpu.state.value_or("in no known state") +
                                           ", not READY"),
               fix);
  }
  if (node.health == "UNHEALTHY_MAINTENANCE" ||
      !node.planned_maintenance.empty()) {
    AddFinding(
        tpu.findings, "maintenance",
        Format("{} has maintenance: {}.", target.name,
               node.planned_maintenance.empty() ? node.health
                                                : node.planned_maintenance),
        "Save a checkpoint, and restart the job afterwards.");
  }
}

}  // namespace

void AddressWorkers(const std::string& job, const Strings& addresses,
                    Tpu& tpu) {
  tpu.master = "grpc://" + addresses.front();
  tpu.cluster_spec[job] = addresses;
  for (int task = 0; task < std::ssize(addresses); ++task)
    tpu.gcs_devices.push_back(ToString(DeviceName{job, 0, task, "CPU", 0}));
}

absl::StatusOr<Tpu> ResolveRemote(const Session& session, Target target,
                                  bool chips_attached, Dial dial) {
  const bool drives_vms = DrivesRemoteWorkers(session.system);
  Tpu tpu{.architecture = chips_attached && drives_vms
                              ? Architecture::kTpuVm
                              : Architecture::kTpuNode};
  tpu.sources["workers"] = tpu.sources["slice"] = target.source;
  Strings addresses = target.addresses;
  bool ready = true;
  if (target.kind == Target::Kind::kName) {
    RETURN_IF_ERROR(LocateNode(session, target, tpu.sources));
    ASSIGN_OR_RETURN(const std::string description, FetchNode(session, target));
    const auto node = ParseNode(description);
    if (!node.ok())
      return Error(Code::kDataLoss,
                   "The TPU API's description of {} is unusable: {}.",
                   target.name, Message(node.status()));
    tpu.name = target.name;
    tpu.project = target.project;
    tpu.zone = target.zone;
    tpu.sources["name"] = target.source;
    ApplyNode(*node, tpu);
    ReportNodeState(*node, target, tpu);
    for (const Address& endpoint : node->endpoints)
      addresses.push_back(ToString(endpoint));
    ready = node->IsReady() && !addresses.empty();
  }
  for (const std::string& address : addresses)
    tpu.workers.push_back(ParseAddress(address, 0)->host);
  if (!tpu.slice.hosts && !addresses.empty())
    tpu.slice.hosts = static_cast<int>(addresses.size());
  if (!ready) return tpu;

  AddressWorkers(session.options.job_name, addresses, tpu);
  tpu.sources["master"] = tpu.sources["gcs_devices"] = tpu.sources["workers"];
  if (tpu.architecture == Architecture::kTpuVm && !drives_vms) {
    AddFinding(
        tpu.findings, "remote-tpu-vm",
        Format("{} is a TPU VM: programs run on its own hosts, where the "
               "target is \"local\". Its workers were not contacted.",
               target.name),
        Format("gcloud compute tpus tpu-vm ssh {} --zone {} --project {} "
               "--worker=all --command tpu-info",
               target.name, target.zone, target.project));
  } else if (dial == Dial::kYes) {
    RETURN_IF_ERROR(DialWorkers(session, target, addresses, tpu));
  }
  return tpu;
}

}  // namespace tpuresolve::inline v1
