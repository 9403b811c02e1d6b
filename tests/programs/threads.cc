// Calls the library from 32 threads at once. Usage: threads CALLS_PER_THREAD.
// The environment must name a TPU, and gs://bucket must be readable.

#include <atomic>
#include <iostream>
#include <string>
#include <thread>
#include <vector>

#include "tpuresolve/tpuresolve.h"

namespace {

absl::Status CallEverything(const tpuresolve::Options& options) {
  const tpuresolve::PreemptionWatcher watcher;
  const auto tpu = tpuresolve::Doctor(options);
  if (!tpu.ok()) return tpu.status();
  if (tpu->num_accelerators != 8)
    return absl::InternalError(tpuresolve::ToJson(*tpu));
  if (const auto local =
          tpuresolve::Inspect({.target = "local", .timeout = options.timeout});
      !local.ok() || local->tpu.usage.empty())
    return absl::InternalError("no usage");
  return tpuresolve::CheckGcs("gs://bucket", options).status();
}

}  // namespace

int main(int argc, char** argv) {
  const int calls = argc > 1 ? std::stoi(argv[1]) : 1;
  const tpuresolve::Options options{.timeout = tpuresolve::Seconds(60),
                                    .token_cache = tpuresolve::NewTokenCache()};
  std::atomic<int> succeeded = 0;
  std::vector<std::jthread> threads(32);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int call = 0; call < calls; ++call) {
        const absl::Status status = CallEverything(options);
        if (status.ok()) ++succeeded;
        if (!status.ok()) std::cerr << status.ToString() + "\n";
      }
    });
  }
  threads.clear();
  std::cout << succeeded << " calls succeeded\n";
}
