// The steps behind Inspect() and Doctor(), within a session.

#ifndef TPURESOLVE_DOCTOR_EXAMINE_H_
#define TPURESOLVE_DOCTOR_EXAMINE_H_

#include <vector>

#include "system/session.h"
#include "tpuresolve/doctor.h"
#include "tpuresolve/monitor.h"

namespace tpuresolve::inline v1 {

// Finds the holders of a local TPU. Returns the metrics ports that listen.
std::vector<int> FindUsers(const Session& session, Tpu& tpu);

// The checks of the host and its variables, which need no request.
void RunLocalChecks(System& system, Tpu& tpu);

Snapshot ObserveIn(const Session& session, Tpu tpu);
absl::StatusOr<Snapshot> DoctorIn(const Session& session,
                                  const DoctorOptions& doctor);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_DOCTOR_EXAMINE_H_
