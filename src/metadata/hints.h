// What the environment and tpu-env claim about a slice, as unparsed text.

#ifndef TPURESOLVE_METADATA_HINTS_H_
#define TPURESOLVE_METADATA_HINTS_H_

#include <string>
#include <string_view>

#include "system/system.h"

namespace tpuresolve::inline v1 {

struct Hint {
  std::string value;
  std::string source;

  explicit operator bool() const { return !value.empty(); }
  // `TPU_TOPOLOGY="4x4"`, for a message.
  std::string Quoted() const;
};

// One source's claims. The resolver weighs a list of these, strongest first.
struct SliceHints {
  Hint type;
  Hint topology;
  Hint host_bounds;
  Hint chip_bounds;
  Hint process_bounds;
  Hint wrap;
  Hint worker_id;
  Hint task_id;
  Hint workers;
  Hint process_addresses;
  Hint endpoints;
  Hint slice_id;
  Hint num_slices;
  Hint coordinator;
  Hint name;
  Hint project;
  Hint zone;
  Hint gke_accelerator;
  Hint machine_type;
};

// The first of `variables` that is not empty.
Hint HintFromVariables(System& system, const Strings& variables);

SliceHints HintsFromEnvironment(System& system);

// Reads `KEY: 'value'` lines, in either dialect, and `KEY=value` lines.
SliceHints HintsFromTpuEnv(std::string_view text, std::string_view source);
// Keeps the lines that HintsFromTpuEnv reads.
Filter TpuEnvFilter();

// From the copy of tpu-env that TPU images write at boot.
SliceHints HintsFromTpuEnvFile(System& system);

// "gce", "gke", "colab" or "kaggle", with the evidence; empty if none.
Hint DetectPlatform(System& system);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_METADATA_HINTS_H_
