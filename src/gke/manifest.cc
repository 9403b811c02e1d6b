#include <cstddef>
#include <string>
#include <string_view>

#include "base/address.h"
#include "base/json.h"
#include "base/status.h"
#include "gke/facts.h"
#include "topology/figures.h"
#include "topology/spelling.h"
#include "tpuresolve/gke.h"

namespace tpuresolve::inline v1 {

namespace {

// JSON's strings are YAML's too, but for the pairs that JSON makes of large
// code points.
absl::StatusOr<std::string> YamlText(std::string_view text) {
  const Json value = std::string(text);
  const std::string json = Dump(value);
  if (Json::parse(json) != value)
    return Invalid("\"{}\" is not UTF-8 text.", Excerpt(text));
  std::string quoted;
  for (size_t at = 0; at < json.size(); ++at) {
    const std::string_view rest = std::string_view(json).substr(at);
    const auto half = [&](size_t from) {
      return std::stoul(std::string(rest.substr(from, 4)), nullptr, 16);
    };
    if (rest.starts_with("\\ud") && half(2) >= 0xD800) {
      quoted += Format("\\U{:08X}", 0x10000 + ((half(2) - 0xD800) << 10) +
                                        (half(8) - 0xDC00));
      at += 11;
    } else {
      quoted +=
          rest.starts_with('\\') ? json.substr(at++, 2) : json.substr(at, 1);
    }
  }
  return quoted;
}

// Kubernetes would take "$(NAME)" for a variable, and "$$" for one sign.
std::string WithoutExpansion(std::string_view word) {
  std::string escaped;
  for (size_t at = 0; at < word.size(); ++at) {
    if (word.substr(at, 2) == "$(" || word.substr(at, 2) == "$$")
      escaped += '$';
    escaped += word[at];
  }
  return escaped;
}

Strings SetupLines(const Slice& slice, const SliceNames& names,
                   const Manifest& manifest, const std::string& policy) {
  Strings lines;
  std::string shape =
      slice.Hosts() > 1 ? " --tpu-topology " + manifest.topology : "";
  if (!policy.empty()) {
    lines.push_back(
        Format("gcloud compute resource-policies create workload-policy {} "
               "--type HIGH_THROUGHPUT "
               "--accelerator-topology {} --region \"${{ZONE%-*}}\"",
               policy, manifest.topology));
    shape = " --placement-policy " + policy;
  }
  const std::string create = Format(
      "gcloud container node-pools create {}-{} --cluster \"$CLUSTER\" "
      "--location \"$LOCATION\" --node-locations \"$ZONE\" "
      "--machine-type {}{} --num-nodes {}",
      manifest.name.substr(0, 32), manifest.slices > 1 ? "$slice" : "0",
      *names.machine_type, shape, slice.Hosts());
  lines.push_back(manifest.slices > 1
                      ? Format("for slice in $(seq 0 {}); do {}; done",
                               manifest.slices - 1, create)
                      : create);
  return lines;
}

constexpr char kJobSet[] = R"(apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: "{0}"
  annotations:
    alpha.jobset.sigs.k8s.io/exclusive-topology: cloud.google.com/gke-nodepool
spec:
  replicatedJobs:
    - name: slice
      replicas: {1}
      template:
        spec:
          parallelism: {2}
          completions: {2}
          completionMode: Indexed
          backoffLimit: 0
          template:
            spec:
              restartPolicy: Never
              nodeSelector:
                cloud.google.com/gke-tpu-accelerator: {3}
                cloud.google.com/gke-tpu-topology: {4}{5}
              containers:
                - name: main
                  image: {6}{7}
                  resources:
                    limits:
                      google.com/tpu: {8}
)";

absl::StatusOr<std::string> CommandLine(const Strings& command) {
  Strings words;
  for (const std::string& word : command) {
    ASSIGN_OR_RETURN(words.emplace_back(), YamlText(WithoutExpansion(word)));
  }
  return words.empty()
             ? ""
             : Format("\n                  command: [{}]", Join(words));
}

absl::StatusOr<Manifest> WriteManifest(const ManifestRequest& request) {
  ASSIGN_OR_RETURN(const Slice slice, ParseSlice(request.type, request.shape));
  const SliceNames names = NamesOf(slice);
  if (!names.gke_accelerator || !names.gke_topology || !names.machine_type)
    return Invalid(
        "GKE does not offer a {} of the shape {}. `tpu-info types` lists what "
        "exists.",
        slice.Type(), slice.ShapeName());
  const std::string name = Lower(Trim(request.name));
  if (!IsWord(name, "-") || name.front() < 'a' || name.back() == '-')
    return Invalid(
        "The name \"{}\" must start with a letter, and have only letters, "
        "digits and inner dashes.",
        Excerpt(name));
  if (Trim(request.image).empty())
    return Invalid("Name the container's image.");
  if (request.slices < 1) return Invalid("There must be at least one slice.");
  Manifest manifest{name, slice.Type(), *names.gke_topology, slice.Hosts(),
                    request.slices};
  const std::string policy =
      slice.generation->needs_workload_policy && slice.Hosts() > 1
          ? Format("{}-{}", name.substr(0, 40), manifest.topology)
          : "";
  manifest.setup = SetupLines(slice, names, manifest, policy);
  ASSIGN_OR_RETURN(const std::string image, YamlText(Trim(request.image)));
  ASSIGN_OR_RETURN(const std::string command, CommandLine(request.command));
  manifest.yaml = Format(
      "# {} of {}, each {} of {}. With CLUSTER, LOCATION and ZONE set, this "
      "creates the nodes:\n#   {}\n",
      Count(manifest.slices, "slice"), slice.Type(),
      Count(slice.Hosts(), "host"), Count(slice.ChipsPerHost(), "chip"),
      Join(manifest.setup, "\n#   "));
  const std::string selector =
      policy.empty() ? ""
                     : Format("\n                {}: {}", kPolicyLabel, policy);
  manifest.yaml += Format(kJobSet, name, manifest.slices, manifest.hosts,
                          *names.gke_accelerator, manifest.topology, selector,
                          image, command, slice.ChipsPerHost());
  if (Format("{}-slice-{}-{}-xxxxx", name, manifest.slices - 1,
             manifest.hosts - 1)
          .size() > kLongestLabel)
    return Invalid(
        "The name is too long: the pods' names would be past {} characters.",
        kLongestLabel);
  return manifest;
}

}  // namespace

absl::StatusOr<Manifest> MakeManifest(const ManifestRequest& request) {
  return BlamingArgument(WriteManifest(request));
}

}  // namespace tpuresolve::inline v1
