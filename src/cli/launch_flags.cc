#include "cli/launch_flags.h"

#include "base/address.h"

namespace tpuresolve::inline v1 {

void DeclareLaunchFlags(CLI::App& app, LaunchOptions& launch) {
  AddParsed(
      app, "--for", "ENGINE", launch.engine, ParseEngine,
      "What the job is written for, one of\n" + Join(EngineNames(), "\n"));
  CLI::Option* chips =
      AddParsed(app, "--chips", "LIST", launch.chips, ParseChips,
                "Only these chips, as `tpu-info` numbers them: 0,1");
  AddFlag(app, "--this-host", launch.this_host,
          "Use only this host, without the rest of its slice")
      ->excludes(chips);
  AddParsed(app, "--port", "PORT", launch.port, ParsePort,
            "Where the job's processes meet");
}

}  // namespace tpuresolve::inline v1
