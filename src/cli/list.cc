#include <cstdint>

#include "cli/command.h"
#include "cli/subcommands.h"
#include "tpuresolve/listing.h"

namespace tpuresolve::inline v1 {

namespace {

absl::StatusOr<TpuList> ListWithProgress(const Options& options) {
  ProgressLine line;
  return ListTpus(options, {.progress = [&](int64_t read) {
                    line.Show(Format("Listing TPUs: {} read so far.",
                                     Count(read, "resource")));
                  }});
}

}  // namespace

Action DeclareList(CLI::App&) {
  return [](const Common& common) -> Outcome {
    if (!common.options.target.empty())
      return BadUsage(
          "list shows all the TPUs of a project. For one of them, run "
          "`tpu-info --tpu NAME`.");
    return Show(ListWithProgress(common.options), common);
  };
}

}  // namespace tpuresolve::inline v1
