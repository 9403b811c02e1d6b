// The error texts that are known, and what can cause each.

#ifndef TPURESOLVE_DOCTOR_SIGNATURES_H_
#define TPURESOLVE_DOCTOR_SIGNATURES_H_

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/findings.h"
#include "resolver/host.h"
#include "tpuresolve/explain.h"

namespace tpuresolve::inline v1 {

// What on a host shows that a cause holds. With neither, the host cannot tell.
struct Evidence {
  Evidence() = default;
  Evidence(FindingCode code, std::string_view about = {})
      : finding(code), subject(about) {}
  Evidence(std::optional<bool> (*test)(const Host&)) : holds(test) {}

  std::optional<FindingCode> finding;
  std::string_view subject;  // Empty: any.
  std::optional<bool> (*holds)(const Host&) = nullptr;
};

struct KnownCause {
  std::string_view description;
  std::string_view advice;
  Evidence evidence;
};

struct Signature {
  std::string_view texts;  // Parted by '|'.
  MatchKind kind;
  std::vector<KnownCause> causes;
};

std::vector<Signature> Signatures();

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_DOCTOR_SIGNATURES_H_
