#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "base/status.h"
#include "doctor/checks.h"
#include "metadata/notices.h"

namespace tpuresolve::inline v1 {

void RemindOfOtherHosts(System&, Tpu& tpu) {
  if (tpu.slice.hosts.value_or(1) == 1 || tpu.launch.world_size == 1) return;
  AddFinding(tpu.findings, "multi-host",
             Format("This slice has {} hosts. A job must start on every "
                    "worker, or those that did start hang with no message. "
                    "`tpu-info doctor --slice` checks them all.",
                    *tpu.slice.hosts));
}

void CheckNotices(const Session& session, Tpu& tpu) {
  const Notices notices = ReadNotices(session);
  const auto report_maintenance = [&](const std::string& message) {
    AddFinding(tpu.findings, "maintenance", message,
               "Save a checkpoint, and restart the job afterwards.");
  };
  for (const Interruption& notice : notices.interruptions) {
    if (notice.kind == Interruption::Kind::kMaintenance) {
      report_maintenance(
          Format("Host maintenance is about to begin: {}.", notice.detail));
    } else {
      AddFinding(tpu.findings, "preempted",
                 "This VM is being preempted; about 30 s of notice is given.",
                 "Save a checkpoint now, then recreate the TPU.");
    }
  }
  if (!notices.planned_maintenance.empty())
    report_maintenance(Format("Host maintenance is planned: {}.",
                              notices.planned_maintenance));
}

absl::Status CheckWorkers(const Session& session, int port, Tpu& tpu) {
  if (tpu.workers.empty()) {
    if (tpu.local)
      AddFinding(tpu.findings, "env-invalid",
                 "The slice cannot be checked: its workers are not known.",
                 "export TPU_WORKER_HOSTNAMES=HOST0,HOST1,...");
    return absl::OkStatus();
  }
  std::vector<Address> addresses;
  for (const std::string& host : tpu.workers) addresses.push_back({host, port});
  // Every slice of a multislice job must reach the coordinator too.
  if (const auto& coordinator = tpu.launch.coordinator_host;
      coordinator && tpu.slice_id > 0)
    addresses.push_back({*coordinator, port});
  const std::vector<absl::Status> outcomes =
      session.system.Probe(addresses, session.Timeout(kWorkerTimeout));

  std::map<Code, Strings> hosts;
  std::map<Code, std::string> reason;
  for (size_t i = 0; i < addresses.size(); ++i) {
    const Code code = outcomes[i].code();
    if (code != Code::kOk && code != Code::kUnavailable &&
        code != Code::kNotFound && code != Code::kDeadlineExceeded) {
      return About("The worker at " + ToString(addresses[i]), outcomes[i]);
    }
    hosts[code].push_back(Format(
        "{} ({})", addresses[i].host,
        i < tpu.workers.size() ? Format("worker {}", i) : "coordinator"));
    reason.try_emplace(code, Message(outcomes[i]));
  }
  for (const auto& [code, names] : hosts) {
    // Every bad host is named, however many there are.
    if (code == Code::kNotFound) {
      AddFinding(
          tpu.findings, "worker-unresolvable",
          Format("{}: the name {}.", Join(names), reason[code]),
          tpu.platform == "gke"
              ? "kubectl get pods -o wide  # a pod has a name only once it "
                "runs, and with a headless Service"
              : "Correct TPU_WORKER_HOSTNAMES, or list addresses in it.");
    } else if (code == Code::kDeadlineExceeded) {
      AddFinding(
          tpu.findings, "worker-unreachable",
          Format("{}: port {} {}. The host is down or behind a firewall.",
                 Join(names), port, reason[code]),
          "Restart that host, or allow traffic between the workers: gcloud "
          "compute firewall-rules list");
    }
  }
  const Strings& idle = hosts[Code::kUnavailable];
  const Strings& listening = hosts[Code::kOk];
  AddFinding(tpu.findings, "workers-up",
             Format("{} of {} are up: {} with nothing started on port {}{}.",
                    idle.size() + listening.size(),
                    Count(std::ssize(addresses), "host"), idle.size(), port,
                    listening.empty() ? ""
                                      : ", and something listens there on " +
                                            JoinSome(listening)));
  return absl::OkStatus();
}

}  // namespace tpuresolve::inline v1
