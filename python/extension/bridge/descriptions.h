#ifndef TPURESOLVE_PYTHON_EXTENSION_BRIDGE_DESCRIPTIONS_H_
#define TPURESOLVE_PYTHON_EXTENSION_BRIDGE_DESCRIPTIONS_H_

#include <string_view>

namespace tpuresolve::inline v1 {

// The docstring of a class of results. One that has none gets a general one.
const char* DescriptionOf(std::string_view class_name);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_PYTHON_EXTENSION_BRIDGE_DESCRIPTIONS_H_
