// Shell lines for the tool that an environment was made with.

#ifndef TPURESOLVE_PACKAGES_INSTALLER_H_
#define TPURESOLVE_PACKAGES_INSTALLER_H_

#include <string>

#include "packages/python_environment.h"

namespace tpuresolve::inline v1 {

class Installer {
 public:
  explicit Installer(const PythonEnvironment& python) : python_(python) {}

  std::string Install(const Strings& requirements) const;
  // Of those of `names` that are installed; empty if none is.
  std::string Uninstall(const Strings& names) const;
  // Makes a new environment in `folder`, and leaves this one as it is.
  std::string InstallApart(const std::string& folder,
                           const Strings& requirements) const;

 private:
  std::string Pip(const std::string& verb,
                  const std::string& interpreter) const;

  const PythonEnvironment& python_;
};

// All that an installed framework needs in order to drive a TPU, at its own
// version or else at the newest.
Strings FrameworkRequirements(const PythonEnvironment& python,
                              const std::string& name, bool same_version);

// The non-empty steps, each run only if the one before succeeded.
std::string InTurn(Strings steps);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_PACKAGES_INSTALLER_H_
