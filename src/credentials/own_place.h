// The project and the zone that are meant where none is stated.

#ifndef TPURESOLVE_CREDENTIALS_OWN_PLACE_H_
#define TPURESOLVE_CREDENTIALS_OWN_PLACE_H_

#include "metadata/hints.h"
#include "system/session.h"

namespace tpuresolve::inline v1 {

// From gcloud's variables, its active configuration, the metadata server or,
// for the project, a key file.
absl::StatusOr<Hint> OwnZone(const Session& session);
absl::StatusOr<Hint> OwnProject(const Session& session);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_CREDENTIALS_OWN_PLACE_H_
