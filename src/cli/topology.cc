#include <unistd.h>

#include <memory>
#include <string>

#include "cli/subcommands.h"

namespace tpuresolve::inline v1 {
namespace {

struct TopologyFlags {
  std::string type;
  std::string shape;
  bool svg = false;
  bool proto = false;
};

Outcome RunTopology(const TopologyFlags& flags, const Common& common) {
  if (common.json && (flags.svg || flags.proto))
    return BadUsage("Choose one of --json, --svg and --proto.");
  if (flags.proto && isatty(STDOUT_FILENO) != 0)
    return BadUsage("--proto prints binary data; redirect it to a file.");
  const auto topology =
      ResolveTopology(flags.type, flags.shape, common.options);
  if (topology.ok() && flags.svg) return Answer(ToSvg(*topology) + "\n");
  if (topology.ok() && flags.proto)
    return Answer(SerializeTopologyProto(*topology));
  return Show(topology, common);
}

}  // namespace

Action DeclareTopology(CLI::App& app) {
  const auto flags = std::make_shared<TopologyFlags>();
  AddText(app, "TYPE", " ", flags->type,
          "Such as v5p-128; by default, this slice");
  AddText(app, "--topology", "AxBxC", flags->shape,
          "Another shape than the default");
  CLI::Option* svg = AddFlag(app, "--svg", flags->svg, "Print a picture");
  AddFlag(app, "--proto", flags->proto,
          "Print TensorFlow's serialized TopologyProto")
      ->excludes(svg);
  return Bind(RunTopology, flags);
}

}  // namespace tpuresolve::inline v1
