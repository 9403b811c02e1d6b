// Whether the pods of a slice find each other.

#include <string>
#include <string_view>
#include <utility>

#include "base/format.h"
#include "gke/rules.h"

namespace tpuresolve::inline v1 {

namespace {

bool NamesItsOwnPeers(const PodFacts& pod) {
  return pod.variables.contains("TPU_WORKER_ID") &&
         pod.variables.contains("TPU_WORKER_HOSTNAMES");
}

// Kubernetes and JobSet add labels of their own, and the value of one may be a
// placeholder.
bool IsKnownToMiss(const Review& review, const std::string& label,
                   const Entry& wanted) {
  if (!wanted.text) return false;
  if (label == "job-name" || label == "batch.kubernetes.io/job-name")
    return review.workload.kind == "Job" && review.workload.name.text &&
           review.workload.name.text != wanted.text;
  const auto own = review.pod.labels.find(label);
  return own != review.pod.labels.end()
             ? own->second.IsNot(*wanted.text)
             : !Contains(label, "k8s.io/") &&
                   !Contains(label, "kubernetes.io/job") &&
                   !Contains(label, "controller-uid");
}

}  // namespace

void CheckHostNames(const Review& review) {
  const PodSet& set = review.set;
  if (!set.is_job || !review.SpansHosts() || NamesItsOwnPeers(review.pod))
    return;
  const auto report = [&](const Entry& entry, std::string_view trouble,
                          std::string where, std::string correction) {
    review.Report(
        "no-host-names", Severity::kWarning, entry.line,
        Format("{} GKE then gives the pods no TPU_WORKER_ID or "
               "TPU_WORKER_HOSTNAMES, and the runtime does not start.",
               trouble),
        std::move(where), std::move(correction));
  };
  const WorkloadFacts& workload = review.workload;
  const bool is_jobset = workload.kind == "JobSet";
  if (set.completion_mode.IsNot("Indexed") &&
      (set.completion_mode.is_set || !is_jobset))
    report(set.completion_mode, "The Job is not indexed.",
           "Write this in the Job's spec.", "completionMode: Indexed");
  if (review.pod.subdomain.is_set) return;
  if (!is_jobset) {
    report(review.pod.subdomain, "The pod has no subdomain.",
           "Write this in the pod's spec, and add a headless Service of that "
           "name.",
           "subdomain: " + workload.name.text.value_or("NAME"));
  } else if (ParseBool(workload.has_host_names.text.value_or("")) == false) {
    report(workload.has_host_names, "The JobSet's host names are switched off.",
           "Write this.", "enableDNSHostnames: true");
  }
}

void CheckService(const Review& review) {
  const PodFacts& pod = review.pod;
  if (!review.SpansHosts()) return;
  const auto hides = [&](const Entry& entry) -> ManifestFinding& {
    return review.Report(
        "service-hides-pods", Severity::kWarning, entry.line,
        "A pod has no DNS name until it is ready, and these are not ready "
        "until they have found each other. Their start times out.",
        "Write this.", "publishNotReadyAddresses: true");
  };
  if (pod.may_be_unready &&
      ParseBool(review.workload.publishes_unready.text.value_or("")) == false)
    hides(review.workload.publishes_unready);
  const ServiceFacts* service =
      FindNamesake(review.all.services, pod.subdomain.text.value_or("/"),
                   review.workload.file);
  if (service == nullptr) return;
  if (service->cluster_ip.IsNot("None")) {
    review
        .Report("service-wrong", Severity::kWarning, service->cluster_ip.line,
                "The Service of the pods' subdomain is not headless, so their "
                "names do not resolve.",
                "Write this in its spec.", "clusterIP: None")
        .file = service->file;
  }
  for (const auto& [label, wanted] : service->selector) {
    if (!IsKnownToMiss(review, label, wanted)) continue;
    review
        .Report("service-wrong", Severity::kWarning, wanted.line,
                Format("The Service selects {}={}, which these pods do not "
                       "have, so their names do not resolve.",
                       Excerpt(label), Excerpt(*wanted.text)),
                "Make it select a label of the pods.",
                review.workload.kind == "Job"
                    ? "job-name: " + review.workload.name.text.value_or("NAME")
                    : "")
        .file = service->file;
  }
  const Entry& publishes = service->publishes_unready;
  if (pod.may_be_unready &&
      (!publishes.is_set || ParseBool(publishes.text.value_or("")) == false))
    hides(publishes).file = service->file;
}

void CheckDnsPolicy(const Review& review) {
  const PodFacts& pod = review.pod;
  if (!review.SpansHosts() ||
      ParseBool(pod.host_network.text.value_or("")) != true ||
      !pod.dns_policy.IsNot("ClusterFirstWithHostNet") ||
      pod.dns_policy.text == "None")
    return;
  review.Report(
      "dns-policy", Severity::kWarning,
      pod.dns_policy.is_set ? pod.dns_policy.line : pod.host_network.line,
      "On the host's network a pod uses the host's DNS, in which the other "
      "pods' names do not resolve.",
      "Write this in the pod's spec.", "dnsPolicy: ClusterFirstWithHostNet");
}

}  // namespace tpuresolve::inline v1
