#include <memory>
#include <string>

#include "cli/subcommands.h"
#include "topology/byte_size.h"
#include "tpuresolve/catalogue.h"

namespace tpuresolve::inline v1 {

namespace {

Outcome RunTypes(const TypeFilter& filter, const Common& common) {
  return Show(ListTypes(filter), common);
}

}  // namespace

Action DeclareTypes(CLI::App& app) {
  const auto filter = std::make_shared<TypeFilter>();
  AddText(app, "GENERATION", " ", filter->generation.emplace(),
          "Such as v6e; by default, all");
  AddParsed(app, "--chips", "N", filter->chips, ParseCount,
            "Only slices with this many chips");
  AddParsed(app, "--min-hbm", "SIZE", filter->min_hbm_bytes, ParseByteSize,
            "Only slices with this much memory, such as 840GB");
  return Bind(RunTypes, filter);
}

}  // namespace tpuresolve::inline v1
