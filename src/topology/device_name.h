#ifndef TPURESOLVE_TOPOLOGY_DEVICE_NAME_H_
#define TPURESOLVE_TOPOLOGY_DEVICE_NAME_H_

#include <string>
#include <vector>

#include "tpuresolve/device_name.h"

namespace tpuresolve::inline v1 {

// The full name of a device of this process: "/job:localhost/.../device:CPU:0".
std::string LocalDeviceName(const std::string& type, int index);

// Where TensorFlow reads Cloud Storage: on each remote worker's CPU or, with no
// workers, on the local one.
std::vector<std::string> GcsDevices(const std::string& job, int workers);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_TOPOLOGY_DEVICE_NAME_H_
