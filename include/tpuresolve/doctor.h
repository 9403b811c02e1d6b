// Why would a job not start here?

#ifndef TPURESOLVE_DOCTOR_H_
#define TPURESOLVE_DOCTOR_H_

#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "tpuresolve/options.h"
#include "tpuresolve/tpu.h"

namespace tpuresolve::inline v1 {

// JAX's coordinator port on TPUs. Unlike libtpu's, it is safe to connect to.
inline constexpr int kCoordinatorPort = 8482;

struct DoctorOptions {
  // Also look up, and connect to, every worker of the slice. A refusal is a
  // healthy idle host. Ends within two timeouts, however many there are.
  bool slice = false;
  int port = kCoordinatorPort;
};

// The whole report, with every check run. Findings come gravest first.
absl::StatusOr<Tpu> Doctor(const Options& options = {},
                           const DoctorOptions& doctor = {});

// Versions of the installed Python packages that drive a TPU, read from their
// installation records.
absl::StatusOr<std::map<std::string, std::string>> InstalledPackages(
    const Options& options = {});

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_DOCTOR_H_
