// Every parser, fed arbitrary bytes. A target aborts on a broken promise.

#ifndef TPURESOLVE_TESTS_FUZZ_TARGETS_H_
#define TPURESOLVE_TESTS_FUZZ_TARGETS_H_

#include <map>
#include <string>
#include <string_view>

namespace tpuresolve::inline v1 {

using FuzzTarget = void (*)(std::string_view input);

// By the name of its folder under inputs/.
std::map<std::string, FuzzTarget> FuzzTargets();

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_TESTS_FUZZ_TARGETS_H_
