#include "node_arch/gcloud_lines.h"

#include <string_view>

#include "base/format.h"

namespace tpuresolve::inline v1 {

namespace {

std::string Gcloud(std::string_view command, const ResourcePath& path) {
  const std::string location = path.Location();
  return Format("gcloud compute {} {} --{} {} --project {}", command,
                ShellQuote(path.name), IsRegion(location) ? "region" : "zone",
                ShellQuote(location), path.project);
}

}  // namespace

std::optional<std::string> SshLine(const Node& node) {
  if (node.first_host) return Gcloud("ssh", *node.first_host);
  if (node.kind == TpuKind::kQueuedResource)
    return Gcloud("tpus queued-resources ssh", node.path);
  if (node.kind == TpuKind::kNode && node.architecture == Architecture::kTpuVm)
    return Gcloud("tpus tpu-vm ssh", node.path);
  return std::nullopt;
}

std::optional<std::string> InspectLine(const Node& node) {
  const std::optional<std::string> ssh = SshLine(node);
  if (!ssh) return std::nullopt;
  return Format("{}{}{} --command tpu-info", *ssh,
                node.kind == TpuKind::kQueuedResource ? " --node=all" : "",
                node.first_host ? "" : " --worker=all");
}

Fix HowToBringUp(const Node& node) {
  if (node.CanBecomeReady())
    return {"tpu-info wait --until ready --tpu " +
            ShellQuote(ToString(node.path))};
  if (node.group)
    return {Gcloud("instance-groups managed list-instances", *node.group),
            "That shows each host and its last error. Start the hosts that are "
            "down, or resize the group."};
  if (node.kind == TpuKind::kInstance)
    return {Gcloud(node.state.starts_with("SUSPEND") ? "instances resume"
                                                     : "instances start",
                   node.path),
            "If it is still on its way down, let it finish first."};
  if (node.kind == TpuKind::kQueuedResource)
    return {Gcloud("tpus queued-resources delete", node.path) + " --force",
            "This deletes the request, with any nodes that it has and their "
            "boot disks. Then create it again."};
  const std::string_view group =
      node.architecture == Architecture::kTpuVm ? "tpus tpu-vm" : "tpus";
  if (node.state == "STOPPED")
    return {Gcloud(Format("{} start", group), node.path)};
  return {Gcloud(Format("{} delete", group), node.path),
          "This deletes the TPU and its boot disks. Then create it again."};
}

}  // namespace tpuresolve::inline v1
