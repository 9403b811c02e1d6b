// The job's own view of a host, and the settings that stop one.
#include <string>

#include "unit/support.h"

namespace tpuresolve::inline v1 {

namespace {

Variables HalfOfV6e16() {
  return {{"TPU_CHIPS_PER_PROCESS_BOUNDS", "2,2,1"},
          {"TPU_PROCESS_BOUNDS", "2,1,1"},
          {"TPU_PROCESS_ADDRESSES", "198.18.0.2:8476,198.18.0.1:8476"},
          {"CLOUD_TPU_TASK_ID", "1"}};
}

TEST_CASE("libtpu counts nodes in numeric order, whatever the PCI order") {
  Capture host = HostOf("v6e-4", {{"TPU_VISIBLE_CHIPS", "0"}});
  host.links[ChipFolder(0) + "/iommu_group"].swap(
      host.links[ChipFolder(3) + "/iommu_group"]);
  const Tpu tpu = Resolved(host);
  CHECK_FALSE(tpu.chips[0].available);
  CHECK(tpu.chips[3].available);

  host.env.clear();
  CHECK(SettingsFor(host, {.chips = {0}}).env.at("TPU_VISIBLE_CHIPS") == "3");
}

TEST_CASE("On 7x the variables count devices where the frameworks do") {
  const auto [variables, devices] = GENERATE(table<Variables, int>(
      {{{{"TPU_VISIBLE_CHIPS", "0"}}, 2},
       {{{"TPU_VISIBLE_DEVICES", "5"}}, 1},
       {{{"TPU_VISIBLE_CHIPS", "7"}, {"TPU_CHIPS_PER_HOST_BOUNDS", "1,1,1,1"}},
        1},
       {{{"TPU_VISIBLE_CHIPS", "1"}, {"TPU_VISIBLE_DEVICES", "3"}}, 1}}));
  CHECK(Resolved(HostOf("tpu7x-8", variables)).num_accelerators == devices);
}

TEST_CASE("A job on half of a slice has its own rank and size, and no alarm") {
  Capture host = HostOf("v6e-16", HalfOfV6e16());
  if (GENERATE(false, true)) {
    host.files["/etc/peers"] = host.env["TPU_PROCESS_ADDRESSES"] + "\r\n";
    host.env["TPU_PROCESS_ADDRESSES"] = "elsewhere:1";
    host.env["TPU_PROCESS_ADDRESSES_PATH"] = "/etc/peers";
  }
  const Tpu tpu = Examined(host);
  CHECK(tpu.accelerator_type == "v6e-16");
  CHECK(tpu.slice.hosts == 4);
  CHECK(tpu.launch.rank == 1);
  CHECK(tpu.launch.world_size == 2);
  CHECK(tpu.launch.coordinator_host == "198.18.0.2");
  CHECK(tpu.launch.topology == "4x2");
  CHECK(Alarms(tpu).empty());
}

TEST_CASE("Each setting that stops a job is named, as gravely as is known") {
  const auto [variable, value, code, fails] =
      GENERATE(table<std::string, std::string, std::string, bool>(
          {{"XLA_FLAGS", "--xla_dump_to=/x --xla_tpu_scoped_vmem_limit_kib=9",
            "env-invalid", true},
           {"JAX_PLATFORMS", "CPU", "tpu-disabled", false},
           {"PJRT_DEVICE", "cpu", "tpu-disabled", false},
           {"TPU_LOAD_LIBRARY", "0", "tpu-disabled", false},
           {"JAX_PROCESS_ID", "2", "env-inconsistent", false},
           {"JAX_NUM_PROCESSES", "8", "env-inconsistent", false},
           {"VBAR_CONTROL_SERVICE_URL", "10.0.0.9:8353",
            "control-service-unreachable", false}}));
  const Tpu tpu = Examined(HostOf("v6e-16", {{variable, value}}));
  CHECK(Alarms(tpu) == Codes{code});
  CHECK(HasError(tpu.findings) == fails);
}

TEST_CASE("Settings that are known to work raise nothing") {
  CHECK(Alarms(Examined(HostOf("v6e-16", {{"XLA_FLAGS", "--xla_dump_to=/x"},
                                          {"JAX_PLATFORMS", "tpu,cpu"},
                                          {"PJRT_DEVICE", "TPU"},
                                          {"JAX_PROCESS_ID", "0"},
                                          {"JAX_NUM_PROCESSES", "4"}})))
            .empty());
}

TEST_CASE(
    "A TPU host's settings with no chips are an error, unless it only "
    "compiles") {
  Capture host{.env = {{"TPU_ACCELERATOR_TYPE", "v5litepod-4"}}};
  CHECK(Alarms(Examined(host)) == Codes{"tpu-expected"});
  host.env["JAX_PLATFORMS"] = "cpu";
  CHECK(Alarms(Examined(host)).empty());
}

TEST_CASE("A VM with no tpu-env is told how to describe itself") {
  const Tpu tpu = Examined(HostWithMetadata(
      "v6e-4", Json::object(), "projects/1/machineTypes/ct6e-standard-4t"));
  CHECK(Says(tpu.findings, "tpu-env-missing", "tpu-info env"));
  CHECK_FALSE(HasError(tpu.findings));
}

TEST_CASE("A hosted notebook is not told to change what it cannot") {
  Capture host =
      HostOf("v6e-1",
             {{GENERATE("COLAB_RELEASE_TAG", "KAGGLE_KERNEL_RUN_TYPE"), "x"}});
  host.files["/sys/kernel/mm/transparent_hugepage/enabled"] =
      "always [madvise] never";
  host.process.memlock_bytes = 65536;
  const Tpu tpu = Examined(host);
  CHECK(Alarms(tpu).empty());
  CHECK(Says(tpu.findings, "hugepages-off", "cannot be changed"));
  CHECK_FALSE(Says(tpu.findings, "hugepages-off", "sudo"));
}

TEST_CASE("The slice check tries the port of the installed JAX") {
  const auto [version, port] = GENERATE(
      table<std::string, std::string>({{"0.8.0", "8476"}, {"0.8.1", "8482"}}));
  Capture host = HostOf("v4-16");
  host.folders["/usr/lib/python3"] = {"jax-0.dist-info"};
  host.files["/usr/lib/python3/jax-0.dist-info/METADATA"] =
      "Version: " + version;
  CHECK(Says(Examined(host, {.slice = true}).findings, "workers-up", port));
  CHECK(Says(Examined(host, {.slice = true, .exact_port = true}).findings,
             "workers-up", "8482"));
}

TEST_CASE("The slice check of a multislice job claims only its own slice") {
  const Tpu tpu = Examined(
      HostOf("v6e-16", {{"MEGASCALE_NUM_SLICES", "2"},
                        {"MEGASCALE_SLICE_ID", "1"},
                        {"MEGASCALE_COORDINATOR_ADDRESS", "10.0.0.1"}}),
      {.slice = true});
  CHECK(Says(tpu.findings, "workers-up",
             "4 of 4 hosts are up in this slice. The job has 2 slices"));
}

TEST_CASE("The gate ignores what it is told to, and can be strict") {
  Tpu tpu = Examined(HostOf(
      "v4-8", {{"JAX_PLATFORMS", "cpu"}, {"XLA_FLAGS", "--xla_tpu_x=1"}}));
  const auto passes = [&](const DoctorOptions& doctor) {
    Tpu judged = tpu;
    REQUIRE(Judge(doctor, judged).ok());
    CHECK(judged.findings.size() == tpu.findings.size());
    return *judged.passed;
  };
  CHECK_FALSE(passes({}));
  CHECK(passes({.ignore = {"env-invalid"}}));
  CHECK_FALSE(passes({.ignore = {"env-invalid"}, .strict = true}));
  CHECK(passes({.ignore = {" ENV-INVALID, tpu-disabled,"}, .strict = true}));
  CHECK(FailsWith(Done(Judge({.ignore = {"tpu-bsy"}}, tpu)),
                  Code::kInvalidArgument, "tpu-busy"));
}

}  // namespace

}  // namespace tpuresolve::inline v1
