#include <memory>

#include "cli/subcommands.h"
#include "tpuresolve/gke.h"

namespace tpuresolve::inline v1 {

namespace {

Outcome RunManifest(const ManifestRequest& flags, const Common& common) {
  RETURN_IF_ERROR(RefuseTpuFlag(
      common, "Name a type, as in `tpu-info manifest v6e-16 --image IMAGE`."));
  ManifestRequest request = flags;
  request.command = common.command;
  ASSIGN_OR_RETURN(const Manifest manifest, MakeManifest(request));
  return Answer(common.json ? ToJson(manifest) + "\n" : manifest.yaml);
}

}  // namespace

Action DeclareManifest(CLI::App& app) {
  const auto request = std::make_shared<ManifestRequest>();
  AddText(
      app, "TYPE", " ", request->type,
      "Such as v6e-16. After the options come --\nand the container's command")
      ->required();
  AddText(app, "--image", "IMAGE", request->image, "The container's image")
      ->required();
  AddParsed(app, "--slices", "N", request->slices, ParseCount,
            "The number of such slices in the job");
  AddText(app, "--topology", "AxBxC", request->shape,
          "Another shape than the default");
  AddText(app, "--name", "NAME", request->name,
          "The JobSet's name (default tpu-job)");
  return Bind(RunManifest, request);
}

}  // namespace tpuresolve::inline v1
