#include <string>
#include <string_view>
#include <vector>

#include "topology/chip_table.h"
#include "unit/support.h"
#include "vm_arch/lock.h"
#include "vm_arch/processes.h"

namespace tpuresolve::inline v1 {
namespace {

TEST_CASE("A healthy host gets no alarm") {
  const std::string type =
      GENERATE("v2-8", "v3-32", "v4-4096", "v5e-1", "v5e-8", "v5p-128",
               "v6e-256", "tpu7x-2", "tpu7x-16", "tpu7-8");
  const Tpu tpu = Examined(HostOf(type), {.slice = true});
  CHECK(Alarms(tpu).empty());
  CHECK(tpu.accelerator_type == Must(DescribeTopology(type)).accelerator_type);
}

TEST_CASE("A multi-host slice gets a reminder") {
  CHECK(Says(Examined(HostOf("v4-32")).findings, "multi-host", "every worker"));
  CHECK_FALSE(Says(Examined(HostOf("v4-8")).findings, "multi-host", ""));
}

TEST_CASE("Each fault of the host is named alone, with its evidence") {
  Capture host = HostOf("v6e-4");
  const auto only = [&](const std::string& code, std::string_view text) {
    const Tpu tpu = Examined(host);
    return Alarms(tpu) == Codes{code} && Says(tpu.findings, code, text);
  };
  SECTION("driver") {
    host.links.clear();
    CHECK(only("driver-unbound", "echo 1ae0 006f"));
  }
  SECTION("nodes") {
    host.stats.erase("/dev/vfio/2");
    CHECK(only("device-nodes-missing", "--device=/dev/vfio/2"));
  }
  SECTION("the VFIO container") {
    host.stats.erase("/dev/vfio/vfio");
    CHECK(only("device-nodes-missing", "no /dev/vfio/vfio"));
  }
  SECTION("permissions") {
    host.stats["/dev/vfio/1"] = {.mode = "600"};
    CHECK(only("device-permission", "chmod 666 /dev/vfio/1"));
  }
  SECTION("a chip short") {
    host.folders["/sys/bus/pci/devices"].pop_back();
    host.env["TPU_CHIPS_PER_HOST_BOUNDS"] = "2,2,1";
    CHECK(only("chip-count-mismatch", "has 3 chips"));
  }
  SECTION("lock file") {
    host.stats[kLibtpuLockFile] = {.uid = 1001, .mode = "600"};
    CHECK(only("lock-inaccessible", "user 1001"));
  }
  SECTION("log folder") {
    host.env["TPU_LOG_DIR"] = "/logs";
    host.stats["/logs"] = {.uid = 1001, .mode = "755"};
    CHECK(only("log-dir-unwritable", "/logs"));
  }
  SECTION("memlock, unless a capability lifts it") {
    host.process.memlock_bytes = 65536;
    CHECK(only("memlock-low", "64 KiB"));
    host.files["/proc/self/status"] = "CapEff:\t0000000000004000\n";
    CHECK(Alarms(Examined(host)).empty());
  }
  SECTION("huge pages") {
    host.files["/sys/kernel/mm/transparent_hugepage/enabled"] =
        "always [madvise] never\n";
    CHECK(only("hugepages-off", "[madvise]"));
  }
  SECTION("preemption") {
    host.replies["metadata instance/preempted"] = {
        200, {{"metadata-flavor", "Google"}}, "true\n"};
    CHECK(only("preempted", "checkpoint"));
  }
  SECTION("planned maintenance") {
    host.replies["metadata instance/upcoming-maintenance?alt=json"] = {
        200,
        {{"metadata-flavor", "Google"}},
        GENERATE(R"({"window_start_time": "2027-01-02T03:00:00Z"})",
                 R"({"windowStartTime": "2027-01-02T03:00:00+00:00"})")};
    CHECK(only("maintenance", "2027-01-02"));
  }
}

TEST_CASE("A container that was given one chip on purpose is healthy") {
  Capture host = ContainerOf("v5e-4", {{"TPU_ACCELERATOR_TYPE", "v5litepod-4"},
                                       {"TPU_CHIPS_PER_HOST_BOUNDS", "1,1,1"}});
  for (const char* node : {"/dev/vfio/0", "/dev/vfio/1", "/dev/vfio/3"})
    host.stats.erase(node);
  const Tpu tpu = Examined(host);
  CHECK(tpu.num_accelerators == 1);
  CHECK(Alarms(tpu).empty());
}

}  // namespace
}  // namespace tpuresolve::inline v1
