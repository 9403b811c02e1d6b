// As much of Python's version rules (PEP 440, PEP 508) as libtpu needs.

#ifndef TPURESOLVE_PACKAGES_REQUIREMENT_H_
#define TPURESOLVE_PACKAGES_REQUIREMENT_H_

#include <string>
#include <string_view>

namespace tpuresolve::inline v1 {

std::string NormalizePackageName(std::string_view name);

struct Requirement {
  std::string name;        // Normalized.
  std::string specifiers;  // ">=0.0.20,<0.1"; empty allows any version.
  std::string extra;       // The extra that it belongs to, if any.
};

// `libtpu==0.0.23.*; extra == "tpu"`
Requirement ParseRequirement(std::string_view line);

// A specifier or a version that cannot be read counts as met.
bool Satisfies(std::string_view version, std::string_view specifiers);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_PACKAGES_REQUIREMENT_H_
