#include "vm_arch/occupancy.h"

#include <set>
#include <string>
#include <vector>

#include "vm_arch/lock.h"
#include "vm_arch/processes.h"

namespace tpuresolve::inline v1 {

std::set<int> Occupancy::LockOnlyOwners() const {
  std::set<int> owners = lock_owners;
  for (const auto& [path, use] : nodes)
    std::erase_if(owners,
                  [&use = use](int pid) { return use.pids.contains(pid); });
  return owners;
}

Occupancy FindOccupancy(System& system, const LocalChips& local) {
  Strings paths;
  for (const LocalChip& chip : local.chips) {
    for (const DeviceNode& node : chip.nodes) paths.push_back(node.path);
  }
  OpenFiles open_files = system.FindOpenFiles(paths);
  Occupancy occupancy{.lock_owners = LockOwners(system),
                      .hidden = open_files.hidden};
  std::set<int> everyone = occupancy.lock_owners;
  for (const std::string& path : paths) {
    const std::vector<int>& pids = open_files.pids[path];
    occupancy.nodes[path].pids.insert(pids.begin(), pids.end());
    everyone.insert(pids.begin(), pids.end());
  }
  occupancy.processes = ReadProcesses(system, everyone);
  return occupancy;
}

std::vector<Holder> HoldersOf(const LocalChip& chip,
                              const Occupancy& occupancy) {
  std::set<int> pids;
  for (const DeviceNode& node : chip.nodes) {
    const std::set<int>& own = occupancy.nodes.at(node.path).pids;
    pids.insert(own.begin(), own.end());
  }
  std::vector<Holder> holders;
  for (const int pid : pids)
    holders.emplace_back(occupancy.processes.at(pid)).evidence = "device";
  for (const int pid : occupancy.LockOnlyOwners())
    holders.emplace_back(occupancy.processes.at(pid)).evidence = "lock";
  return holders;
}

}  // namespace tpuresolve::inline v1
