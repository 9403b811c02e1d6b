// The flags that name a slice, for `topology` and `mesh`.

#ifndef TPURESOLVE_CLI_SLICE_FLAGS_H_
#define TPURESOLVE_CLI_SLICE_FLAGS_H_

#include "cli/command.h"
#include "tpuresolve/topology.h"

namespace tpuresolve::inline v1 {

void DeclareSliceFlags(CLI::App& app, SliceRequest& request);

// A type settles the slice, so --tpu beside it would go unused.
absl::Status RefuseTpuBesideType(const SliceRequest& request,
                                 const Common& common);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_CLI_SLICE_FLAGS_H_
