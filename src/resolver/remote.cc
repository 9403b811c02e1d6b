#include "resolver/remote.h"

#include <string>
#include <utility>

#include "base/status.h"
#include "node_arch/target.h"
#include "node_arch/tpu_api.h"
#include "resolver/remote_workers.h"
#include "topology/spelling.h"

namespace tpuresolve::inline v1 {
namespace {

void ApplyNode(const Node& node, Host& host) {
  host.architecture = node.architecture;
  if (!node.accelerator_type.empty()) host.stated_type = node.accelerator_type;
  const auto slice =
      ParseSlice(node.accelerator_type, node.topology,
                 node.endpoints.size() > 1 ? kPodChipsPerHost : 0);
  if (slice.ok()) {
    host.slice = *slice;
    host.generation = slice->generation;
    host.hosts = slice->Hosts();
    host.sources["topology"] =
        node.topology.empty() ? "the default shape of the type" : "the TPU API";
  }
  for (const char* fact : {"architecture", "state", "health", "generation",
                           "accelerator_type", "slice", "workers"})
    host.sources[fact] = "the TPU API";
}

Findings StateFindings(const Node& node, const Target& target) {
  Findings findings;
  const std::string gcloud = node.architecture == Architecture::kTpuVm
                                 ? "gcloud compute tpus tpu-vm"
                                 : "gcloud compute tpus";
  const std::string which = Format("{} --zone {} --project {}", target.name,
                                   target.zone, target.project);
  if (!node.IsUp() || node.IsUnhealthy() || node.endpoints.empty()) {
    std::string condition =
        (node.state.empty() ? "in no known state" : node.state) + ", not READY";
    if (node.IsUp())
      condition = node.IsUnhealthy() ? "READY, but its health is " + node.health
                                     : "READY but lists no worker yet";
    Fix fix{Format("{} delete {}", gcloud, which),
            "This deletes the TPU and its boot disks. Then create it again."};
    if (node.state == "STOPPED") fix = {Format("{} start {}", gcloud, which)};
    if (CanBecomeReady(node.state))
      fix = {"tpu-info wait --until ready --tpu " + ResourceName(target)};
    findings.push_back(MakeFinding(
        "node-not-ready", Format("{} is {}.", target.name, condition), fix));
  }
  if (node.health == "UNHEALTHY_MAINTENANCE" ||
      !node.planned_maintenance.empty()) {
    findings.push_back(MakeFinding(
        "maintenance",
        Format("{} has maintenance: {}.", target.name,
               node.planned_maintenance.empty() ? node.health
                                                : node.planned_maintenance),
        Advice("Save a checkpoint, and restart the job afterwards.")));
  }
  return findings;
}

absl::Status LookUpName(const Session& session, Host& host) {
  Target& target = host.target;
  RETURN_IF_ERROR(LocateNode(session, target, host.sources));
  ASSIGN_OR_RETURN(const std::string description, FetchNode(session, target));
  auto node = ParseNode(description);
  if (!node.ok())
    return Error(Code::kDataLoss,
                 "The TPU API's description of {} is unusable: {}.",
                 target.name, Message(node.status()));
  host.name = target.name;
  host.project = target.project;
  host.zone = target.zone;
  host.sources["name"] = target.source;
  ApplyNode(*node, host);
  host.findings = StateFindings(*node, target);
  host.remote->node = *std::move(node);
  return absl::OkStatus();
}

}  // namespace

absl::Status ResolveRemote(const Session& session, Dial dial, Host& host) {
  const Target& target = host.target;
  const bool drives_vms = DrivesRemoteWorkers(session.system);
  Remote& remote = host.remote.emplace(Remote{.job = session.options.job_name});
  host.architecture = host.local.Total() > 0 && drives_vms
                          ? Architecture::kTpuVm
                          : Architecture::kTpuNode;
  host.generation = nullptr;
  host.sources["workers"] = host.sources["slice"] = target.source;
  Strings addresses = target.addresses;
  if (target.kind == Target::Kind::kName) {
    RETURN_IF_ERROR(LookUpName(session, host));
    for (const Address& endpoint : remote.node->endpoints)
      addresses.push_back(ToString(endpoint));
  }
  for (const std::string& address : addresses)
    host.workers.push_back(ParseAddress(address, 0)->host);
  if (addresses.empty()) return absl::OkStatus();
  if (!host.hosts) host.hosts = static_cast<int>(addresses.size());
  if (remote.node && !remote.node->IsUp()) return absl::OkStatus();

  remote.addresses = std::move(addresses);
  host.sources["master"] = host.sources["gcs_devices"] =
      host.sources["workers"];
  if (host.architecture == Architecture::kTpuVm && !drives_vms) {
    host.findings.push_back(MakeFinding(
        "remote-tpu-vm",
        Format("{} is a TPU VM: programs run on its own hosts, where the "
               "target is \"local\". Its workers were not contacted.",
               target.name),
        {Format("gcloud compute tpus tpu-vm ssh {} --zone {} --project {} "
                "--worker=all --command tpu-info",
                target.name, target.zone, target.project)}));
    return absl::OkStatus();
  }
  if (dial == Dial::kNo) return absl::OkStatus();
  const absl::Status dialled = DialWorkers(session, host);
  // The health says more than a worker's silence.
  return remote.node && remote.node->IsUnhealthy() ? absl::OkStatus() : dialled;
}

}  // namespace tpuresolve::inline v1
