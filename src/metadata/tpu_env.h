// tpu-env: the block of settings that the cloud gives a TPU VM.

#ifndef TPURESOLVE_METADATA_TPU_ENV_H_
#define TPURESOLVE_METADATA_TPU_ENV_H_

#include <string_view>

#include "metadata/hints.h"

namespace tpuresolve::inline v1 {

// Reads `KEY: 'value'` lines, in either dialect, and `KEY=value` lines.
SliceHints HintsFromTpuEnv(std::string_view text, std::string_view source);
// Keeps the lines that HintsFromTpuEnv reads.
Filter TpuEnvFilter();

// From the copy of tpu-env that TPU images write at boot.
SliceHints HintsFromTpuEnvFile(System& system);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_METADATA_TPU_ENV_H_
