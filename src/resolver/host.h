// Everything that is known of one host, as typed values. Each step of a call
// reads this and adds to it; the public Tpu is made from it at the end.

#ifndef TPURESOLVE_RESOLVER_HOST_H_
#define TPURESOLVE_RESOLVER_HOST_H_

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/findings.h"
#include "metadata/hints.h"
#include "metadata/platform.h"
#include "metrics/metrics.h"
#include "packages/python_environment.h"
#include "resolver/remote_tpu.h"
#include "topology/slice.h"
#include "tpuresolve/resolve.h"
#include "vm_arch/chips.h"
#include "vm_arch/occupancy.h"

namespace tpuresolve::inline v1 {

struct Host {
  bool simulated = false;
  std::optional<Platform> platform;
  Target target;
  Architecture architecture = Architecture::kNone;
  LocalChips local;
  SliceHints variables;  // What the environment claims.
  std::optional<Remote> remote;

  std::optional<std::string> name;
  std::optional<std::string> project;
  std::optional<std::string> zone;

  const Generation* generation = nullptr;
  std::optional<Slice> slice;
  // The cloud's word, where no rule can check it.
  std::optional<std::string> stated_type;
  std::optional<Extent> stated_shape;
  // The metadata server answered, and has none of libtpu's settings.
  bool lacks_tpu_env = false;

  std::optional<int> hosts;  // Of the slice.
  std::optional<int> worker_id;
  Strings workers;
  Strings process_hosts;
  std::optional<int> slice_id;
  int num_slices = 1;
  Launch launch;
  std::optional<Extent> job_shape;  // Where `launch` has hosts of its own.

  // Each is set by the step that looks at it.
  std::optional<Occupancy> occupancy;
  std::optional<HostActivity> activity;
  std::optional<Placement> placement;  // With `activity`, if a job shows it.
  std::optional<Seconds> observed_at;  // Unix time.
  std::optional<std::string> hostname;
  std::optional<PythonEnvironment> python;
  std::optional<Libtpu> libtpu;
  std::vector<Check> checked;
  std::vector<SkippedCheck> skipped;

  // For people. No decision reads them.
  std::map<std::string, std::string> sources;
  Findings findings;

  // The chips that are meant are this machine's.
  bool IsLocal() const {
    return architecture == Architecture::kTpuVm && !remote;
  }
  void NoteChecked(Check topic) {
    if (std::ranges::count(checked, topic) == 0) checked.emplace_back(topic);
  }
  // The host of each of the job's processes in this slice.
  const Strings& JobHosts() const {
    if (!launch.hosts.empty()) return launch.hosts;
    return process_hosts.empty() ? workers : process_hosts;
  }
  int Accelerators() const { return local.Accelerators(generation); }
};

// The slice, or an error that says what to do without one.
absl::StatusOr<Slice> KnownSlice(const Host& host);
absl::Status UnknownSlice(Architecture architecture);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_RESOLVER_HOST_H_
