#include "tpuresolve/local.h"

#include <utility>

#include "capture/open_session.h"
#include "resolver/host_report.h"
#include "resolver/resolve.h"

namespace tpuresolve::inline v1 {

AttachedChips FindAttachedChips(const Options& options) {
  const auto host =
      WithSession(options, [](const Session& session) -> absl::StatusOr<Host> {
        return FindLocalHost(session.system);
      });
  if (!host.ok())
    return {.num_devices = std::nullopt, .problem = Message(host.status())};
  Tpu tpu = MakeReport(*host);
  return {.generation = std::move(tpu.generation),
          .num_chips = host->local.Available(),
          .num_devices = tpu.num_accelerators,
          .chips = std::move(tpu.chips)};
}

}  // namespace tpuresolve::inline v1
