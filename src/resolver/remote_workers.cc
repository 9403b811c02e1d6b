#include "resolver/remote_workers.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <utility>

#include "base/status.h"
#include "node_arch/target.h"
#include "node_arch/workers.h"

namespace tpuresolve::inline v1 {
namespace {

void ReportUnevenWorkers(const std::map<int, Strings>& by_count, int usual,
                         Findings& findings) {
  for (const auto& [count, addresses] : by_count) {
    if (count == usual) continue;
    findings.push_back(MakeFinding(
        "worker-differs",
        Format("{}: {} where the other workers have {}.", JoinSome(addresses),
               Count(count, "TPU device"), usual),
        Advice("Restart that worker, which ends its job. If a chip is still "
               "missing, recreate the TPU, which deletes its disks.")));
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

}  // namespace

absl::Status DialWorkers(const Session& session, Host& host) {
  Remote& remote = *host.remote;
  auto lists = ListWorkerDevices(session, remote.addresses);
  std::map<int, Strings> by_count;
  std::map<std::pair<Cause, std::string>, Strings> by_failure;
  for (size_t task = 0; task < lists.size(); ++task) {
    RemoteWorker& worker = remote.workers.emplace_back(
        RemoteWorker{.address = remote.addresses[task]});
    if (!lists[task].ok()) {
      worker.error = Message(lists[task].status());
      by_failure[{CauseOf(lists[task].status()), *worker.error}].push_back(
          worker.address);
      continue;
    }
    worker.devices = *std::move(lists[task]);
    by_count[static_cast<int>(std::ranges::count(worker.devices, "TPU",
                                                 &RemoteDevice::type))]
        .push_back(worker.address);
  }
  if (by_count.empty())
    return NoWorkerAnswers(host.target, remote.addresses,
                           lists.front().status());
  for (const auto& [failure, failed] : by_failure) {
    host.findings.push_back(MakeFinding(
        failure.first == Cause::kUnresolved ? FindingCode("worker-unresolvable")
                                            : FindingCode("worker-unreachable"),
        Format("The worker at {} {}.", JoinSome(failed), failure.second),
        Advice("Start TensorFlow's worker there. Or restart the TPU, which "
               "ends its jobs.")));
  }
  const auto usual =
      std::ranges::max_element(by_count, {}, [](const auto& entry) {
        return std::pair(entry.second.size(), entry.first);
      });
  ReportUnevenWorkers(by_count, usual->first, host.findings);
  remote.devices_per_worker = usual->first;
  host.sources["num_accelerators"] = host.sources["logical_devices"] =
      "the workers' device lists";
  return absl::OkStatus();
}

}  // namespace tpuresolve::inline v1
