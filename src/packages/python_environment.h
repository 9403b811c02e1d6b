// The Python packages that drive a TPU, from their installation records.

#ifndef TPURESOLVE_PACKAGES_PYTHON_ENVIRONMENT_H_
#define TPURESOLVE_PACKAGES_PYTHON_ENVIRONMENT_H_

#include <map>
#include <string>

#include "packages/requirement.h"
#include "system/session.h"

namespace tpuresolve::inline v1 {

struct Package {
  std::string version;
  std::string folder;                     // The site-packages that it is in.
  std::vector<Requirement> requirements;  // Those of other TPU packages.
  bool from_tpu_bucket = false;           // Installed from Google's TPU builds.
};

struct PythonEnvironment {
  std::string interpreter;
  Strings search_path;
  std::map<std::string, Package> packages;  // By normalized name.

  bool made_by_uv = false;  // Then it has no pip.

  bool Has(const std::string& name) const { return packages.contains(name); }
  std::string Label(const std::string& name) const;  // "jax 0.7.2"
  const Package* Find(const std::string& name) const;
  std::map<std::string, std::string> Versions() const;
};

// Whether a package of that normalized name is looked for.
bool IsTpuPackage(std::string_view name);

// Starts the interpreter only to learn its search path; imports no package.
absl::StatusOr<PythonEnvironment> ReadPythonEnvironment(const Session& session);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_PACKAGES_PYTHON_ENVIRONMENT_H_
