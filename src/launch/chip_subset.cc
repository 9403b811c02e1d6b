#include "launch/chip_subset.h"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "metrics/runtime_service.h"
#include "tpuresolve/doctor.h"
#include "vm_arch/visibility.h"

namespace tpuresolve::inline v1 {
namespace {

const LocalChip& ChipAt(const Host& host, int position) {
  return host.local.chips[static_cast<size_t>(position)];
}

// Aligned runs of 1, 2, 4 or 8 chips are the ones that form a grid.
std::vector<std::vector<int>> GridSubsets(const Host& host) {
  std::vector<std::vector<int>> subsets;
  for (int size = 1; GridOfChips(size); size *= 2) {
    for (int first = 0; first + size <= host.local.Total(); first += size) {
      std::vector<int> subset(static_cast<size_t>(size));
      std::iota(subset.begin(), subset.end(), first);
      if (std::ranges::all_of(
              subset, [&](int chip) { return ChipAt(host, chip).present; }))
        subsets.push_back(std::move(subset));
    }
  }
  return subsets;
}

absl::StatusOr<std::vector<int>> CheckedChips(const Host& host,
                                              std::vector<int> chips) {
  const int present = host.local.Present();
  if (present == 0)
    return Error(
        Code::kFailedPrecondition,
        "No TPU chip is usable on this machine; see `tpu-info doctor`.");
  if (chips.empty()) {
    if (!GridOfChips(present))
      return Error(Code::kFailedPrecondition,
                   "The {} usable chips of this host form no grid; see "
                   "`tpu-info doctor`.",
                   present);
    for (int chip = 0; chip < host.local.Total(); ++chip) {
      if (ChipAt(host, chip).present) chips.push_back(chip);
    }
    return chips;
  }
  std::ranges::sort(chips);
  chips.erase(std::unique(chips.begin(), chips.end()), chips.end());
  const auto subsets = GridSubsets(host);
  if (std::ranges::count(subsets, chips) > 0) return chips;
  Strings lists;
  for (const std::vector<int>& subset : subsets)
    lists.push_back(NumberList(subset));
  return Invalid(
      "The chips {} do not form a grid on this host, which has {}. These do: "
      "{}",
      Excerpt(NumberList(chips)), present, Join(lists, " | "));
}

// Names the chips as libtpu counts them, which need not be in PCI order.
std::vector<int> AddVisibility(const Host& host, const std::vector<int>& chips,
                               LaunchSettings& settings) {
  std::vector<int> numbers;
  std::vector<int> devices;
  int number = 0;
  int device = 0;
  for (const size_t position : RuntimeOrder(host.local)) {
    const bool chosen =
        std::ranges::count(chips, static_cast<int>(position)) > 0;
    if (chosen) numbers.push_back(number);
    ++number;
    for (size_t node = 0; node < host.local.chips[position].nodes.size();
         ++node, ++device) {
      if (chosen) devices.push_back(device);
    }
  }
  settings.env["TPU_VISIBLE_CHIPS"] = NumberList(numbers);
  // TorchTPU overwrites a TPU_VISIBLE_CHIPS of several entries, but not this.
  settings.env["TPU_VISIBLE_DEVICES"] = NumberList(devices);
  // It would outrank both.
  if (host.local.narrowed_by.IsFrom("TPU_VISIBLE_DEVICE_PATHS"))
    settings.env["TPU_VISIBLE_DEVICE_PATHS"] = "";
  return devices;
}

std::string_view BusOf(const LocalChip& chip) {
  return std::string_view(chip.pci_address)
      .substr(0, chip.pci_address.rfind(':'));
}

}  // namespace

std::string NumberList(const std::vector<int>& numbers) {
  Strings texts;
  texts.reserve(numbers.size());
  for (const int number : numbers) texts.push_back(std::to_string(number));
  return Join(texts, ",");
}

void DescribeAsSlice(const Generation& generation, const Extent& shape,
                     LaunchSettings& settings) {
  settings.env["TPU_ACCELERATOR_TYPE"] = TypeName(generation, Volume(shape));
  settings.env["TPU_TOPOLOGY"] = ShapeText(generation, shape);
  settings.env["TPU_TOPOLOGY_WRAP"] = "false,false,false";
}

// Each rests on one report.
Findings SubsetRisks(const Host& host, const std::vector<int>& chips) {
  if (host.local.Total() != 8 || chips.size() < 2 || chips.size() > 4)
    return {};
  const auto risk = [](std::string message, const Fix& fix) {
    return Findings{AsWarning(MakeFinding(
        "env-inconsistent", std::move(message), fix, "TPU_VISIBLE_CHIPS"))};
  };
  std::set<std::string_view> all;
  std::set<std::string_view> chosen;
  for (const LocalChip& chip : host.local.chips) all.insert(BusOf(chip));
  for (const int chip : chips) chosen.insert(BusOf(ChipAt(host, chip)));
  if (all.size() == 2 && chosen.size() == 2) {
    return risk(
        Format("TPU_VISIBLE_CHIPS selects the chips {} of `tpu-info`'s list, "
               "which lie on "
               "two PCI buses. libtpu has been seen to refuse such a set.",
               NumberList(chips)),
        {Format("eval \"$(tpu-info env --chips {})\"",
                chips.size() == 2 ? "0,1" : "0,1,2,3"),
         "That takes chips of one bus, and prints the numbers that libtpu has "
         "for them."});
  }
  if (chips.size() == 4 && host.generation == GenerationNamed("v5e")) {
    return risk(
        "On an eight-chip v5e host, four chips in TPU_VISIBLE_CHIPS have been "
        "seen to form no "
        "2x2 block.",
        Advice("If the job fails with \"Failed to find any 2x2 corner\", use "
               "the whole host, or "
               "one chip for each process."));
  }
  return {};
}

absl::StatusOr<std::vector<int>> ConfineToHost(const Host& host,
                                               std::vector<int> chips,
                                               LaunchSettings& settings) {
  ASSIGN_OR_RETURN(chips, CheckedChips(host, std::move(chips)));
  const int count = static_cast<int>(chips.size());
  const bool is_part = count < host.local.Present();
  const std::optional<Slice>& slice = host.slice;
  // An eight-chip host may be 2x4 or 4x2.
  const Extent grid = slice && slice->ChipsPerHost() == count
                          ? slice->host_shape
                          : *GridOfChips(count, host.generation);
  // Processes that share the host each need ports of their own.
  const int usual = kFirstProcessPort + chips.front();
  const std::string port =
      std::to_string(usual < kCoordinatorPort ? usual : usual + 1);
  auto& env =
      settings.env = {{"TPU_CHIPS_PER_PROCESS_BOUNDS", BoundsText(grid)},
                      {"TPU_PROCESS_BOUNDS", "1,1,1"},
                      {"TPU_PROCESS_ADDRESSES", "localhost:" + port},
                      {"TPU_PROCESS_PORT", port},
                      {"CLOUD_TPU_TASK_ID", "0"},
                      {"TPU_WORKER_ID", "0"},
                      {"TPU_WORKER_HOSTNAMES", "localhost"},
                      {"TPU_HOST_BOUNDS", "1,1,1"}};
  std::vector<int> devices = AddVisibility(host, chips, settings);
  if (host.variables.process_addresses.IsFrom("TPU_PROCESS_ADDRESSES_PATH"))
    settings.unset.emplace_back("TPU_PROCESS_ADDRESSES_PATH");
  if (is_part)
    env["TPU_RUNTIME_METRICS_PORTS"] =
        std::to_string(kDefaultMetricsPort + chips.front());
  // libtpu takes its host-wide lock for exactly this grid.
  if (is_part && grid == Extent{2, 2, 1})
    env["ALLOW_MULTIPLE_LIBTPU_LOAD"] = "1";
  if (host.num_slices > 1)
    env.insert({{"MEGASCALE_NUM_SLICES", "1"},
                {"MEGASCALE_SLICE_ID", "0"},
                {"MEGASCALE_COORDINATOR_ADDRESS", "localhost"}});
  if (slice && slice->Hosts() > 1)
    DescribeAsSlice(*slice->generation, slice->host_shape, settings);
  settings.findings = SubsetRisks(host, chips);
  return devices;
}

absl::StatusOr<std::vector<int>> ParseChips(std::string_view text) {
  std::vector<int> chips;
  for (const std::string_view chip : SplitList(text, ", "))
    chips.push_back(ParseInt(chip).value_or(-1));
  if (!chips.empty() && std::ranges::min(chips) >= 0) return chips;
  return Invalid("\"{}\" is not a comma list of chip numbers, such as 0,1",
                 Excerpt(text));
}

}  // namespace tpuresolve::inline v1
