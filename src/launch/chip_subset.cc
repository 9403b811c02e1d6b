#include "launch/chip_subset.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "base/status.h"
#include "topology/slice.h"
#include "tpuresolve/doctor.h"

namespace tpuresolve::inline v1 {
namespace {

constexpr int kFirstProcessPort = 8476;
constexpr int kFirstMetricsPort = 8431;

std::string ChipList(const std::vector<int>& chips) {
  Strings numbers;
  for (const int chip : chips) numbers.push_back(std::to_string(chip));
  return Join(numbers, ",");
}

// Aligned runs of 1, 2, 4 or 8 chips are the ones that form a grid.
std::vector<std::vector<int>> GridSubsets(int present) {
  std::vector<std::vector<int>> subsets;
  for (int size = 1; GridOfChips(size); size *= 2) {
    for (int first = 0; first + size <= present; first += size) {
      std::vector<int>& subset =
          subsets.emplace_back(static_cast<size_t>(size));
      std::iota(subset.begin(), subset.end(), first);
    }
  }
  return subsets;
}

absl::Status CheckSubset(const std::vector<int>& chips, int present) {
  const auto subsets = GridSubsets(present);
  if (std::ranges::count(subsets, chips) > 0) return absl::OkStatus();
  Strings lists;
  for (const std::vector<int>& subset : subsets)
    lists.push_back(ChipList(subset));
  return Invalid(
      "The chips {} do not form a grid on this host, which has {}. These do: "
      "{}",
      Excerpt(ChipList(chips)), present, Join(lists, " | "));
}

}  // namespace

absl::StatusOr<std::map<std::string, std::string>> ConfineToHost(
    const Host& host, std::vector<int> chips) {
  const int present = host.local.Present();
  if (present == 0)
    return Error(
        Code::kFailedPrecondition,
        "No TPU chip is usable on this machine; see `tpu-info doctor`.");
  const bool whole_host = chips.empty();
  if (whole_host) {
    if (!GridOfChips(present))
      return Error(Code::kFailedPrecondition,
                   "The {} usable chips of this host form no grid; see "
                   "`tpu-info doctor`.",
                   present);
    chips.resize(static_cast<size_t>(present));
    std::iota(chips.begin(), chips.end(), 0);
  }
  std::ranges::sort(chips);
  chips.erase(std::unique(chips.begin(), chips.end()), chips.end());
  RETURN_IF_ERROR(CheckSubset(chips, present));

  const int count = static_cast<int>(chips.size());
  const std::optional<Slice>& slice = host.slice;
  // An eight-chip host may be 2x4 or 4x2.
  const std::string grid =
      BoundsText(slice && slice->ChipsPerHost() == count ? slice->host_shape
                                                         : *GridOfChips(count));
  // Processes that share the host each need ports of their own.
  const int usual = kFirstProcessPort + chips.front();
  const std::string port =
      std::to_string(usual < kCoordinatorPort ? usual : usual + 1);
  std::map<std::string, std::string> env = {
      {"TPU_VISIBLE_CHIPS", ChipList(chips)},
      {"TPU_CHIPS_PER_PROCESS_BOUNDS", grid},
      {"TPU_PROCESS_BOUNDS", "1,1,1"},
      {"TPU_PROCESS_ADDRESSES", "localhost:" + port},
      {"TPU_PROCESS_PORT", port},
      {"CLOUD_TPU_TASK_ID", "0"},
      {"TPU_WORKER_ID", "0"},
      {"TPU_WORKER_HOSTNAMES", "localhost"},
      {"TPU_HOST_BOUNDS", "1,1,1"}};
  // It would outrank TPU_VISIBLE_CHIPS.
  if (host.local.narrowed_by.IsFrom("TPU_VISIBLE_DEVICE_PATHS"))
    env["TPU_VISIBLE_DEVICE_PATHS"] = "";
  if (count < present)
    env["TPU_RUNTIME_METRICS_PORTS"] =
        std::to_string(kFirstMetricsPort + chips.front());
  // libtpu takes its host-wide lock for exactly this grid.
  if (count < present && grid == "2,2,1")
    env["ALLOW_MULTIPLE_LIBTPU_LOAD"] = "1";
  if (host.num_slices > 1)
    env.insert({{"MEGASCALE_NUM_SLICES", "1"},
                {"MEGASCALE_SLICE_ID", "0"},
                {"MEGASCALE_COORDINATOR_ADDRESS", "localhost"}});
  if (slice && slice->Hosts() > 1) {
    env.insert(
        {{"TPU_ACCELERATOR_TYPE",
          TypeName(*slice->generation, slice->ChipsPerHost())},
         {"TPU_TOPOLOGY", ShapeText(*slice->generation, slice->host_shape)},
         {"TPU_TOPOLOGY_WRAP", "false,false,false"}});
  }
  return env;
}

}  // namespace tpuresolve::inline v1
