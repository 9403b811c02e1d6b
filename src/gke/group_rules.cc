// Whether the pods of a workload add up to its slices.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "base/address.h"
#include "base/format.h"
#include "gke/rules.h"
#include "topology/spelling.h"

namespace tpuresolve::inline v1 {

namespace {

std::optional<int> PodsWithChips(const PodSet& set) {
  const std::optional<int> count = set.count.NumberOr(1);
  return count && !set.count_key.empty()
             ? std::optional(*count - set.pods_without_chips)
             : std::nullopt;
}

// A leader's Job and the workers' may fill one slice together.
bool FillsSliceWithOthers(const Review& review) {
  int64_t pods = 0;
  for (const PodSet& set : review.workload.sets) {
    if (set.pod.Selected(kTopologyLabel).text == review.ask.topology.text)
      pods += int64_t{PodsWithChips(set).value_or(0)} * set.slices.value_or(1);
  }
  return review.workload.kind == "JobSet" && review.workload.sets.size() > 1 &&
         pods == review.ask.slice->Hosts();
}

bool HasExclusivePlacement(const Entries& annotations) {
  return annotations.contains(kExclusiveAnnotation) ||
         annotations.contains(
             "leaderworkerset.sigs.k8s.io/exclusive-topology") ||
         annotations.contains(
             "leaderworkerset.sigs.k8s.io/subgroup-exclusive-topology");
}

// What concerns the whole workload is said once.
bool IsFirstSet(const Review& review) {
  return &review.set == review.workload.sets.data();
}

}  // namespace

void CheckPodCount(const Review& review) {
  const PodSet& set = review.set;
  const Ask& ask = review.ask;
  const std::optional<int> pods = PodsWithChips(set);
  if (!ask.slice || !pods || review.pod.is_patch ||
      ask.generation->name == "v3")
    return;
  const int hosts = ask.slice->Hosts();
  const bool is_ray = review.workload.kind.starts_with("Ray");
  const bool is_plain_pod = review.workload.kind == "Pod";
  if (*pods == hosts ||
      (!is_ray && !ask.is_dynamic &&
       (!review.SpansHosts() || FillsSliceWithOthers(review))) ||
      (is_plain_pod && (review.pod.variables.contains("TPU_WORKER_HOSTNAMES") ||
                        ask.is_dynamic)))
    return;
  std::string outcome =
      *pods < hosts ? "The pods that start wait for the others for ever."
                    : "The rest stay Pending, and the job hangs.";
  if (is_ray) outcome = "Ray's webhook refuses it.";
  if (ask.is_dynamic) outcome = "The slice's webhook refuses it.";
  const bool one_host_would_do = *pods == 1 && ask.slice->Chips() == 8 &&
                                 ask.generation->has_eight_chip_vm;
  review.Report(
      ask.is_dynamic ? LintCode("dynamic-slice") : LintCode("hosts-differ"),
      is_ray || ask.is_dynamic ? Severity::kError : Severity::kWarning,
      set.count.line,
      Format("A {} has {} of {}, and this makes {} for it. {}",
             ask.slice->Type(), Count(hosts, "host"),
             Count(ask.slice->ChipsPerHost(), "chip"), Count(*pods, "pod"),
             outcome),
      is_plain_pod ? Format("Use a JobSet, as `tpu-info manifest {} --image "
                            "IMAGE` prints it.",
                            ask.slice->Type())
      : one_host_would_do ? "Write this, or ask for 8 chips on one host."
                          : "Write this.",
      is_plain_pod
          ? ""
          : Format("{}: {}", set.count_key, hosts + set.pods_without_chips));
}

void CheckCompletions(const Review& review) {
  const PodSet& set = review.set;
  if (!set.is_job || !review.SpansHosts() || !set.completions.Number() ||
      !set.count.Number() ||
      set.completions.Number() == review.ask.slice->Hosts() ||
      FillsSliceWithOthers(review))
    return;
  review.Report(
      "completions-differ", Severity::kWarning, set.completions.line,
      Format("The slice has {} hosts, and the Job is to complete {}. The pods "
             "of a slice must all run at once, or they hang.",
             review.ask.slice->Hosts(),
             Count(*set.completions.Number(), "pod")),
      "Write this.", Format("completions: {}", review.ask.slice->Hosts()));
}

void CheckExclusivePlacement(const Review& review) {
  const WorkloadFacts& workload = review.workload;
  const bool is_jobset = workload.kind == "JobSet";
  const std::string line =
      Format("{}: {}",
             is_jobset ? kExclusiveAnnotation
                       : "leaderworkerset.sigs.k8s.io/exclusive-topology",
             kPoolLabel);
  const std::string where = Format(
      "Write this under the {}'s own metadata.annotations.", workload.kind);
  const bool is_placed = HasExclusivePlacement(workload.annotations) ||
                         HasExclusivePlacement(review.set.job_annotations);
  if (const auto on_pod = review.pod.annotations.find(kExclusiveAnnotation);
      is_jobset && !is_placed && on_pod != review.pod.annotations.end()) {
    review.Report("annotation-misplaced", Severity::kWarning,
                  on_pod->second.line,
                  "This annotation is on the pod. JobSet's webhook then "
                  "refuses every pod but the first.",
                  where, line);
  } else if ((is_jobset || workload.kind == "LeaderWorkerSet") && !is_placed &&
             review.SpansHosts() && review.set.slices > 1 &&
             !review.ask.is_dynamic) {
    review.Report("pools-shared", Severity::kInfo, workload.line,
                  "Nothing keeps each slice's pods on a node pool of their "
                  "own. If two share one, both wait for ever.",
                  where, line);
  }
}

void CheckNameLengths(const Review& review) {
  const WorkloadFacts& workload = review.workload;
  if (!IsFirstSet(review) || !workload.name.text) return;
  const std::string& name = *workload.name.text;
  size_t excess = 0;
  std::string longest;
  const auto weigh = [&](const std::string& generated, size_t uses_of_name) {
    const size_t cut =
        (generated.size() - std::min(generated.size(), kLongestLabel) +
         uses_of_name - 1) /
        uses_of_name;
    if (cut > excess) std::tie(excess, longest) = std::pair(cut, generated);
  };
  for (const ReplicatedJob& job : workload.jobs) {
    if (job.name.text)
      weigh(Format("{}-{}-{}-{}-xxxxx", name, *job.name.text,
                   std::max(job.replicas.value_or(1), 1) - 1,
                   std::max(job.completions.value_or(1), 1) - 1),
            1);
  }
  if (workload.coordinator.text)
    weigh(Format("{}-{}-0-0.{}", name, *workload.coordinator.text,
                 workload.own_subdomain.text.value_or(name)),
          workload.own_subdomain.text ? 1 : 2);
  if (excess == 0) return;
  review.Report(
      "name-too-long", Severity::kError, workload.name.line,
      Format("JobSet would make the name {}, which is past {} characters, and "
             "so refuses it.",
             Excerpt(longest, 100), kLongestLabel),
      Format("Make this name, or the replicated job's, {} shorter.",
             Count(static_cast<int64_t>(excess), "character")),
      excess < name.size()
          ? "name: " + name.substr(0, name.find_last_not_of(
                                          "-.", name.size() - excess - 1) +
                                          1)
          : "");
}

void CheckPathwaysFlags(const Review& review) {
  const WorkloadFacts& workload = review.workload;
  const std::optional<Slice>& slice = review.ask.slice;
  if (workload.sets.size() != 1 || !slice ||
      slice->generation->pathways_name.empty())
    return;
  const auto stated = ParseSlice(workload.pathways_type.text.value_or(""));
  if (stated.ok() && (stated->generation != slice->generation ||
                      stated->shape != slice->shape)) {
    review.Report("pathways-differs", Severity::kWarning,
                  workload.pathways_type.line,
                  "Pathways is told of another slice than its workers select, "
                  "and would wait for that one.",
                  "Write this.",
                  Format("- --instance_type={}:{}",
                         slice->generation->pathways_name, slice->ShapeName()));
  }
  if (const std::optional<int> count = workload.pathways_count.Number();
      count && review.set.slices && count != review.set.slices) {
    review.Report(
        "pathways-differs", Severity::kWarning, workload.pathways_count.line,
        Format("Pathways is told of {}, and there are {}.",
               Count(*count, "slice"), *review.set.slices),
        "Write this.", Format("- --instance_count={}", *review.set.slices));
  }
}

}  // namespace tpuresolve::inline v1
