#include "launch/torch.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "base/status.h"
#include "launch/chip_subset.h"
#include "launch/slice_variables.h"

namespace tpuresolve::inline v1 {

namespace {

constexpr int kFirstSliceBuilderPort = 8070;
constexpr int kTorchrunPort = 29500;

// The job within its own slice.
struct TorchLayout {
  Extent shape{};    // In chips.
  int per_chip = 1;  // Processes.
  Strings hosts;     // One for each torchrun.
  int position = 0;  // Of this one.
};

absl::StatusOr<TorchLayout> LayoutOf(const Job& job,
                                     const LaunchSettings& settings) {
  const Host& host = job.host;
  const int count = static_cast<int>(job.devices.size());
  if (host.generation == nullptr || count == 0)
    return Error(Code::kFailedPrecondition,
                 "No chip of a known generation is usable on this machine; see "
                 "`tpu-info doctor`.");
  TorchLayout layout{.per_chip =
                         std::min(host.generation->pci_functions, count)};
  const int chips = count / layout.per_chip;
  std::optional<Extent> shape = host.job_shape;
  if (settings.num_processes == 1) {
    layout.hosts = {"localhost"};
    // An eight-chip host may be 2x4 or 4x2.
    shape = host.slice && host.slice->ChipsPerHost() == chips
                ? host.slice->host_shape
                : GridOfChips(chips, host.generation);
  } else {
    layout.hosts = host.JobHosts();
    if (!shape && host.slice) shape = host.slice->shape;
    if (!shape) shape = host.stated_shape;
  }
  if (!shape || layout.hosts.empty())
    return Error(Code::kFailedPrecondition,
                 "PyTorch needs the job's shape and hosts, and they are not "
                 "known here; see `tpu-info doctor`.");
  if (std::ssize(layout.hosts) * count !=
      int64_t{Volume(*shape)} * layout.per_chip) {
    return Error(
        Code::kFailedPrecondition,
        "PyTorch needs a process for each device of the {} chips, but {} with "
        "{} each do not add up to that; see `tpu-info doctor`.",
        ShapeText(*host.generation, *shape),
        Count(std::ssize(layout.hosts), "host"), Count(count, "device"));
  }
  layout.shape = *shape;
  layout.position = settings.process_id % static_cast<int>(layout.hosts.size());
  return layout;
}

bool StartsAtZero(const std::vector<int>& devices) {
  return devices.back() + 1 == std::ssize(devices);
}

void Unset(const std::string& name, LaunchSettings& settings) {
  settings.env.erase(name);
  if (std::ranges::count(settings.unset, name) == 0)
    settings.unset.push_back(name);
}

// torchrun reads the PET_ names as its flags.
void AddRendezvous(const Address& coordinator, LaunchSettings& settings) {
  auto& env = settings.env;
  settings.coordinator_address = ToString(coordinator);
  env["PET_MASTER_ADDR"] = coordinator.host;
  env["MASTER_PORT"] = env["PET_MASTER_PORT"] =
      std::to_string(coordinator.port);
  env["PET_NODE_RANK"] = std::to_string(settings.process_id);
  env["PET_NNODES"] = std::to_string(settings.num_processes);
}

void AddProcessPerDevice(const Job& job, LaunchSettings& settings) {
  settings.env["PET_NPROC_PER_NODE"] = std::to_string(job.devices.size());
  settings.env[kDevicesVariable] = NumberList(job.devices);
  if (job.devices.size() == 1) return;
  // It would give every process the same devices.
  if (job.host.local.narrowed_by.IsFrom("TPU_VISIBLE_DEVICE_PATHS"))
    Unset("TPU_VISIBLE_DEVICE_PATHS", settings);
  if (StartsAtZero(job.devices)) return;
  settings.findings.push_back(AsWarning(MakeFinding(
      "env-inconsistent",
      Format("This job is meant for libtpu's devices {}, but PyTorch gives its "
             "processes the devices 0 to {}, whatever the variables say.",
             NumberList(job.devices), job.devices.size() - 1),
      {"torchrun --no-python tpu-info run -- python train.py",
       "Started like that, each process gets its own one of them."},
      kDevicesVariable)));
}

// The hosts cannot confer, so the id follows from what they all know.
std::string SessionId(const Address& coordinator) {
  uint32_t hash = 0;
  for (const char letter : ToString(coordinator))
    hash = hash * 31 + static_cast<unsigned char>(letter);
  return std::to_string(hash);
}

// torch_xla multiplies the two HOST bounds into its grid of processes.
void DescribeForXla(const Job& job, const TorchLayout& layout,
                    LaunchSettings& settings) {
  const Host& host = job.host;
  auto& env = settings.env;
  const bool alone = layout.hosts.size() == 1;
  const Slice own{host.generation, layout.shape,
                  alone || !host.slice ? layout.shape : host.slice->host_shape};
  env["TPU_CHIPS_PER_HOST_BOUNDS"] = BoundsText(own.host_shape);
  env["TPU_HOST_BOUNDS"] = BoundsText(own.HostBounds());
  env["TPU_WORKER_HOSTNAMES"] = Join(layout.hosts, ",");
  env["TPU_WORKER_ID"] = std::to_string(layout.position);
  if (host.slice && host.slice->shape == own.shape) return;

  // Otherwise it would read the whole slice from the metadata server.
  if (host.slice && host.slice->Hosts() > 1)
    DescribeAsSlice(*host.generation,
                    alone ? host.slice->host_shape : own.shape, settings);
  AddInPlaceOfTpuEnv(host, settings);
  if (own.ChipsPerHost() >= host.local.Present()) return;
  env["TPU_VISIBLE_DEVICES"] = NumberList(job.devices);
  // This is how torch_xla.launch counts processes. It cannot read 7x's form.
  if (layout.per_chip == 1) env["TPU_PROCESS_BOUNDS"] = BoundsText(own.shape);
}

}  // namespace

absl::Status AddTorchTpu(const Job& job, LaunchSettings& settings) {
  ASSIGN_OR_RETURN(const TorchLayout layout, LayoutOf(job, settings));
  const Generation& generation = *job.host.generation;
  if (generation.devices_per_chip > generation.pci_functions)
    return Error(Code::kFailedPrecondition,
                 "TorchTPU does not know {} chips. Use PyTorch/XLA, and --for "
                 "torch-xla.",
                 generation.name);
  // Ports count up on each host, and jobs that share one get different ones.
  std::map<std::string, int> ports_taken;
  Strings addresses;
  for (const std::string& name : layout.hosts) {
    if (Contains(name, ":"))
      return Error(Code::kFailedPrecondition,
                   "TorchTPU cannot read the IPv6 address {}. Put the hosts' "
                   "names in TPU_WORKER_HOSTNAMES.",
                   name);
    for (const int device : job.devices) {
      const int offset =
          layout.hosts.size() == 1 ? device : ports_taken[name]++;
      addresses.push_back(
          ToString(Address{name, kFirstSliceBuilderPort + offset}));
    }
  }
  auto& env = settings.env;
  env["TORCH_TPU_SLICEBUILDER_ADDRESSES"] = Join(addresses, ",");
  env["TORCH_TPU_TOPOLOGY"] =
      BoundsText(layout.shape) +
      (generation.pci_functions > 1 ? Format(",{}", layout.per_chip) : "");
  env["TORCH_TPU_DEVICES_PER_HOST"] = std::to_string(job.devices.size());
  env["TORCH_TPU_XPROF_SESSION_ID"] = SessionId(job.coordinator);
  // With these, its own helper need not start the runtime to find its rank.
  env["NNODES"] = std::to_string(settings.num_processes);
  env["NODE_RANK"] = std::to_string(settings.process_id);
  env["MASTER_ADDR"] = job.coordinator.host;
  // A lone device is honoured in this variable only.
  if (job.devices.size() == 1)
    env["TPU_VISIBLE_DEVICES"] = NumberList(job.devices);
  // Kaggle's "local" is no list.
  if (!job.confined && !job.host.variables.process_addresses)
    Unset("TPU_PROCESS_ADDRESSES", settings);
  AddRendezvous(job.coordinator, settings);
  AddProcessPerDevice(job, settings);
  return absl::OkStatus();
}

absl::Status AddTorchXla(const Job& job, LaunchSettings& settings) {
  ASSIGN_OR_RETURN(const TorchLayout layout, LayoutOf(job, settings));
  if (layout.hosts.size() > 1 &&
      (!job.host.slice || !job.host.process_hosts.empty())) {
    return Error(Code::kFailedPrecondition,
                 "torch_xla needs a slice of a known type, with all of a "
                 "host's chips in one container.");
  }
  Address coordinator = job.coordinator;
  if (job.devices.size() > 1 &&
      std::ranges::count(job.devices, coordinator.port - kFirstProcessPort) >
          0) {
    if (job.port_is_given)
      return Invalid(
          "torch_xla gives the port {} to one of its processes. Choose "
          "another, such as {}.",
          coordinator.port, kTorchrunPort);
    coordinator.port = kTorchrunPort;
  }
  settings.env["PJRT_DEVICE"] = "TPU";
  // torch_xla gives each process its own of these, but only where none is set.
  if (job.devices.size() > 1) {
    for (const char* name :
         {"CLOUD_TPU_TASK_ID", "TPU_CHIPS_PER_PROCESS_BOUNDS",
          "TPU_PROCESS_ADDRESSES", "TPU_PROCESS_ADDRESSES_PATH",
          "TPU_PROCESS_BOUNDS", "TPU_PROCESS_PORT", "TPU_VISIBLE_CHIPS",
          "TPU_VISIBLE_DEVICES"})
      Unset(name, settings);
    DescribeForXla(job, layout, settings);
    std::erase_if(settings.unset, [&](const std::string& name) {
      return settings.env.contains(name);
    });
  } else {
    // Or it would take the first chip.
    settings.env["TPU_VISIBLE_CHIPS"] = NumberList(job.devices);
  }
  AddRendezvous(coordinator, settings);
  AddProcessPerDevice(job, settings);
  return absl::OkStatus();
}

absl::Status AddInstalledTorch(const Job& job, LaunchSettings& settings) {
  // init_process_group reads these where no torchrun replaces them.
  auto& env = settings.env;
  env["PJRT_DEVICE"] = "TPU";
  env["MASTER_ADDR"] = job.coordinator.host;
  env["RANK"] = std::to_string(settings.process_id);
  env["WORLD_SIZE"] = std::to_string(settings.num_processes);
  AddRendezvous(job.coordinator, settings);

  const auto& python = job.host.python;
  if (!python || !(python->Has("torch-tpu") || python->Has("torch-xla"))) {
    settings.findings.push_back(
        MakeFinding("packages-unknown",
                    "Neither torch-tpu nor torch-xla was found, so torchrun "
                    "starts one process on each host. For one on each device, "
                    "use --for torch-tpu or --for torch-xla."));
    return absl::OkStatus();
  }
  LaunchSettings per_device = settings;
  const absl::Status status =
      (python->Has("torch-tpu") ? AddTorchTpu : AddTorchXla)(job, per_device);
  if (status.ok()) {
    settings = std::move(per_device);
  } else {
    settings.findings.push_back(
        AsWarning(MakeFinding("env-inconsistent",
                              "With these settings torchrun starts one process "
                              "on each host, not one on each device.",
                              Advice(Message(status)))));
  }
  return absl::OkStatus();
}

LaunchSettings SettingsOfRank(const std::vector<int>& devices,
                              size_t local_rank) {
  LaunchSettings settings;
  if (StartsAtZero(devices)) return settings;
  // TorchTPU replaces the ports with its own.
  Strings addresses;
  addresses.reserve(devices.size());
  for (const int device : devices)
    addresses.push_back(Format("localhost:{}", kFirstProcessPort + device));
  const int own = devices[local_rank];
  settings.env = {
      {"TPU_VISIBLE_CHIPS", std::to_string(own)},
      {"TPU_VISIBLE_DEVICES", std::to_string(own)},
      {"TPU_PROCESS_ADDRESSES", Join(addresses, ",")},
      {"TPU_PROCESS_PORT", std::to_string(kFirstProcessPort + own)}};
  return settings;
}

}  // namespace tpuresolve::inline v1
