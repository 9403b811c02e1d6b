#include "vm_arch/obstacles.h"

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/format.h"
#include "vm_arch/processes.h"

namespace tpuresolve::inline v1 {
namespace {

// A process that has no node at all is told of every chip.
Strings WantedNodes(const LocalChips& local) {
  const bool all = local.Present() == 0;
  Strings paths;
  for (const LocalChip& chip : local.chips) {
    for (const DeviceNode& node : chip.nodes) {
      if (all || node.visible) paths.push_back(node.path);
    }
  }
  return paths;
}

}  // namespace

std::vector<Obstacle> FindObstacles(const LocalChips& local,
                                    const Occupancy& occupancy) {
  using Kind = Obstacle::Kind;
  const Strings wanted = WantedNodes(local);
  if (wanted.empty()) return {};
  std::map<int, Strings> held;
  for (const std::string& path : wanted) {
    for (const int pid : occupancy.nodes.at(path).pids)
      held[pid].push_back(path);
  }
  std::vector<Obstacle> obstacles;
  for (auto& [pid, nodes] : held)
    obstacles.push_back(
        {Kind::kDevice, occupancy.processes.at(pid), std::move(nodes)});
  for (const int pid : occupancy.LockOnlyOwners())
    obstacles.push_back({Kind::kLock, occupancy.processes.at(pid)});
  if (occupancy.processes.empty() && !occupancy.metrics_ports.empty() &&
      local.Available() == local.Total()) {
    obstacles.push_back(
        {.kind = Kind::kMetricsPort, .port = occupancy.metrics_ports.front()});
  }
  return obstacles;
}

std::string Describe(const Obstacle& obstacle) {
  if (obstacle.kind == Obstacle::Kind::kMetricsPort) {
    return Format(
        "A job serves libtpu's metrics on port {}, but its process cannot be "
        "seen from here.",
        obstacle.port);
  }
  return Format(
      "The TPU is in use by {}, which holds {}.", Describe(*obstacle.holder),
      obstacle.kind == Obstacle::Kind::kLock ? "libtpu's lock"
                                             : JoinSome(obstacle.nodes));
}

}  // namespace tpuresolve::inline v1
