#include "tpuresolve/doctor.h"

#include <map>
#include <string>

#include "capture/open_session.h"
#include "doctor/examine.h"
#include "resolver/host_report.h"

namespace tpuresolve::inline v1 {

absl::StatusOr<Tpu> Doctor(const Options& options,
                           const DoctorOptions& doctor) {
  ASSIGN_OR_RETURN(const Host host,
                   WithSession(options, [&](const Session& session) {
                     return Examine(session, doctor);
                   }));
  return MakeReport(host);
}

absl::StatusOr<std::map<std::string, std::string>> InstalledPackages(
    const Options& options) {
  ASSIGN_OR_RETURN(const PythonEnvironment python,
                   WithSession(options, ReadPythonEnvironment));
  return python.Versions();
}

}  // namespace tpuresolve::inline v1
