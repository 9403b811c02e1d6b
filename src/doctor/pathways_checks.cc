#include "doctor/checks.h"

namespace tpuresolve::inline v1 {

Findings CheckPathways(const Exam&) { return {}; }

}  // namespace tpuresolve::inline v1
