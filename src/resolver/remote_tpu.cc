#include "resolver/remote_tpu.h"

#include "topology/device_name.h"

namespace tpuresolve::inline v1 {

void AddRemoteFacts(const Remote& remote, Tpu& tpu) {
  if (remote.node && !remote.node->state.empty())
    tpu.state = remote.node->state;
  if (remote.node && !remote.node->health.empty())
    tpu.health = remote.node->health;
  if (remote.addresses.empty()) return;
  tpu.master = "grpc://" + remote.addresses.front();
  tpu.cluster_spec[remote.job] = remote.addresses;
  tpu.gcs_devices =
      GcsDevices(remote.job, static_cast<int>(remote.addresses.size()));
  if (!remote.devices_per_worker) return;
  tpu.remote_workers = remote.workers;
  tpu.num_accelerators = tpu.host.devices = remote.devices_per_worker;
  bool all_answered = true;
  for (const RemoteWorker& worker : remote.workers) {
    all_answered &= !worker.error;
    for (const RemoteDevice& device : worker.devices) {
      if (device.type == "TPU") tpu.logical_devices.push_back(device.name);
    }
  }
  if (all_answered)
    tpu.slice.devices = static_cast<int>(tpu.logical_devices.size());
}

}  // namespace tpuresolve::inline v1
