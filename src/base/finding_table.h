// Every finding that can be raised. docs/troubleshooting.md explains each.

#ifndef TPURESOLVE_BASE_FINDING_TABLE_H_
#define TPURESOLVE_BASE_FINDING_TABLE_H_

#include <array>
#include <string_view>

#include "tpuresolve/tpu.h"

namespace tpuresolve::inline v1 {

struct FindingKind {
  std::string_view code;
  Severity severity;  // The gravest that it can have.
  // The entry of Tpu::checked with which its absence rules the fault out. Empty
  // for a fault that comes and goes.
  std::string_view topic;
};

inline constexpr auto kFindingKinds = std::to_array<FindingKind>({
    {"chip-count-mismatch", Severity::kError, "devices"},
    {"device-nodes-missing", Severity::kError, "devices"},
    {"device-permission", Severity::kError, "devices"},
    {"driver-unbound", Severity::kError, "driver"},
    {"duplicate-runtime", Severity::kError},
    {"env-inconsistent", Severity::kError, "variables"},
    {"env-invalid", Severity::kError, "variables"},
    {"framework-mismatch", Severity::kError, "packages"},
    {"framework-needs-tpu-vm", Severity::kError, "packages"},
    {"hosts-disagree", Severity::kError},
    {"libtpu-mismatch", Severity::kError, "packages"},
    {"libtpu-missing", Severity::kError, "packages"},
    {"node-not-ready", Severity::kError},
    {"pathwaysutils-missing", Severity::kError},
    {"preempted", Severity::kError},
    {"report-failed", Severity::kError},
    {"reports-missing", Severity::kError},
    {"tpu-busy", Severity::kError},
    {"tpu-expected", Severity::kError, "devices"},
    {"worker-unreachable", Severity::kError},
    {"worker-unresolvable", Severity::kError},

    {"binding-refused", Severity::kWarning},
    {"control-service-unreachable", Severity::kWarning, "control service"},
    {"framework-conflict", Severity::kWarning, "packages"},
    {"framework-cpu-only", Severity::kWarning, "packages"},
    {"gcs-credentials-unsupported", Severity::kWarning},
    {"gcs-permission-missing", Severity::kWarning},
    {"gcs-scope-read-only", Severity::kWarning},
    {"gcs-worker-identity", Severity::kWarning},
    {"hugepages-off", Severity::kWarning, "host settings"},
    {"libtpu-duplicate", Severity::kWarning, "packages"},
    {"libtpu-overridden", Severity::kWarning, "packages"},
    {"list-incomplete", Severity::kWarning},
    {"lock-inaccessible", Severity::kWarning, "host settings"},
    {"log-dir-unwritable", Severity::kWarning, "host settings"},
    {"maintenance", Severity::kWarning},
    {"memlock-low", Severity::kWarning, "host settings"},
    {"metadata-unavailable", Severity::kWarning},
    {"metrics-truncated", Severity::kWarning},
    {"mount-stalled", Severity::kWarning},
    {"node-symptom", Severity::kWarning},
    {"notice-hidden", Severity::kWarning},
    {"tpu-disabled", Severity::kWarning, "variables"},
    {"tpu-env-missing", Severity::kWarning, "variables"},
    {"worker-differs", Severity::kWarning},
    {"worker-idle", Severity::kWarning},

    {"gcs-requester-pays", Severity::kInfo},
    {"holders-hidden", Severity::kInfo},
    {"metrics-unavailable", Severity::kInfo},
    {"multi-host", Severity::kInfo, "variables"},
    {"packages-unknown", Severity::kInfo},
    {"remote-tpu-vm", Severity::kInfo},
    {"unknown-chip", Severity::kInfo},
    {"workers-up", Severity::kInfo},
});

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_BASE_FINDING_TABLE_H_
