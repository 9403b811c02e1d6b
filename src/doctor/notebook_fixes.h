#ifndef TPURESOLVE_DOCTOR_NOTEBOOK_FIXES_H_
#define TPURESOLVE_DOCTOR_NOTEBOOK_FIXES_H_

#include "base/findings.h"

namespace tpuresolve::inline v1 {

// A cell's shell cannot change the kernel's variables, so each fix that would
// also gets the line of Python that does.
void AddNotebookLines(Findings& findings);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_DOCTOR_NOTEBOOK_FIXES_H_
