#include "resolver/remote_tpu.h"

#include "node_arch/gcloud_lines.h"
#include "topology/device_name.h"

namespace tpuresolve::inline v1 {

void AddRemoteFacts(const Remote& remote, Tpu& tpu) {
  if (const std::optional<Node>& node = remote.node) {
    if (!node->state.empty()) tpu.state = node->state;
    if (!node->health.empty()) tpu.health = node->health;
    tpu.kind = node->kind;
    tpu.ssh_command = SshLine(*node);
    if (node->generation != nullptr)
      tpu.host = CountsOfHost(*node->generation, node->chips_per_host);
  }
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
