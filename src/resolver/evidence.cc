#include "resolver/evidence.h"

#include <string>
#include <string_view>

#include "base/format.h"
#include "topology/slice.h"

namespace tpuresolve::inline v1 {

bool RunsAlone(const SliceHints& environment) {
  const auto bounds = ParseExtent(environment.process_bounds.value);
  const Hint& peers = environment.process_addresses
                          ? environment.process_addresses
                          : environment.workers;
  return bounds.ok() && Volume(*bounds) == 1 &&
         SplitList(peers.value).size() <= 1;
}

}  // namespace tpuresolve::inline v1
