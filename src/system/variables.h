// Every environment variable that is read, and the form that its value has.

#ifndef TPURESOLVE_SYSTEM_VARIABLES_H_
#define TPURESOLVE_SYSTEM_VARIABLES_H_

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "base/table.h"
#include "system/forms.h"

namespace tpuresolve::inline v1 {

struct VariableRow {
  std::string_view name;
  Form form;
};

inline constexpr auto kVariables = std::to_array<VariableRow>({
    {"ALLOW_MULTIPLE_LIBTPU_LOAD", Form::kFlags},
    {"ALT", Form::kFlags},
    {"CHIPS_PER_HOST_BOUNDS", Form::kNumbers},
    {"CLOUDSDK_API_ENDPOINT_OVERRIDES_COMPUTE", Form::kUrl},
    {"CLOUDSDK_API_ENDPOINT_OVERRIDES_TPU", Form::kUrl},
    {"CLOUDSDK_COMPUTE_ZONE", Form::kName},
    {"CLOUDSDK_CORE_PROJECT", Form::kName},
    {"CLOUD_TPU_TASK_ID", Form::kNumbers},
    {"COLAB_RELEASE_TAG", Form::kPresence},
    {"COLAB_TPU_1VM", Form::kPresence},
    {"COLAB_TPU_ADDR", Form::kAddresses},
    {"CONDA_PREFIX", Form::kPath},
    {"GCE_METADATA_HOST", Form::kUrl},
    {"GCE_METADATA_IP", Form::kUrl},
    {"GCE_METADATA_ROOT", Form::kUrl},
    {"GCLOUD_PROJECT", Form::kName},
    {"GOOGLE_CLOUD_PROJECT", Form::kName},
    {"GOOGLE_CLOUD_QUOTA_PROJECT", Form::kName},
    {"HOME", Form::kPath},
    {"HOST_BOUNDS", Form::kNumbers},
    {"ISTPUVM", Form::kPresence},
    {"JAX_BACKEND_TARGET", Form::kAddresses},
    {"JAX_NUM_PROCESSES", Form::kNumbers},
    {"JAX_PLATFORMS", Form::kBackends},
    {"JAX_PLATFORM_NAME", Form::kBackends},
    {"JAX_PROCESS_ID", Form::kNumbers},
    {"KAGGLE_KERNEL_RUN_TYPE", Form::kPresence},
    {"KUBERNETES_SERVICE_HOST", Form::kPresence},
    {"KUBE_GOOGLE_CLOUD_TPU_ENDPOINTS", Form::kAddresses},
    {"MEGASCALE_COORDINATOR_ADDRESS", Form::kAddresses},
    {"MEGASCALE_NUM_SLICES", Form::kNumbers},
    {"MEGASCALE_SLICE_ID", Form::kNumbers},
    {"ORBAX_PROMETHEUS_PORT", Form::kNumbers},
    {"PET_NPROC_PER_NODE", Form::kNumbers},
    {"PJRT_DEVICE", Form::kBackends},
    {"PYGRAIN_PROMETHEUS_PORT", Form::kNumbers},
    {"STORAGE_EMULATOR_HOST", Form::kUrl},
    {"TPU_ACCELERATOR_TYPE", Form::kType},
    {"TPU_API_DISCOVERY_URL", Form::kUrl},
    {"TPU_CHIPS_PER_HOST_BOUNDS", Form::kNumbers},
    {"TPU_CHIPS_PER_PROCESS_BOUNDS", Form::kNumbers},
    {"TPU_CONFIG", Form::kTpuConfig},
    {"TPU_HOST_BOUNDS", Form::kNumbers},
    {"TPU_LIBRARY_PATH", Form::kPath},
    {"TPU_LOAD_LIBRARY", Form::kFlags},
    {"TPU_LOG_DIR", Form::kPath},
    {"TPU_NAME", Form::kTarget},
    {"TPU_PROCESS_ADDRESSES", Form::kAddresses},
    {"TPU_PROCESS_ADDRESSES_PATH", Form::kPath},
    {"TPU_PROCESS_BOUNDS", Form::kNumbers},
    {"TPU_RUNTIME_METRICS_PORTS", Form::kNumbers},
    {"TPU_SKIP_MDS_QUERY", Form::kFlags},
    {"TPU_TOPOLOGY", Form::kNumbers},
    {"TPU_TOPOLOGY_ALT", Form::kFlags},
    {"TPU_TOPOLOGY_WRAP", Form::kFlags},
    {"TPU_VISIBLE_CHIPS", Form::kNumbers},
    {"TPU_VISIBLE_DEVICES", Form::kNumbers},
    {"TPU_VISIBLE_DEVICE_PATHS", Form::kNodePaths},
    {"TPU_WORKER_HOSTNAMES", Form::kAddresses},
    {"TPU_WORKER_ID", Form::kNumbers},
    {"VBAR_CONTROL_SERVICE_URL", Form::kUrl},
    {"VIRTUAL_ENV", Form::kPath},
    {"WRAP", Form::kFlags},
    {"XLA_FLAGS", Form::kFlagNames},
    {"XRT_TPU_CONFIG", Form::kAddresses},
});

// A variable of the table, checked at compile time. Captures hold these.
class Variable {
 public:
  consteval Variable(const char* name)
      : row_(RowNamed(kVariables, &VariableRow::name, name)) {}

  std::string name() const { return std::string(kVariables[row_].name); }
  Form form() const { return kVariables[row_].form; }
  bool operator==(const Variable&) const = default;

 private:
  size_t row_;
};

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_SYSTEM_VARIABLES_H_
