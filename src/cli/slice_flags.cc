#include "cli/slice_flags.h"

namespace tpuresolve::inline v1 {

void DeclareSliceFlags(CLI::App& app, SliceRequest& request) {
  AddText(app, "TYPE", " ", request.type,
          "Such as v5p-128; by default, this slice");
  AddText(app, "--topology", "AxBxC", request.shape,
          "Another shape than the default");
  AddFlag(app, "--twisted", request.twisted,
          "Wire the slice as a twisted torus");
  AddParsed(app, "--slices", "N", request.slices, ParseCount,
            "The number of such slices in the job");
}

absl::Status RefuseTpuBesideType(const SliceRequest& request,
                                 const Common& common) {
  if (Trim(request.type).empty()) return absl::OkStatus();
  return RefuseTpuFlag(common, "Name either a type or a TPU.");
}

}  // namespace tpuresolve::inline v1
