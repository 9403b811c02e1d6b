#include "tpuresolve/mesh.h"

#include <memory>

#include "cli/slice_flags.h"
#include "cli/subcommands.h"
#include "topology/byte_size.h"
#include "topology/mesh_axes.h"

namespace tpuresolve::inline v1 {

namespace {

struct MeshFlags {
  MeshRequest request;
  bool svg = false;
};

Outcome RunMesh(const MeshFlags& flags, const Common& common) {
  if (common.json && flags.svg)
    return BadUsage("Choose one of --json and --svg.");
  if (flags.request.axes.empty())
    return BadUsage(
        "Name the axes, the busiest last, as in --axes data=-1,model=4.");
  RETURN_IF_ERROR(RefuseTpuBesideType(flags.request.slice, common));
  const auto plan = PlanMesh(flags.request, common.options);
  if (plan.ok() && flags.svg) return Answer(ToSvg(*plan) + "\n");
  return Show(plan, common);
}

}  // namespace

Action DeclareMesh(CLI::App& app) {
  const auto flags = std::make_shared<MeshFlags>();
  AddParsed(app, "--axes", "NAME=SIZE,...", flags->request.axes, ParseAxes,
            "The busiest last; one size may be -1");
  DeclareSliceFlags(app, flags->request.slice);
  AddParsed(app, "--bytes", "SIZE", flags->request.bytes, ParseByteSize,
            "Estimate an all-reduce of this size, such as 64MiB");
  AddFlag(app, "--svg", flags->svg, "Print a picture of the rings");
  return Bind(RunMesh, flags);
}

}  // namespace tpuresolve::inline v1
