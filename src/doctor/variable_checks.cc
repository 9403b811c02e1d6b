#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/status.h"
#include "doctor/checks.h"
#include "resolver/evidence.h"
#include "topology/shape.h"
#include "vm_arch/chips.h"
#include "vm_arch/runtime_service.h"

namespace tpuresolve::inline v1 {
namespace {

std::optional<int> BoundsVolume(const Hint& hint, Tpu& tpu) {
  if (!hint) return std::nullopt;
  const auto bounds = ParseExtent(hint.value);
  if (bounds.ok()) return Volume(*bounds);
  ReportInvalid(tpu, hint, Message(bounds.status()));
  return std::nullopt;
}

}  // namespace

void CheckSliceVariables(System& system, Tpu& tpu) {
  const std::string list = "TPU_WORKER_HOSTNAMES";
  // Frameworks test whether it is set, not whether it has a value.
  if (system.RawEnv(list) && system.Env(list).empty())
    ReportInvalid(tpu, {"", list}, "it is set, but lists no host");
  if (tpu.launch.world_size.value_or(1) == 1 ||
      HasFinding(tpu.findings, "metadata-unavailable"))
    return;
  const auto require = [&](bool known, const std::string& variable,
                           std::string_view example) {
    if (known || !system.RawEnv(variable).value_or("").empty()) return;
    AddFinding(tpu.findings, "env-invalid",
               Format("The job has {} processes, but {} is not set and nothing "
                      "else gives its value.",
                      *tpu.launch.world_size, variable),
               Format("export {}={}  # on GKE, an indexed Job with a headless "
                      "Service gets it set",
                      variable, example));
  };
  require(!tpu.workers.empty(), list, "HOST0,HOST1,...");
  require(tpu.worker_id.has_value(), "TPU_WORKER_ID", "INDEX");
  if (tpu.num_slices == 1) return;
  require(tpu.sources.contains("slice_id"), "MEGASCALE_SLICE_ID", "INDEX");
  require(tpu.launch.coordinator_host.has_value(),
          "MEGASCALE_COORDINATOR_ADDRESS", "HOST");
}

void CheckChipBounds(System& system, Tpu& tpu) {
  const Hint hint = HintFromVariables(
      system, {"TPU_CHIPS_PER_PROCESS_BOUNDS", "TPU_CHIPS_PER_HOST_BOUNDS"});
  const std::optional<int> stated = BoundsVolume(hint, tpu);
  const int available = CountChips(tpu.chips, &Chip::available);
  if (!stated || *stated == available || available == 0 || !tpu.generation)
    return;
  // Where the hardware is at fault, the variable is not.
  if (HasFinding(tpu.findings, "chip-count-mismatch") ||
      HasFinding(tpu.findings, "device-nodes-missing") ||
      HasFinding(tpu.findings, "driver-unbound"))
    return;
  // Colab sets the bounds of four chips on its one-chip runtimes.
  if (tpu.platform == "colab" && tpu.chips.size() == 1) return;
  ReportInconsistent(tpu, hint,
                     Format("that is {}, and this process would get {}",
                            Count(*stated, "chip"), available));
}

void CheckProcessBounds(System& system, Tpu& tpu) {
  const Hint hint =
      HintFromVariables(system, {"TPU_PROCESS_BOUNDS", "TPU_HOST_BOUNDS"});
  const std::optional<int> stated = BoundsVolume(hint, tpu);
  if (!stated || !tpu.launch.world_size ||
      (*stated == 1 && tpu.launch.world_size == 1))
    return;
  const int processes = *tpu.launch.world_size / tpu.num_slices;
  const auto axes = SplitList(hint.value);
  const int64_t cores = axes.size() == 4 ? ParseInt(axes[3]).value_or(1) : 1;
  if (*stated * cores == processes ||
      (hint.source == "TPU_HOST_BOUNDS" && stated == tpu.slice.hosts))
    return;
  ReportInconsistent(
      tpu, hint,
      Format(
          "that is a grid of {}, and the slice has {}", *stated * cores,
          Count(processes, tpu.process_hosts.empty() ? "worker" : "process")));
}

void CheckMetricsPorts(System& system, Tpu& tpu) {
  const auto ports = MetricsPorts(system);
  if (!ports.ok())
    ReportInvalid(tpu, HintFromVariables(system, {"TPU_RUNTIME_METRICS_PORTS"}),
                  Message(ports.status()));
}

}  // namespace tpuresolve::inline v1
