// Which TPUs exist, what they can do, and what other tools call them.

#ifndef TPURESOLVE_CATALOGUE_H_
#define TPURESOLVE_CATALOGUE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tpuresolve/report.h"
#include "tpuresolve/topology.h"

namespace tpuresolve::inline v1 {

struct HostSize {
  int chips = 0;
  std::optional<std::string> machine_type{};
  std::optional<int> vcpus{};
  std::optional<int> memory_gb{};
};

struct GenerationRow {
  std::string name{};
  int cores_per_chip = 1;
  int devices_per_chip = 1;
  ChipFigures chip{};
  Capacity per_device{};
  std::vector<HostSize> host_sizes{};
  std::optional<int> pod_chips{};
  std::optional<std::string> largest_slice{};
  std::optional<bool> can_twist{};
  std::vector<std::string> device_kinds{};
  std::vector<std::string> gke_accelerators{};
};

struct TypeRow {
  std::string accelerator_type{};
  std::string generation{};
  std::string topology{};  // The default shape, which `names` is for.
  std::vector<std::string> shapes{};
  std::vector<std::string> twisted_shapes{};
  SliceCounts slice{};
  Capacity per_slice{};
  SliceNames names{};
};

struct TypeFilter {
  std::optional<std::string> generation{};  // In any spelling.
  std::optional<int> chips{};
  std::optional<int64_t> min_hbm_bytes{};  // Of the whole slice.
};

struct TypeTable {
  TypeFilter filter{};
  std::vector<GenerationRow> generations{};
  std::vector<TypeRow> types{};  // By generation, and then by size.
};

// Only types that a pod can hold. Where the filter leaves none, the error names
// the nearest.
absl::StatusOr<TypeTable> ListTypes(const TypeFilter& filter = {});

std::string ToJson(const TypeTable& table);
std::string ToText(const TypeTable& table, const TextStyle& style = {});
std::string ToHtml(const TypeTable& table);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_CATALOGUE_H_
