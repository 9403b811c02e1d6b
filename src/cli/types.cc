#include <memory>
#include <string>

#include "cli/subcommands.h"
#include "topology/byte_size.h"
#include "tpuresolve/catalogue.h"

namespace tpuresolve::inline v1 {

namespace {

struct TypesFlags {
  TypeFilter filter;
  bool train = false;
  bool serve = false;
};

absl::StatusOr<double> ParseBytesPerParam(std::string_view text) {
  if (const auto bytes = ParseDouble(Trim(text)); bytes > 0) return *bytes;
  return Invalid("\"{}\" is not a number such as 16, 2 or 0.5", Excerpt(text));
}

Outcome RunTypes(const TypesFlags& flags, const Common& common) {
  RETURN_IF_ERROR(RefuseTpuFlag(common, "It lists every type that exists."));
  TypeFilter filter = flags.filter;
  if (flags.train) filter.use = ModelUse::kTrain;
  if (flags.serve) filter.use = ModelUse::kServe;
  return Show(ListTypes(filter), common);
}

}  // namespace

Action DeclareTypes(CLI::App& app) {
  const auto flags = std::make_shared<TypesFlags>();
  TypeFilter& filter = flags->filter;
  AddText(app, "GENERATION", " ", filter.generation.emplace(),
          "Such as v6e; by default, all");
  CLI::Option* params =
      AddParsed(app, "--params", "COUNT", filter.params, ParseParameterCount,
                "The smallest slices for a model, such as 70B");
  CLI::Option* train = AddFlag(app, "--train", flags->train,
                               "Count 16 bytes a parameter (the default)")
                           ->needs(params);
  AddFlag(app, "--serve", flags->serve, "Count 2 bytes a parameter")
      ->needs(params)
      ->excludes(train);
  AddParsed(app, "--bytes-per-param", "N", filter.bytes_per_param,
            ParseBytesPerParam, "Count this many, such as 1 for int8")
      ->needs(params);
  AddParsed(app, "--min-hbm", "SIZE", filter.min_hbm_bytes, ParseByteSize,
            "Slices with this much usable memory, such as 840GB")
      ->excludes(params);
  AddParsed(app, "--chips", "N", filter.chips, ParseCount,
            "Only slices with this many chips");
  return Bind(RunTypes, flags);
}

}  // namespace tpuresolve::inline v1
