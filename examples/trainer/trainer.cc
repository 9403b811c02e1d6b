// A trainer's start-up: learn its place in the slice, make sure that the chips
// can be had, and watch for the VM's end.
// Usage: trainer [TYPE_TO_SIMULATE]

#include <iostream>

#include "tpuresolve/tpuresolve.h"

int main(int argc, char** argv) {
  const tpuresolve::Options options{.simulate = argc > 1 ? argv[1] : ""};

  // Doctor() is Resolve() with every check run.
  const absl::StatusOr<tpuresolve::Tpu> tpu = tpuresolve::Doctor(options);
  if (!tpu.ok() || tpuresolve::HasError(tpu->findings)) {
    std::cerr << (tpu.ok() ? tpuresolve::ToText(tpu->findings)
                           : tpu.status().ToString() + "\n");
    return 1;
  }
  const absl::StatusOr<tpuresolve::LaunchSettings> launch =
      tpuresolve::PlanLaunch(*tpu);
  if (!launch.ok()) {
    std::cerr << launch.status() << "\n";
    return 1;
  }
  std::cout << "rank " << launch->process_id << " of " << launch->num_processes
            << " with " << tpu->logical_devices.size()
            << " accelerators, coordinator " << launch->coordinator_address
            << "\n";

  const tpuresolve::PreemptionWatcher watcher(options);
  int step = 0;
  while (step < 100 && !watcher.stopping()) ++step;
  std::cout << "checkpoint at step " << step << "\n";
}
