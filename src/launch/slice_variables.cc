#include "launch/slice_variables.h"

#include <string>
#include <utility>

#include "base/format.h"

namespace tpuresolve::inline v1 {

void AddInPlaceOfTpuEnv(const Host& host, LaunchSettings& settings) {
  if (host.generation == nullptr) return;
  const auto grid = GridOfChips(host.local.Total(), host.generation);
  const bool alone = settings.num_processes == 1;
  if (!host.slice && !(grid && (alone || host.lacks_tpu_env))) return;
  if (!alone && host.workers.empty()) return;
  const Slice slice =
      host.slice ? *host.slice : Slice{host.generation, *grid, *grid};
  const SliceHints& stated = host.variables;
  const auto add = [&](const Hint& own, const char* name,
                       const std::string& value) {
    if (own.source != name) settings.env.try_emplace(name, value);
  };
  settings.env["TPU_SKIP_MDS_QUERY"] = "true";
  add(stated.type, "TPU_ACCELERATOR_TYPE", slice.Type());
  add(stated.chip_bounds, "TPU_CHIPS_PER_HOST_BOUNDS",
      BoundsText(slice.host_shape));
  add(stated.host_bounds, "TPU_HOST_BOUNDS", BoundsText(slice.HostBounds()));
  add(stated.worker_id, "TPU_WORKER_ID",
      std::to_string(host.worker_id.value_or(0)));
  if (host.process_hosts.empty())
    add(stated.workers, "TPU_WORKER_HOSTNAMES",
        host.workers.empty() ? "localhost" : Join(host.workers, ","));
  if (host.num_slices > 1 && host.launch.coordinator_host)
    add(stated.coordinator, "MEGASCALE_COORDINATOR_ADDRESS",
        *host.launch.coordinator_host);
  // The links are told only along with the shape. Colab and Kaggle get by with
  // the type and the bounds alone, and are left so.
  if (stated.topology || (stated.type && stated.host_bounds) ||
      settings.env.contains("TPU_TOPOLOGY"))
    return;
  settings.env["TPU_TOPOLOGY"] = slice.ShapeName();
  add(stated.wrap, "TPU_TOPOLOGY_WRAP",
      Format("{},{},{}", slice.wrap[0], slice.wrap[1], slice.wrap[2]));
  if (slice.twisted) settings.env["TPU_TOPOLOGY_ALT"] = "true";
}

}  // namespace tpuresolve::inline v1
