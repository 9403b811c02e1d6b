// The Python packages that drive a TPU, from their installation records.

#ifndef TPURESOLVE_PACKAGES_PYTHON_ENVIRONMENT_H_
#define TPURESOLVE_PACKAGES_PYTHON_ENVIRONMENT_H_

#include <map>
#include <string>

#include "system/session.h"

namespace tpuresolve::inline v1 {

struct Package {
  std::string version;
  Strings libtpu_requirements;   // Its Requires-Dist lines that name libtpu.
  bool from_tpu_bucket = false;  // Installed from Google's TPU builds.
};

struct PythonEnvironment {
  std::string interpreter;
  std::map<std::string, Package> packages;  // By normalized name.

  const Package* Find(const std::string& name) const;
  std::map<std::string, std::string> Versions() const;
};

// Whether a package of that normalized name is looked for.
bool IsTpuPackage(std::string_view name);

// Starts the interpreter only to learn its search path; imports no package.
absl::StatusOr<PythonEnvironment> ReadPythonEnvironment(const Session& session);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_PACKAGES_PYTHON_ENVIRONMENT_H_
