#include "resolver/slice_members.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "base/limits.h"
#include "base/status.h"
#include "metadata/host_list.h"

namespace tpuresolve::inline v1 {
namespace {

Strings DistinctHosts(const Strings& hosts) {
  Strings distinct;
  std::set<std::string_view> seen;
  for (const std::string& host : hosts) {
    if (seen.insert(host).second) distinct.push_back(host);
  }
  return distinct;
}

class MemberJudge {
 public:
  MemberJudge(const HintLayers& layers, Tpu& tpu)
      : layers_(layers), tpu_(tpu), alone_(RunsAlone(layers.front())) {}

  void Decide() {
    for (const SliceHints& layer : layers_) {
      WeighList(layer.workers, ParseHostList);
      WeighList(layer.process_addresses, ParseHostList);
      WeighList(layer.endpoints, ParseEndpointList);
    }
    if (tpu_.workers.empty() && tpu_.slice.hosts == 1) {
      tpu_.workers = {"localhost"};
      tpu_.sources["workers"] = kSingleHost;
    }
    if (!tpu_.slice.hosts && !tpu_.workers.empty() && !alone_) {
      tpu_.slice.hosts = static_cast<int>(tpu_.workers.size());
      tpu_.sources["slice"] = tpu_.sources["workers"];
    }
    const std::optional<int> position = DecidePosition();
    DecideLaunch(position);
  }

 private:
  static constexpr const char* kSingleHost = "the slice has one host";

  // A list names each host once, or once for each process on it.
  void WeighList(const Hint& hint,
                 absl::StatusOr<Strings> (*parse)(std::string_view)) {
    if (!hint) return;
    const auto list = parse(hint.value);
    if (!list.ok()) return ReportInvalid(tpu_, hint, Message(list.status()));
    const Strings distinct = DistinctHosts(*list);
    const size_t hosts = tpu_.slice.hosts
                             ? static_cast<size_t>(*tpu_.slice.hosts)
                             : distinct.size();
    const bool fits = distinct.size() == hosts && list->size() % hosts == 0;
    if (!fits) {
      // A list that a stronger one has replaced is stale, not wrong.
      if (alone_ || (!tpu_.workers.empty() && !IsWord(hint.source, "_")))
        return;
      if (list->size() != hosts) {
        return ReportInconsistent(
            tpu_, hint,
            Format("it lists {}, and a {} has {}",
                   Count(std::ssize(distinct), "host"),
                   tpu_.accelerator_type.value_or("slice"), hosts));
      }
      ReportInconsistent(tpu_, hint, "it lists a host twice");
    }
    if (list->size() > hosts) tpu_.process_hosts = *list;
    if (!tpu_.workers.empty()) return;
    tpu_.workers = fits ? distinct : *list;
    tpu_.sources["workers"] = hint.source;
  }

  // The first readable number from `lowest` up to, not including, `limit`.
  std::optional<int> FirstNumber(Hint SliceHints::*field, int lowest, int limit,
                                 std::string_view range,
                                 const std::string& fact) {
    for (const SliceHints& layer : layers_) {
      const Hint& hint = layer.*field;
      const std::optional<int> number = ParseInt(hint.value);
      if (number && *number >= lowest && *number < limit) {
        tpu_.sources[fact] = hint.source;
        return number;
      }
      if (number)
        ReportInconsistent(
            tpu_, hint, Format("{} from {} to {}", range, lowest, limit - 1));
      if (hint && !number)
        ReportInvalid(tpu_, hint, "it is not a whole number from 0 up");
    }
    return std::nullopt;
  }

  // This process's position in its slice.
  std::optional<int> DecidePosition() {
    if (!tpu_.process_hosts.empty()) {
      const auto process = FirstNumber(
          &SliceHints::task_id, 0, static_cast<int>(tpu_.process_hosts.size()),
          "the processes are numbered", "worker_id");
      if (!process) return std::nullopt;
      const auto host = std::ranges::find(
          tpu_.workers, tpu_.process_hosts[static_cast<size_t>(*process)]);
      // The two lists may spell one host in two ways.
      const auto per_host =
          static_cast<int>(tpu_.process_hosts.size() / tpu_.workers.size());
      tpu_.worker_id = host != tpu_.workers.end()
                           ? static_cast<int>(host - tpu_.workers.begin())
                           : *process / std::max(per_host, 1);
      return process;
    }
    if (alone_ && layers_.size() > 1 && tpu_.slice.hosts == 1 &&
        !layers_.front().worker_id) {
      tpu_.worker_id =
          0;  // The metadata's id belongs to the slice that was left.
    } else {
      tpu_.worker_id = FirstNumber(&SliceHints::worker_id, 0,
                                   tpu_.slice.hosts.value_or(kMaxWorkers),
                                   "the workers are numbered", "worker_id");
    }
    if (!tpu_.worker_id && tpu_.slice.hosts == 1) tpu_.worker_id = 0;
    if (tpu_.worker_id) tpu_.sources.try_emplace("worker_id", kSingleHost);
    return tpu_.worker_id;
  }

  std::optional<std::string> MultisliceCoordinator() {
    for (const SliceHints& layer : layers_) {
      if (!layer.coordinator) continue;
      const auto address = ParseAddress(layer.coordinator.value, 0);
      if (address.ok()) return address->host;
      ReportInvalid(tpu_, layer.coordinator, Message(address.status()));
    }
    return std::nullopt;
  }

  void DecideLaunch(std::optional<int> position) {
    constexpr int kMostSlices = 16384;
    tpu_.num_slices = FirstNumber(&SliceHints::num_slices, 1, kMostSlices + 1,
                                  "the number of slices goes", "num_slices")
                          .value_or(1);
    const std::optional<int> slice_id =
        FirstNumber(&SliceHints::slice_id, 0, tpu_.num_slices,
                    "the slices are numbered", "slice_id");
    tpu_.slice_id = slice_id.value_or(0);
    const bool multislice = tpu_.num_slices > 1;
    if (alone_ && (!multislice || tpu_.slice.hosts != 1)) {
      tpu_.sources["launch"] = layers_.front().process_bounds.source;
      tpu_.launch = {
          0, 1, tpu_.workers.size() == 1 ? tpu_.workers.front() : "localhost"};
      return;
    }
    Launch& launch = tpu_.launch;
    if (tpu_.slice.hosts)
      tpu_.sources["launch"] = "the workers and the worker id";
    const std::optional<int> processes =
        tpu_.process_hosts.empty()
            ? tpu_.slice.hosts
            : static_cast<int>(tpu_.process_hosts.size());
    if (processes && *processes <= kMaxWorkers)
      launch.world_size = *processes * tpu_.num_slices;
    if (launch.world_size && position && (slice_id || !multislice))
      launch.rank = *position + tpu_.slice_id * *processes;
    if (multislice) launch.coordinator_host = MultisliceCoordinator();
    if (!launch.coordinator_host && !tpu_.workers.empty() &&
        (!multislice || slice_id == 0))
      launch.coordinator_host = tpu_.workers.front();
  }

  const HintLayers& layers_;
  Tpu& tpu_;
  bool alone_;
};

}  // namespace

void DecideMembers(const HintLayers& layers, Tpu& tpu) {
  MemberJudge(layers, tpu).Decide();
}

}  // namespace tpuresolve::inline v1
