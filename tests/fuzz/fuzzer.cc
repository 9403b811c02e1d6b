// libFuzzer's entry point. FUZZ_TARGET names the target.

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const tpuresolve::FuzzTarget kTarget = [] {
    const char* name = std::getenv("FUZZ_TARGET");
    return tpuresolve::FuzzTargets().at(name == nullptr ? "" : name);
  }();
  kTarget({reinterpret_cast<const char*>(data), size});
  return 0;
}
