// Every finding that can be raised. docs/troubleshooting.md explains each.

#ifndef TPURESOLVE_BASE_FINDING_TABLE_H_
#define TPURESOLVE_BASE_FINDING_TABLE_H_

#include <array>
#include <string_view>

#include "tpuresolve/tpu.h"

namespace tpuresolve::inline v1 {

struct FindingKind {
  std::string_view code;
  Severity severity;
};

inline constexpr auto kFindingKinds = std::to_array<FindingKind>({
    {"chip-count-mismatch", Severity::kError},
    {"device-nodes-missing", Severity::kError},
    {"device-permission", Severity::kError},
    {"driver-unbound", Severity::kError},
    {"duplicate-runtime", Severity::kError},
    {"env-inconsistent", Severity::kError},
    {"env-invalid", Severity::kError},
    {"libtpu-mismatch", Severity::kError},
    {"libtpu-missing", Severity::kError},
    {"node-not-ready", Severity::kError},
    {"preempted", Severity::kError},
    {"report-failed", Severity::kError},
    {"tpu-busy", Severity::kError},
    {"worker-unreachable", Severity::kError},
    {"worker-unresolvable", Severity::kError},

    {"framework-conflict", Severity::kWarning},
    {"gcs-credentials-unsupported", Severity::kWarning},
    {"gcs-permission-missing", Severity::kWarning},
    {"gcs-scope-read-only", Severity::kWarning},
    {"hugepages-off", Severity::kWarning},
    {"lock-inaccessible", Severity::kWarning},
    {"log-dir-unwritable", Severity::kWarning},
    {"maintenance", Severity::kWarning},
    {"memlock-low", Severity::kWarning},
    {"metadata-unavailable", Severity::kWarning},
    {"mount-stalled", Severity::kWarning},
    {"remote-tpu-vm", Severity::kWarning},
    {"worker-differs", Severity::kWarning},

    {"holders-hidden", Severity::kInfo},
    {"metrics-unavailable", Severity::kInfo},
    {"multi-host", Severity::kInfo},
    {"packages-unknown", Severity::kInfo},
    {"reports-missing", Severity::kInfo},
    {"unknown-chip", Severity::kInfo},
    {"workers-up", Severity::kInfo},
});

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_BASE_FINDING_TABLE_H_
