#ifndef TPURESOLVE_CAPTURE_RECORDING_SYSTEM_H_
#define TPURESOLVE_CAPTURE_RECORDING_SYSTEM_H_

#include <memory>

#include "capture/capture.h"

namespace tpuresolve::inline v1 {

// Passes every call on to `source` and notes the answer in `capture`. Both
// must outlive the result.
std::unique_ptr<System> NewRecordingSystem(System& source, Capture& capture);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_CAPTURE_RECORDING_SYSTEM_H_
