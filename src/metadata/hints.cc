#include "metadata/hints.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "base/format.h"

namespace tpuresolve::inline v1 {
namespace {

struct HintNames {
  Hint SliceHints::*hint;
  // Comma lists, strongest first.
  std::string_view variables;
  std::string_view tpu_env_keys;
};

constexpr auto kHintNames = std::to_array<HintNames>({
    {&SliceHints::type, "TPU_ACCELERATOR_TYPE",
     "ACCELERATOR_TYPE,TPU_ACCELERATOR_TYPE"},
    {&SliceHints::topology, "TPU_TOPOLOGY", "TOPOLOGY,TPU_TOPOLOGY"},
    {&SliceHints::host_bounds, "TPU_HOST_BOUNDS,HOST_BOUNDS",
     "HOST_BOUNDS,TPU_PROCESS_BOUNDS"},
    {&SliceHints::chip_bounds,
     "TPU_CHIPS_PER_HOST_BOUNDS,CHIPS_PER_HOST_BOUNDS",
     "CHIPS_PER_HOST_BOUNDS,TPU_CHIPS_PER_PROCESS_BOUNDS"},
    {&SliceHints::process_bounds, "TPU_PROCESS_BOUNDS,TPU_HOST_BOUNDS", ""},
    {&SliceHints::wrap, "TPU_TOPOLOGY_WRAP,WRAP", "WRAP,TPU_TOPOLOGY_WRAP"},
    {&SliceHints::worker_id, "TPU_WORKER_ID,CLOUD_TPU_TASK_ID",
     "WORKER_ID,TPU_WORKER_ID"},
    {&SliceHints::task_id, "CLOUD_TPU_TASK_ID,TPU_WORKER_ID", ""},
    {&SliceHints::workers, "TPU_WORKER_HOSTNAMES", ""},
    {&SliceHints::process_addresses, "TPU_PROCESS_ADDRESSES", ""},
    {&SliceHints::slice_id, "MEGASCALE_SLICE_ID", "MEGASCALE_SLICE_ID"},
    {&SliceHints::num_slices, "MEGASCALE_NUM_SLICES", "MEGASCALE_NUM_SLICES"},
    {&SliceHints::coordinator, "MEGASCALE_COORDINATOR_ADDRESS",
     "MEGASCALE_COORDINATOR_ADDRESS"},
    {&SliceHints::name, "", "NODE_ID"},
    {&SliceHints::project, "", "CONSUMER_PROJECT_ID"},
    {&SliceHints::zone, "", "ZONE"},
});

// As in YAML, a comment starts at a '#' that follows a blank, outside quotes.
std::string_view WithoutComment(std::string_view value) {
  const bool quoted = value.starts_with('\'') || value.starts_with('"');
  const size_t from = quoted ? value.find(value.front(), 1) : 0;
  return value.substr(
      0, std::min(value.find(" #", from), value.find("\t#", from)));
}

// Values may hold colons, so only the first separator counts.
std::pair<std::string, std::string_view> SplitTpuEnvLine(
    std::string_view line) {
  const size_t at = line.find_first_of(":=");
  if (at == std::string_view::npos) return {};
  return {Upper(Trim(line.substr(0, at))),
          Unquote(WithoutComment(Trim(line.substr(at + 1))))};
}

}  // namespace

std::string Hint::Quoted() const {
  return Format("{}=\"{}\"", source, Excerpt(value));
}

Hint HintFromVariables(System& system, const Strings& variables) {
  auto [variable, value] = system.FirstEnv(variables);
  return {std::move(value), std::move(variable)};
}

SliceHints HintsFromEnvironment(System& system) {
  SliceHints hints;
  for (const HintNames& names : kHintNames) {
    const auto variables = SplitList(names.variables);
    hints.*names.hint =
        HintFromVariables(system, Strings(variables.begin(), variables.end()));
  }
  // Kaggle's way of saying that there is no list.
  if (Lower(hints.process_addresses.value) == "local")
    hints.process_addresses = {};
  return hints;
}

SliceHints HintsFromTpuEnv(std::string_view text, std::string_view source) {
  std::map<std::string, std::string_view, std::less<>> values;
  for (const std::string_view line : SplitList(text, "\r\n"))
    values.insert(SplitTpuEnvLine(line));
  SliceHints hints;
  for (const HintNames& names : kHintNames) {
    for (const std::string_view key : SplitList(names.tpu_env_keys)) {
      const auto found = values.find(key);
      if (found == values.end() || hints.*names.hint) continue;
      hints.*names.hint = {std::string(found->second),
                           Format("{} {}", source, key)};
    }
  }
  // On a plain Compute Engine instance NODE_ID is a number, not a name.
  if (ParseInt(hints.name.value)) hints.name = {};
  return hints;
}

Filter TpuEnvFilter() {
  std::set<std::string_view> keys;
  for (const HintNames& names : kHintNames) {
    for (const std::string_view key : SplitList(names.tpu_env_keys))
      keys.insert(key);
  }
  return KeepLines([keys](std::string_view line) {
    return keys.contains(SplitTpuEnvLine(line).first);
  });
}

SliceHints HintsFromTpuEnvFile(System& system) {
  for (const char* path : {"/home/tpu-runtime/tpu-env", "/etc/tpu/tpu-env"}) {
    const std::string text = system.ReadText(path, TpuEnvFilter());
    if (!text.empty()) return HintsFromTpuEnv(text, path);
  }
  return {};
}

Hint DetectPlatform(System& system) {
  // Kaggle's images are built on Colab's, so it is asked first.
  const std::array<std::pair<const char*, Strings>, 3> signs = {
      {{"kaggle", {"KAGGLE_KERNEL_RUN_TYPE", "ISTPUVM"}},
       {"colab", {"COLAB_TPU_1VM", "COLAB_TPU_ADDR", "COLAB_RELEASE_TAG"}},
       {"gke", {"KUBE_GOOGLE_CLOUD_TPU_ENDPOINTS"}}}};
  for (const auto& [platform, variables] : signs) {
    if (const Hint sign = HintFromVariables(system, variables))
      return {platform, sign.source};
  }
  const std::string product = "/sys/class/dmi/id/product_name";
  const bool on_google = system.ReadText(product).starts_with("Google");
  // Kubernetes runs everywhere; with Google's hardware or TPUs it is GKE.
  if (!system.Env("KUBERNETES_SERVICE_HOST").empty() &&
      (on_google || !system.Env("TPU_ACCELERATOR_TYPE").empty())) {
    return {"gke", "KUBERNETES_SERVICE_HOST"};
  }
  return on_google ? Hint{"gce", product} : Hint{};
}

}  // namespace tpuresolve::inline v1
