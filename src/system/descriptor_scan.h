// Which processes have which files open.

#ifndef TPURESOLVE_SYSTEM_DESCRIPTOR_SCAN_H_
#define TPURESOLVE_SYSTEM_DESCRIPTOR_SCAN_H_

#include "system/deadline.h"
#include "system/system.h"

namespace tpuresolve::inline v1 {

// The live System::FindOpenFiles.
OpenFiles ScanDescriptors(const Strings& paths, const Deadline& deadline);
// The live System::FindVfioMappers.
std::vector<int> ScanMappings(const Deadline& deadline);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_SYSTEM_DESCRIPTOR_SCAN_H_
