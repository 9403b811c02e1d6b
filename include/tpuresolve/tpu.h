// The answer: plain values that mirror the JSON report key for key. A fact that
// could not be established is std::nullopt, never zero.

#ifndef TPURESOLVE_TPU_H_
#define TPURESOLVE_TPU_H_

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tpuresolve::inline v1 {

enum class Architecture {
  kNone,
  kTpuVm,     // Chips attached to the machines that run the program.
  kTpuNode,   // Chips behind remote TensorFlow workers.
  kPathways,  // Chips behind a Pathways proxy, which one JAX client drives.
};

enum class Severity {
  kInfo,
  kWarning,
  kError,  // A new job would fail here.
};

// The spellings used in JSON: "tpu_vm", "warning".
std::string_view Name(Architecture architecture);
std::string_view Name(Severity severity);

struct Finding {
  std::string code;  // Stable, such as "tpu-busy".
  Severity severity = Severity::kInfo;
  std::string message;
  std::optional<std::string> fix;  // Always set above kInfo; never run by us.
  // The two parts of `fix`: a shell line, and advice in sentences.
  std::optional<std::string> command{};
  std::optional<std::string> note{};
  std::optional<std::string> subject{};  // The variable or package at fault.

  bool operator==(const Finding&) const = default;
};

bool HasError(const std::vector<Finding>& findings);

// A process that has a chip's device node open or holds libtpu's lock.
struct Holder {
  int pid = 0;  // 0 if it lives in another PID namespace.
  std::optional<std::string> name;
  std::optional<std::string> user;
  std::optional<int64_t> age_seconds;
  std::optional<std::string> container;  // The first 12 digits of its id.
  std::string relation;                  // "self", "parent" or "other".
  // "device": it has `nodes` open. "lock": it has libtpu's lock. "vfio": it has
  // some VFIO device open or mapped, and this chip is busy with no other
  // holder.
  std::string evidence;
  std::vector<std::string> nodes{};

  bool operator==(const Holder&) const = default;
};

struct Chip {
  std::string pci_address;
  std::string pci_device;  // Such as "0x006f".
  std::optional<std::string> driver;
  // Where its device nodes belong, whether or not they exist. Empty when no
  // driver provides any.
  std::vector<std::string> nodes;
  std::optional<int> numa_node;
  bool present = false;    // Its nodes exist.
  bool available = false;  // Present, and no variable hides it. May be busy.
  std::vector<Holder> holders;
  // Whether anyone has it open. Unset where that cannot be known, and where
  // holders were not looked at.
  std::optional<bool> busy{};
  // The nodes that this process would use: on 7x, perhaps one of the two.
  std::vector<std::string> available_nodes{};
  std::vector<int> cpus{};  // Those nearest to it; empty if not known.
};

// Devices are what frameworks count: cores on v2, v3 and 7x, else chips.
struct HostCounts {
  std::optional<int> chips;
  std::optional<int> cores;
  std::optional<int> devices;
};

struct SliceCounts {
  std::optional<int> hosts;
  std::optional<int> chips;
  std::optional<int> cores;
  std::optional<int> devices;
};

// For one process per host, or per container where the platform lists several.
// The rank is not JAX's process index, which the TPU runtime assigns.
struct Launch {
  std::optional<int> rank;
  std::optional<int> world_size;
  std::optional<std::string> coordinator_host;
  // Set for a job on several hosts that uses only a part of its slice: the
  // host of each of its processes, and its own shape.
  std::vector<std::string> hosts{};
  std::optional<std::string> topology{};
};

struct DeviceUsage {
  int64_t device_id = 0;  // Slice-wide, as the runtime reports it.
  std::optional<int64_t> hbm_used_bytes;
  std::optional<int64_t> hbm_total_bytes;
  std::optional<double> duty_cycle_percent;
  // The metrics port of its runtime. Jobs that share a host each number their
  // devices from 0, and this tells their rows apart.
  std::optional<int> port{};
  // Its device file, taking a runtime's ids to rise in the order of its chips.
  std::optional<std::string> node{};
  // Its chip's x, y and z in the slice. Known where Tpu::placement is.
  std::optional<std::array<int, 3>> coords{};
};

// Where a host lies in its slice, which need not follow from its worker id.
struct Placement {
  int host = 0;  // As Device::host and the pictures number them.
  std::vector<int> device_ids;
};

struct RemoteDevice {
  std::string name;  // As the client will see it.
  std::string type;  // "CPU", "TPU", "TPU_SYSTEM", ...
  int64_t memory_limit_bytes = 0;
};

struct RemoteWorker {
  std::string address;
  std::vector<RemoteDevice> devices;
  std::optional<std::string> error;  // Why it did not answer.
};

// A host of a TPU that was found by name, as Google's API lists it.
struct CloudWorker {
  // What gcloud's --worker takes. Unset for Compute Engine's instances, which
  // gcloud knows by name.
  std::optional<int> number;
  std::optional<std::string> instance;
  std::string internal_address;
  std::optional<std::string> external_address;
};

// A fault that the TPU API has seen.
struct Symptom {
  std::string type;                 // "OUT_OF_MEMORY", "MESH_BUILD_FAIL", ...
  std::optional<int> worker;        // Its number.
  std::optional<std::string> time;  // RFC 3339.
  std::optional<std::string> details;
};

// Hosts of a slice whose reports agree in everything that matters to a job.
struct HostGroup {
  std::vector<std::string> hosts;
  std::map<std::string, std::string> traits;
};

// One line about a compared host.
struct HostSummary {
  std::string host;  // Its label in the groups and findings.
  std::optional<std::string> hostname;
  int slice_id = 0;
  std::optional<int> worker_id;
  std::optional<Placement> placement;
  std::optional<double> duty_cycle_percent;  // The mean of its devices.
  std::optional<int64_t> hbm_used_bytes;     // Their sum.
  bool idle = false;                         // While the others work.
};

using ClusterSpec = std::map<std::string, std::vector<std::string>>;

struct Tpu {
  bool simulated = false;
  Architecture architecture = Architecture::kNone;
  bool local = false;                   // The chips are on this machine.
  std::optional<std::string> platform;  // "gce", "gke", "colab" or "kaggle".

  // As the cloud has them.
  std::optional<std::string> name;
  std::optional<std::string> project;
  std::optional<std::string> zone;
  std::optional<std::string> state;
  std::optional<std::string> health;

  std::optional<std::string> generation;        // "v5e"
  std::optional<std::string> accelerator_type;  // "v5litepod-16"
  std::optional<std::string> topology;          // In chips: "4x4", "4x4x8".
  std::optional<std::array<bool, 3>> wrap;
  HostCounts host;
  SliceCounts slice;
  // The devices that this process would get on one host.
  std::optional<int> num_accelerators;

  std::optional<int> worker_id;
  std::vector<std::string> workers;  // The slice's hosts, without ports.
  // The host of each process, where a host runs several. Otherwise empty.
  std::vector<std::string> process_hosts;
  int slice_id = 0;
  int num_slices = 1;
  Launch launch;

  // As TensorFlow needs them; both empty for local chips. `master` is unset
  // while a node is not ready.
  std::optional<std::string> master;
  ClusterSpec cluster_spec;
  std::vector<std::string> logical_devices;
  // Where to run TensorFlow's GCS credentials op.
  std::vector<std::string> gcs_devices;
  std::vector<RemoteWorker> remote_workers;

  std::vector<Chip> chips;         // In PCI order.
  std::vector<DeviceUsage> usage;  // Filled by Inspect() and Doctor().
  // Versions of the Python packages that drive a TPU. Filled by Doctor().
  std::map<std::string, std::string> packages;
  std::vector<HostGroup> host_groups;  // Filled by SurveyOverSsh().

  // For each fact, the variable, metadata key or file that gave it.
  std::map<std::string, std::string> sources;
  std::vector<Finding> findings;

  // The variable that gives this process only some of the chips.
  std::optional<std::string> narrowed_by{};
  // What was looked at, such as "holders" or "packages". Of anything else, the
  // lack of a finding says nothing.
  std::vector<std::string> checked{};
  std::optional<bool> passed{};   // Doctor()'s verdict.
  std::optional<bool> twisted{};  // Whether the slice is a twisted torus.

  // Of a TPU found by name: "node", "queued_resource", "instance" or
  // "instance_group", and the shell line that logs in to it.
  std::optional<std::string> kind{};
  std::optional<std::string> ssh_command{};

  // When and on which machine the usage was read. The time is RFC 3339, in UTC;
  // a capture or a simulation has none.
  std::optional<std::string> timestamp{};
  std::optional<std::string> hostname{};
  // From the device ids of a job that is running on the whole slice.
  std::optional<Placement> placement{};
  std::vector<HostSummary> host_summaries{};  // Filled by SurveyOverSsh().

  // Of a TPU found by name.
  std::optional<bool> spot{};  // Spot or preemptible: Google may take it back.
  std::optional<std::string> runtime_version{};  // Its software image.
  std::vector<CloudWorker> cloud_workers{};
  std::vector<Symptom> symptoms{};
};

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_TPU_H_
