// The verdict on Python packages, which is about the frameworks that a job
// uses.

#ifndef TPURESOLVE_DOCTOR_PACKAGE_CHECKS_H_
#define TPURESOLVE_DOCTOR_PACKAGE_CHECKS_H_

#include <algorithm>
#include <string>
#include <string_view>

#include "doctor/checks.h"

namespace tpuresolve::inline v1 {

// The installed packages that are judged. Empty: all.
struct PackageScope {
  Strings frameworks;

  bool Has(std::string_view name) const {
    return frameworks.empty() || std::ranges::count(frameworks, name) > 0;
  }
};

// libtpu_checks.cc
Findings CheckLibtpu(const Exam& exam, const PackageScope& scope);
// Replaces `name`, a build for CPUs, by one that drives the chips.
Fix HowToGetTpuBuild(const Exam& exam, const std::string& name);

// framework_checks.cc
Findings CheckFrameworkVersions(const Exam& exam, const PackageScope& scope);

// Turns errors about packages into warnings, for a job that may not use them.
void ExcusePackages(Findings& findings);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_DOCTOR_PACKAGE_CHECKS_H_
