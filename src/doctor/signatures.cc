// docs/troubleshooting.md lists these texts, and a test holds it to this table.
#include "doctor/signatures.h"

#include <optional>
#include <vector>

namespace tpuresolve::inline v1 {
namespace {

// A log may come from another machine, so having no chips proves nothing here.
std::optional<bool> LacksChips(const Host& host) {
  if (host.IsLocal()) return false;
  if (host.architecture == Architecture::kTpuNode ||
      HasFinding(host.findings, "tpu-expected"))
    return true;
  return std::nullopt;
}

std::optional<bool> HasChips(const Host& host) {
  const std::optional<bool> lacks = LacksChips(host);
  return lacks ? std::optional(!*lacks) : std::nullopt;
}

std::optional<bool> IsNodeClient(const Host& host) {
  if (host.architecture == Architecture::kNone) return std::nullopt;
  return host.architecture == Architecture::kTpuNode;
}

// Whether the others were started cannot be seen from one host.
std::optional<bool> MayLackPeers(const Host& host) {
  if (host.IsLocal() && host.job.IsAlone()) return false;
  return std::nullopt;
}

std::optional<bool> UsesSomeChips(const Host& host) {
  if (!host.IsLocal()) return std::nullopt;
  return host.local.Available() < host.local.Total() || host.job.has_own_hosts
             ? std::optional(true)
             : std::nullopt;
}

std::optional<bool> IsHeldByCaller(const Host& host) {
  if (!host.occupancy) return std::nullopt;
  for (const auto& [pid, process] : host.occupancy->processes) {
    if (process.relation != Relation::kOther) return true;
  }
  return std::nullopt;
}

}  // namespace

// clang-format off
std::vector<Signature> Signatures() {
  using enum MatchKind;
  const KnownCause no_chips = {"The machine has no TPU chips.", "Run on a TPU VM; in a notebook, choose a TPU runtime.", LacksChips};
  const KnownCause no_driver = {"The VM has the wrong OS image, so no driver is bound.", "Recreate it with the image for its TPU generation.", {"driver-unbound"}};
  const KnownCause no_nodes = {"The container was not given the device files.", "Start it with the --device flags that `tpu-info doctor` prints.", {"device-nodes-missing"}};
  const KnownCause no_libtpu = {"libtpu is not installed.", "Install the framework with its TPU extra, as in jax[tpu].", {"libtpu-missing"}};
  const KnownCause wrong_libtpu = {"libtpu is not the version that the framework or the chips need.", "Install the one that the framework asks for.", {"libtpu-mismatch"}};
  const KnownCause other_libtpu = {"TPU_LIBRARY_PATH names another libtpu, or none.", "Unset it.", {"libtpu-overridden"}};
  const KnownCause two_libtpus = {"libtpu-nightly has overwritten libtpu.", "Uninstall both, and install one.", {"libtpu-duplicate"}};
  const KnownCause busy = {"Another process has the chips: a job, a killed job's children, or a notebook kernel.", "Wait with `tpu-info wait --until free`, or end that process.", {"tpu-busy"}};
  const KnownCause released_late = {"A job had just ended, and the chips take up to 30 s to be released.", "Start with `tpu-info wait --until free && ...`."};
  const KnownCause old_lock = {"Another user left a lock file that cannot be opened.", "Delete it while no job runs.", {"lock-inaccessible"}};
  const KnownCause tensorflow_took_it = {"TensorFlow's TPU build shares the process with another framework.", "Install tensorflow-cpu in its place.", {"framework-conflict"}};
  const KnownCause node_client = {"The TPU is a TPU Node, which today's JAX and PyTorch cannot use.", "Use a TPU VM.", IsNodeClient};
  const KnownCause no_tpu_env = {"The VM's metadata has no tpu-env.", "Describe the host in variables: eval \"$(tpu-info env)\".", {"tpu-env-missing"}};
  const KnownCause bad_hosts = {"TPU_WORKER_HOSTNAMES holds something other than host names.", "Unset or correct it.", {"env-invalid", "TPU_WORKER_HOSTNAMES"}};
  const KnownCause kaggle_list = {"TPU_PROCESS_ADDRESSES is the word \"local\", as on Kaggle.", "Unset it before launching several processes.", {"env-invalid", "TPU_PROCESS_ADDRESSES"}};
  const KnownCause lonely = {"The job was not started on every host of the slice.", "Start it everywhere, or run one host alone with `tpu-info env --this-host`.", MayLackPeers};
  const KnownCause peer_died = {"A process on another host failed first.", "Find it with `tpu-info doctor --slice --ssh`, and read its log.", MayLackPeers};
  const KnownCause faulty = {"A host, a chip or a link is faulty.", "Try again; if it stays with one host, replace that host."};
  const KnownCause mismatched = {"Two framework packages are of different releases.", "Install matching versions.", {"framework-mismatch"}};
  const KnownCause disabled = {"A variable keeps the framework off the TPU.", "Unset it.", {"tpu-disabled"}};
  const KnownCause taken_away = {"The VM is being preempted.", "Recreate the TPU, and resume from a checkpoint.", {"preempted"}};
  const KnownCause old_code = {"The code was written for a TPU Node, and this is a TPU VM.", "Call tpuresolve.patch_tensorflow() first, or use tpuresolve.TPUClusterResolver().", HasChips};
  return {
    {"Failed to get global TPU topology", kFailure, {no_driver, no_nodes}},
    {"No jellyfish device found", kFailure, {no_chips, no_nodes, {"TPU_VISIBLE_DEVICE_PATHS has a form that libtpu does not take.", "Correct or unset it.", {"env-invalid", "TPU_VISIBLE_DEVICE_PATHS"}}}},
    {"No ba16c7433 device found|No hardware is found. Using default TPU version|No TPU Platform available|No TPU devices found", kFailure, {no_chips, no_driver, no_nodes, wrong_libtpu, two_libtpus}},
    {"Insufficient devices for 2D mesh: found 1", kFailure, {no_chips, bad_hosts, disabled}},
    {"No GPU/TPU found, falling back to CPU|A Google TPU may be present on this machine", kFailure, {no_libtpu, no_driver, busy, no_chips}},
    {"Failed to connect to [::]:8353", kFailure, {{"The control service cannot be reached: the container has its own network, VBAR_CONTROL_SERVICE_URL was dropped, tpu-runtime.service is stopped, or the image has none.", "Use --network=host, pass the variable on, start the service, or use a TPU image.", {"control-service-unreachable"}}}},
    {"Couldn't mmap: Resource temporarily unavailable", kFailure, {{"The limit on locked memory is too low.", "Raise it, as with --ulimit memlock=-1.", {"memlock-low"}}}},

    {"Device or resource busy|Couldn't open iommu group|The TPU is already in use by process with pid", kFailure, {busy, released_late}},
    {"Operation not permitted; Couldn't open device: /dev/accel", kFailure, {busy, {"This user may not open the device files.", "Change their mode as `tpu-info doctor` says.", {"device-permission"}}}},
    {"Internal error when accessing libtpu multi-process lockfile|already in use or the lock file is stale|libtpu.so already in use by another process", kFailure, {busy, old_lock}},
    {"ioctl failed", kFailure, {tensorflow_took_it, busy}},
    {"Runtime is already initialized", kFailure, {{"The parent process used the TPU before it started its workers.", "Ask for no device before the launch; in a notebook, restart the kernel.", IsHeldByCaller}}},
    {"TPU_LOAD_LIBRARY=0, not loading libtpu", kFailure, {{"TPU_LOAD_LIBRARY=0 is set.", "Unset it for the framework that is to get the chips.", {"tpu-disabled", "TPU_LOAD_LIBRARY"}}}},

    {"index_on_host() == i|Failed to find any 2x2 corner", kFailure, {{"The visible chips are no block: they lie on two PCI buses, or are interleaved.", "Take the settings from `tpu-info env --chips`, or use the whole host.", {"env-inconsistent", "TPU_VISIBLE_CHIPS"}}, faulty}},
    {"Mesh build was incomplete", kFailure, {{"The job's chips or hosts are not physical neighbours.", "Choose adjacent ones, and number the tasks in physical order.", UsesSomeChips}}},
    {"worker addresses, got 1", kFailure, {kaggle_list, wrong_libtpu}},
    {"Could not find SliceBuilder port", kNotice, {kaggle_list}},
    {"unexpected worker hostname", kFailure, {bad_hosts}},
    {"Failed to convert value for key 'CHIPS_PER_HOST_BOUNDS' in 'tpu-env'", kFailure, {no_tpu_env}},
    {"Failed to fetch URL|cloud_tpu_init failed: KeyError", kFailure, {no_tpu_env, node_client, {"libtpu was loaded on a machine with no chips.", "Set TPU_SKIP_MDS_QUERY=1 there.", LacksChips}}},
    {"KeyError: 'TYPE'", kFailure, {{"With TPU_SKIP_MDS_QUERY set, torch_xla has no TYPE key for a library that expects one.", "Upgrade that library, such as Lightning."}}},
    {"Unknown flag in XLA_FLAGS|Unknown flags in XLA_FLAGS", kFailure, {{"A TPU flag is in XLA_FLAGS.", "Move it to LIBTPU_INIT_ARGS.", {"env-invalid", "XLA_FLAGS"}}}},
    {"Unknown command line flag 'xla_", kFailure, {{"LIBTPU_INIT_ARGS has a flag that this libtpu lacks.", "Remove the flag."}, wrong_libtpu}},
    {"Missing XLA configuration", kFailure, {{"An old torch_xla has neither XRT_TPU_CONFIG nor PJRT_DEVICE.", "Set PJRT_DEVICE=TPU, with torch_xla 2.0 or later."}}},
    {"Backend 'proxy' is not in the list of known backends", kFailure, {{"JAX_PLATFORMS=proxy is set, and Pathways' backend is not registered.", "Install pathwaysutils, and call pathwaysutils.initialize() first."}}},

    {"Pallas TPU requires a libtpu version that's at most a month old|Unexpected PJRT_Plugin_Attributes_Args size|Unexpected PJRT_Client_Create_Args size|Failed to deserialize the Mosaic module|module 'libtpu' has no attribute 'get_library_path'", kFailure, {wrong_libtpu, other_libtpu, two_libtpus}},
    {"not available in this library", kFailure, {wrong_libtpu, tensorflow_took_it}},
    {"Failed to open libtpu.so", kNotice, {no_libtpu, {"The machine has no chips, so this does no harm.", "Ignore it.", LacksChips}}},
    {"TPU_LIBRARY_PATH is set to a non-existent path", kNotice, {other_libtpu}},
    {"is newer than and incompatible with jax version", kFailure, {mismatched}},
    {"_XLAC.cpython", kAftermath, {{"If the line says \"undefined symbol\": torch and torch_xla are of different releases.", "Install the same release of both.", {"framework-mismatch", "torch"}}}},
    {"ImportError: libpython3", kFailure, {{"torch_xla needs the shared libpython, which a conda environment hides.", "Add the environment's lib folder to LD_LIBRARY_PATH."}}},
    {"No OpKernel was registered to support Op 'ConfigureDistributedTPU'", kFailure, {{"This TensorFlow was built without TPU support.", "Install tensorflow-tpu.", {"libtpu-missing", "tensorflow"}}, {"Only tensorflow-cpu is installed.", "Install tensorflow-tpu.", {"framework-cpu-only"}}}},
    {"already registered", kNotice, {{"Two copies of a runtime library are in one process.", "Use one copy, or two processes.", {"duplicate-runtime"}}}},

    {"Please provide a TPU Name to connect to|KeyError: 'worker'|device:CPU:0 unknown device", kFailure, {old_code, no_chips}},
    {"Failed to open the gRPC driver", kFailure, {node_client}},
    {"TPU cores on each host is not same", kFailure, {{"The workers have different numbers of devices.", "Compare them with `tpu-info doctor --slice --ssh`.", {"worker-differs"}}}},
    {"is not yet ready; state|This TPU is going through a maintenance event", kFailure, {{"The TPU is starting, stopped, under maintenance or being reclaimed.", "Wait with `tpu-info wait --until ready --tpu NAME`, or recreate it.", {"node-not-ready"}}}},
    {"does not have storage.objects.create access", kFailure, {{"A TPU Node writes as its own service account.", "Grant that account access; `tpu-info gcs gs://BUCKET` names it.", IsNodeClient}, {"The account may not write to the bucket.", "See `tpu-info gcs gs://BUCKET`."}}},

    {"Failed to establish SliceBuilder grpc channel", kFailure, {lonely, wrong_libtpu, faulty}},
    {"TPU backend initialization is taking more than", kFailure, {lonely, peer_died}},
    {"CoordinationService/RegisterTask", kFailure, {{"A firewall blocks the coordinator's port, which JAX 0.8.1 moved from 8476 to 8482.", "Check with `tpu-info doctor --slice`, and open the port.", MayLackPeers}, lonely}},
    {"tried to connect with a different incarnation", kFailure, {{"Two processes have the same rank.", "Take the rank from `tpu-info env`.", {"env-inconsistent", "JAX_PROCESS_ID"}}, {"A process was restarted while the others ran on.", "Restart the whole job."}}},
    {"Barrier timed out", kFailure, {lonely, {"More processes are declared than the job has.", "Take the count from `tpu-info env`.", {"env-inconsistent", "JAX_NUM_PROCESSES"}}, {"Some processes were late.", "Raise the timeout."}}},
    {"MegaScale Topology Discovery in progress. Missing hosts", kNotice, {{"Some slices have not started, or MEGASCALE_NUM_SLICES is too high.", "If this goes on, start them or correct the variable."}}},
    {"CoordinationService/PollForError|SLICE_FAILURE_WORKER_UNAVAILABLE", kAftermath, {peer_died, taken_away}},
    {"SLICE_FAILURE_SW_INJECT_ERROR|program continuator has halted unexpectedly", kAftermath, {{"The runtime stopped after an earlier failure, here or on another host.", "Read the first error in each host's log; `tpu-info explain` reads libtpu's own."}}},
    {"SLICE_FAILURE_CHIP_DRIVER_ERROR", kFailure, {faulty}},
    {"shows up in the launch group with a different launch id", kFailure, {{"The hosts run different programs, or the same ones in another order.", "Give each the same batches and flags; `tpu-info doctor --slice --ssh` compares their packages."}}},
    {"Core halted unexpectedly", kFailure, {faulty, {"A kernel went out of bounds, or the compiler has a fault.", "The words after \"observed errors are\" tell which."}}},

    {"Error allocating device buffer|RuntimeProgramAllocationFailure|Error loading program", kFailure, {{"The chips' memory is full or fragmented.", "Use a smaller batch, shard more, or free arrays. `tpu-info types` shows larger slices."}}},
    {"Ran out of memory in memory space vmem", kFailure, {{"A kernel's blocks exceed the chip's vector memory.", "Use smaller blocks."}}},

    {"Could not open the log file", kNotice, {{"The log folder is another user's.", "Set TPU_LOG_DIR.", {"log-dir-unwritable"}}}},
    {"Transparent hugepages are not enabled", kNotice, {{"Huge pages are off, which only slows the start.", "Turn them on where you can.", {"hugepages-off"}}}},
    {"Libtpu metrics unavailable", kNotice, {{"No job is running, or on Kaggle the metrics service never starts.", "`tpu-info` shows whether a job has the chips."}}},
  };
}
// clang-format on

}  // namespace tpuresolve::inline v1
