// The wording that the screens and pictures of slices, types and meshes share.

#ifndef TPURESOLVE_REPORT_TOPOLOGY_WORDS_H_
#define TPURESOLVE_REPORT_TOPOLOGY_WORDS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tpuresolve/topology.h"

namespace tpuresolve::inline v1 {

// Each gives "-" for a figure that is unknown.
std::string MemoryText(std::optional<int64_t> bytes);  // "96 GiB", "1.5 TiB"
// "459 TFLOP/s" for the unit "FLOP/s".
std::string RateText(std::optional<double> per_second, std::string_view unit);

// "wrap-around on x, y also moves 4 along z"; empty without a twist.
std::string TwistText(const Topology& topology);

// The slices of the job that a picture has room for, and the title of each.
std::vector<int> SlicesShown(const Topology& topology);
std::string SliceTitle(const Topology& topology, int slice);
// The host to mark in that slice.
std::optional<int> MarkedHost(const Topology& topology, int slice);
// Where a host's block lies among the others.
Extent HostPlace(const Topology& topology, int host);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_REPORT_TOPOLOGY_WORDS_H_
