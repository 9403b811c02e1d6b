#include "launch/torch.h"

#include <set>

#include "launch/plan.h"
#include "unit/support.h"
#include "vm_arch/cpu_list.h"

namespace tpuresolve::inline v1 {

namespace {

LaunchSettings SettingsFor(const Capture& host, const LaunchOptions& options) {
  ReplaySystem system(host);
  return Must(PlanJob(
      Must(ResolveHost({system, {.token_cache = NewTokenCache()}})), options));
}

Capture Under(Capture host, const LaunchSettings& settings) {
  for (const std::string& name : settings.unset) host.env.erase(name);
  for (const auto& [name, value] : settings.env) host.env[name] = value;
  return host;
}

Capture KaggleHost() {
  return ContainerOf("v5e-8", {{"ISTPUVM", "1"},
                               {"KAGGLE_KERNEL_RUN_TYPE", "Interactive"},
                               {"TPU_ACCELERATOR_TYPE", "v5litepod-8"},
                               {"TPU_CHIPS_PER_HOST_BOUNDS", "2,4,1"},
                               {"TPU_HOST_BOUNDS", "1,1,1"},
                               {"TPU_PROCESS_ADDRESSES", "local"},
                               {"TPU_WORKER_HOSTNAMES", "localhost"},
                               {"TPU_WORKER_ID", "0"}});
}

Capture TwoHostsOfFour() {
  return HostOf("v6e-16",
                {{"TPU_PROCESS_BOUNDS", "1,2,1"},
                 {"TPU_CHIPS_PER_PROCESS_BOUNDS", "2,2,1"},
                 {"TPU_PROCESS_ADDRESSES", "198.18.0.3:8476,198.18.0.1:8476"},
                 {"CLOUD_TPU_TASK_ID", "1"}});
}

TEST_CASE("TorchTPU gets the job's shape, and an address for each device") {
  const auto [type, chips, topology, here, in_all] = GENERATE(
      table<std::string, std::vector<int>, std::string, std::string, size_t>(
          {{"v6e-16", {}, "4,4,1", "4", 16},
           {"v5e-8", {}, "2,4,1", "8", 8},
           {"v5p-32", {}, "2,2,4", "4", 16},
           {"tpu7x-32", {}, "2,2,4,2", "8", 32},
           {"tpu7x-32", {0}, "1,1,1,2", "2", 2},
           {"v6e-16", {0, 1}, "1,2,1", "2", 2},
           {"v6e-8", {5}, "1,1,1", "1", 1}}));
  const Variables env =
      SettingsFor(HostOf(type), {Engine::kTorchTpu, chips}).env;
  CHECK(env.at("TORCH_TPU_TOPOLOGY") == topology);
  CHECK(env.at("PET_NPROC_PER_NODE") == here);
  CHECK(env.at("TORCH_TPU_DEVICES_PER_HOST") == here);
  const auto addresses = SplitList(env.at("TORCH_TPU_SLICEBUILDER_ADDRESSES"));
  CHECK(addresses.size() == in_all);
  CHECK(std::set(addresses.begin(), addresses.end()).size() == in_all);
}

TEST_CASE("All hosts of a TorchTPU job agree, but for their own rank") {
  const auto of_worker = [](const char* id) {
    return SettingsFor(HostOf("v4-16", {{"TPU_WORKER_HOSTNAMES", "b,a"},
                                        {"TPU_WORKER_ID", id}}),
                       {Engine::kTorchTpu})
        .env;
  };
  Variables first = of_worker("0");
  CHECK(first.at("TORCH_TPU_SLICEBUILDER_ADDRESSES") ==
        "b:8070,b:8071,b:8072,b:8073,a:8070,a:8071,a:8072,a:8073");
  for (const char* name : {"NODE_RANK", "PET_NODE_RANK", "TPURESOLVE_RANK"})
    first.at(name) = "1";
  CHECK(first == of_worker("1"));
}

TEST_CASE("PyTorch on some hosts of a slice is told of those alone") {
  const Variables tpu = SettingsFor(TwoHostsOfFour(), {Engine::kTorchTpu}).env;
  CHECK(tpu.at("TORCH_TPU_TOPOLOGY") == "2,4,1");
  CHECK(tpu.at("TORCH_TPU_SLICEBUILDER_ADDRESSES")
            .starts_with("198.18.0.3:8070,"));
  const Variables xla =
      Under(TwoHostsOfFour(),
            SettingsFor(TwoHostsOfFour(), {Engine::kTorchXla}))
          .env;
  CHECK(Strings{xla.at("TPU_HOST_BOUNDS"), xla.at("TPU_WORKER_HOSTNAMES"),
                xla.at("TPU_WORKER_ID"), xla.at("TPU_ACCELERATOR_TYPE"),
                xla.at("TPU_SKIP_MDS_QUERY")} ==
        Strings{"1,2,1", "198.18.0.3,198.18.0.1", "1", "v6e-8", "true"});
}

TEST_CASE("torch_xla finds unset what it sets for each process") {
  const Capture host = GENERATE(KaggleHost(), TwoHostsOfFour(), HostOf("v3-32"),
                                HostOf("tpu7x-16"));
  const bool this_host = GENERATE(false, true);
  const Variables env =
      Under(host, SettingsFor(host, {.engine = Engine::kTorchXla,
                                     .this_host = this_host}))
          .env;
  for (const char* name :
       {"CLOUD_TPU_TASK_ID", "TPU_PROCESS_ADDRESSES", "TPU_PROCESS_BOUNDS",
        "TPU_PROCESS_PORT", "TPU_VISIBLE_CHIPS", "TPU_CHIPS_PER_PROCESS_BOUNDS",
        "MASTER_ADDR"})
    CHECK_FALSE(env.contains(name));
}

TEST_CASE("torch_xla starts a process per device, but per chip on v2 and v3") {
  const auto [type, processes] = GENERATE(table<std::string, std::string>(
      {{"v3-32", "4"}, {"v4-8", "4"}, {"v6e-1", "1"}, {"tpu7x-16", "8"}}));
  CHECK(SettingsFor(HostOf(type), {Engine::kTorchXla})
            .env.at("PET_NPROC_PER_NODE") == processes);
}

TEST_CASE("torchrun keeps off the ports of torch_xla's eight processes") {
  const LaunchSettings settings =
      SettingsFor(KaggleHost(), {Engine::kTorchXla});
  CHECK(settings.env.at("PET_MASTER_PORT") == "29500");
  CHECK(settings.coordinator_address == "localhost:29500");
  CHECK(FailsWith(PlanLaunch(Resolved(KaggleHost()),
                             {.engine = Engine::kTorchXla, .port = 8480}),
                  Code::kInvalidArgument, "8480"));
}

TEST_CASE("No engine's settings make a healthy host look sick") {
  const Capture host =
      GENERATE(KaggleHost(), TwoHostsOfFour(), HostOf("v4-8"), HostOf("v6e-8"),
               HostOf("v6e-16"), HostOf("v5p-256"), HostOf("tpu7x-16"));
  const Engine engine =
      GENERATE(Engine::kJax, Engine::kTorchTpu, Engine::kTorchXla);
  const LaunchOptions options =
      GENERATE_COPY(LaunchOptions{engine}, LaunchOptions{engine, {}, true},
                    LaunchOptions{engine, {1}}, LaunchOptions{engine, {2, 3}});
  const LaunchSettings settings = SettingsFor(host, options);
  INFO(ToShell(settings));
  const Tpu after = Examined(Under(host, settings));
  INFO(ToText(after.findings));
  CHECK(Alarms(after).empty());
  CHECK(after.launch.world_size == settings.num_processes);
  CHECK(after.launch.rank == settings.process_id);
}

TEST_CASE("Chips that PyTorch would not pick by itself come with a warning") {
  const Engine engine = GENERATE(Engine::kTorchTpu, Engine::kTorchXla);
  CHECK(SettingsFor(HostOf("v6e-8"), {engine, {0, 1, 2, 3}}).findings.empty());
  CHECK(SettingsFor(HostOf("v6e-8"), {engine, {5}}).findings.empty());
  CHECK(Says(SettingsFor(HostOf("v6e-8"), {engine, {4, 5, 6, 7}}).findings,
             "env-inconsistent", "--no-python"));
  CHECK(SettingsOfRank({0, 1}, 1).env.empty());
  CHECK(SettingsOfRank({2, 5}, 1).env ==
        Variables{{"TPU_VISIBLE_CHIPS", "5"},
                  {"TPU_VISIBLE_DEVICES", "5"},
                  {"TPU_PROCESS_ADDRESSES", "localhost:8478,localhost:8481"},
                  {"TPU_PROCESS_PORT", "8481"}});
}

TEST_CASE(
    "`torch` is the backend that is installed, and keeps its own variables") {
  Tpu tpu = Resolved(HostOf("v6e-16"));
  const LaunchSettings plain = Must(PlanLaunch(tpu, {Engine::kTorch}));
  CHECK_FALSE(plain.env.contains("PET_NPROC_PER_NODE"));
  CHECK(Says(plain.findings, "packages-unknown", "--for torch-xla"));
  const std::string package = GENERATE("torch-xla", "torch-tpu");
  tpu.packages[package] = "1";
  const Variables env = Must(PlanLaunch(tpu, {Engine::kTorch})).env;
  CHECK(std::ranges::includes(env, plain.env));
  CHECK(env.at("PET_NPROC_PER_NODE") == "4");
  CHECK(env.contains("TORCH_TPU_TOPOLOGY") == (package == "torch-tpu"));
}

TEST_CASE(
    "What a backend cannot run is refused by name, and `torch` only warns") {
  Tpu old = Resolved(HostOf("v3-8"));
  CHECK(FailsWith(PlanLaunch(old, {Engine::kTorchTpu}),
                  Code::kFailedPrecondition, "torch-xla"));
  old.packages["torch-tpu"] = "1";
  CHECK(Says(Must(PlanLaunch(old, {Engine::kTorch})).findings,
             "env-inconsistent", "v3"));
  CHECK(FailsWith(
      PlanLaunch(
          Resolved(HostOf("v4-16", {{"TPU_WORKER_HOSTNAMES", "fd20::1,b"}})),
          {Engine::kTorchTpu}),
      Code::kFailedPrecondition, "IPv6"));
  CHECK(FailsWith(
      PlanLaunch(Resolved(HostOf("v4-16", {{"TPU_VISIBLE_CHIPS", "0"}})),
                 {Engine::kTorchXla}),
      Code::kFailedPrecondition, "add up"));
}

TEST_CASE("JAX and libtpu get all that they would ask the metadata server") {
  const Capture host = HostOf("v5p-128");
  Capture cut_off = Under(host, SettingsFor(host, {Engine::kJax}));
  CHECK(Strings{cut_off.env.at("MEGASCALE_NUM_SLICES"),
                cut_off.env.at("MEGASCALE_SLICE_ID"),
                cut_off.env.at("TPU_SKIP_MDS_QUERY"),
                cut_off.env.at("TPU_TOPOLOGY_WRAP"),
                cut_off.env.at("TPU_HOST_BOUNDS")} ==
        Strings{"1", "0", "true", "true,true,true", "2,2,4"});
  cut_off.replies.clear();
  CHECK(Resolved(cut_off).workers == Resolved(host).workers);
  CHECK(Resolved(cut_off).topology == "4x4x4");
}

TEST_CASE("TPUStrategy gets one client for a pod, and local chips otherwise") {
  const LaunchSettings pod =
      SettingsFor(HostOf("v4-32"), {Engine::kTpuStrategy});
  CHECK(Strings{pod.env.at("TPU_NAME"), pod.env.at("TPU_LOAD_LIBRARY")} ==
        Strings{"simulated", "0"});
  CHECK(pod.num_processes == 1);
  const LaunchSettings alone =
      SettingsFor(HostOf("v4-32"), {Engine::kTpuStrategy, {}, true});
  CHECK(alone.env.at("TPU_NAME") == "local");
  CHECK(alone.unset == Strings{"TPU_LOAD_LIBRARY"});
  const Capture nameless =
      ContainerOf("v4-16", {{"TPU_ACCELERATOR_TYPE", "v4-16"},
                            {"TPU_WORKER_HOSTNAMES", "a,b"},
                            {"TPU_WORKER_ID", "0"}});
  CHECK(FailsWith(PlanLaunch(Resolved(nameless), {Engine::kTpuStrategy}),
                  Code::kFailedPrecondition, "--tpu"));
}

TEST_CASE("A chip's CPUs are read as the kernel spells them, or not at all") {
  Capture host = HostOf("v4-8");
  host.files[ChipFolder(1) + "/local_cpulist"] = "0-2,7,9-10\n";
  const std::vector<int> cpus = Resolved(host).chips[1].cpus;
  CHECK(cpus == std::vector{0, 1, 2, 7, 9, 10});
  CHECK(CpuListText(cpus) == "0-2,7,9-10");
  CHECK(
      ParseCpuList(GENERATE("", "3-1", "0-", "1,x", "0-2000000000", "0-9,0-9"))
          .empty());
}

}  // namespace

}  // namespace tpuresolve::inline v1
