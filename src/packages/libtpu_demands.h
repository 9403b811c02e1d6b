// What the installed frameworks ask of libtpu, taken together.

#ifndef TPURESOLVE_PACKAGES_LIBTPU_DEMANDS_H_
#define TPURESOLVE_PACKAGES_LIBTPU_DEMANDS_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "packages/python_environment.h"

namespace tpuresolve::inline v1 {

// libtpu's version series cannot be compared with one another.
enum class LibtpuSeries { kStable, kNightly, kTensorFlow };

LibtpuSeries SeriesOf(std::string_view version);

struct LibtpuDemand {
  std::string framework;
  // From its record. Without one, only the series is known.
  std::optional<Requirement> requirement;

  bool ForTensorFlow() const { return framework == "tensorflow-tpu"; }
  bool IsHard() const { return requirement && !requirement->conditional; }
};

// One for each installed framework that drives a TPU.
std::vector<LibtpuDemand> DemandsOn(const PythonEnvironment& python);

// The libtpu distributions that have files; they overwrite each other's.
Strings InstalledLibtpus(const PythonEnvironment& python);

enum class Fit {
  kGood,
  kOffPin,     // Not the version that the framework was released with.
  kForbidden,  // Against a requirement that is not optional.
  kWrongSeries,
};

Fit FitOf(const LibtpuDemand& demand, const std::string& name,
          std::string_view version);

// Whether a nightly dates from before that year and month, such as 202405.
bool Predates(std::string_view version, int announced);

// A requirement whose versions all suit every demand, and a chip that was
// announced then; nullopt if there is none.
std::optional<std::string> AgreedLibtpu(
    const std::vector<LibtpuDemand>& demands, int announced);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_PACKAGES_LIBTPU_DEMANDS_H_
