#include "resolver/evidence.h"

#include <string>
#include <string_view>

#include "base/format.h"
#include "topology/shape.h"

namespace tpuresolve::inline v1 {
namespace {

std::string FixFor(const Hint& hint) {
  if (IsWord(hint.source, "_"))
    return Format("unset {}  # or correct it where it is set", hint.source);
  return "Override it with the matching TPU_* variable, or recreate the TPU.";
}

}  // namespace

void ReportInvalid(Tpu& tpu, const Hint& hint, std::string_view reason) {
  AddFinding(tpu.findings, "env-invalid",
             Format("{} cannot be used: {}.", hint.Quoted(), reason),
             FixFor(hint));
}

void ReportInconsistent(Tpu& tpu, const Hint& hint, std::string_view reason) {
  AddFinding(tpu.findings, "env-inconsistent",
             Format("{} cannot be right: {}.", hint.Quoted(), reason),
             FixFor(hint));
}

bool RunsAlone(const SliceHints& environment) {
  const auto bounds = ParseExtent(environment.process_bounds.value);
  const Hint& peers = environment.process_addresses
                          ? environment.process_addresses
                          : environment.workers;
  return bounds.ok() && Volume(*bounds) == 1 &&
         SplitList(peers.value).size() <= 1;
}

}  // namespace tpuresolve::inline v1
