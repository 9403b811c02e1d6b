#include <string>
#include <string_view>
#include <vector>

#include "topology/chip_table.h"
#include "unit/support.h"
#include "vm_arch/lock.h"
#include "vm_arch/processes.h"

namespace tpuresolve::inline v1 {
namespace {

constexpr int kOwnPid = 100;

void AddProcess(Capture& host, int pid, int parent, const std::string& name) {
  host.process.pid = kOwnPid;
  host.files[Format("/proc/{}/stat", pid)] =
      Format("{} ({}) S {} 0 0 0 0 0 0 0 0 0 0 0 0 0 20 0 1 0 50000 9", pid,
             name, parent);
  host.files[Format("/proc/{}/status", pid)] =
      "Name:\tx\nUid:\t1001\t1001\t1001\t1001\n";
  host.files["/proc/uptime"] = "8000.25 1.00\n";
  host.users["1001"] = "trainer";
}

Capture HostWithLock(const std::string& locks) {
  Capture host = HostOf("v4-8");
  host.stats[kLibtpuLockFile] = {
      .mode = "600", .device = "8:17", .inode = 131, .writable = true};
  host.files["/proc/locks"] = locks;
  host.files["/proc/self/mountinfo"] = "20 1 8:17 / / rw\n";
  return host;
}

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

TEST_CASE("A holder is described in full") {
  Capture host = HostOf("v4-8");
  AddProcess(host, 42, 1, "a) (b");
  host.files["/proc/42/cgroup"] = "0::/kubepods/cri-containerd-0123456789ab" +
                                  std::string(52, 'c') + ".scope\n";
  host.open_files.pids["/dev/accel1"] = {42};
  const Tpu tpu = Examined(host);
  CHECK(tpu.chips[0].holders.empty());
  CHECK(tpu.chips[1].holders ==
        std::vector<Holder>{
            {42, "a) (b", "trainer", 7500, "0123456789ab", "other", "device"}});
  CHECK(Says(tpu.findings, "tpu-busy", "sudo kill 42"));

  host.env = {{"TPU_VISIBLE_CHIPS", "2,3"}};
  CHECK(Alarms(Examined(host)).empty());
}

TEST_CASE("This process and its ancestors are told from others") {
  Capture host = HostOf("v4-8");
  AddProcess(host, kOwnPid, 50, "tpu-info");
  AddProcess(host, 50, 40, "sh");
  AddProcess(host, 40, 1, "kernel");
  host.open_files.pids["/dev/accel0"] = {40, 77,
                                         kOwnPid};  // 77 has just ended.
  const Tpu tpu = Examined(host);
  const std::vector<Holder>& holders = tpu.chips[0].holders;
  REQUIRE(holders.size() == 3);
  CHECK(holders[0].relation == "parent");
  CHECK(holders[1] ==
        Holder{.pid = 77, .relation = "other", .evidence = "device"});
  CHECK(holders[2].relation == "self");
}

TEST_CASE("Only a held record lock on the lock file is a holder") {
  CHECK(Says(
      Examined(HostWithLock("1: POSIX  ADVISORY  WRITE 42 08:11:131 0 EOF\n"))
          .findings,
      "tpu-busy", "pid 42"));
  CHECK(Says(
      Examined(HostWithLock("1: OFDLCK ADVISORY  WRITE -1 08:11:131 0 EOF\n"))
          .findings,
      "tpu-busy", "lock"));
  for (const char* locks :
       {"", "1: FLOCK  ADVISORY  WRITE 42 08:11:131 0 EOF\n",
        "1: -> POSIX  ADVISORY  WRITE 42 08:11:131 0 EOF\n",
        "1: POSIX  ADVISORY  WRITE 42 00:19:131 0 EOF\n",
        "1: POSIX  ADVISORY  WRITE 42 08:11:1310 0 EOF\n"}) {
    CHECK(Alarms(Examined(HostWithLock(locks))).empty());
  }
  Capture btrfs =
      HostWithLock("1: POSIX  ADVISORY  WRITE 42 00:19:131 0 EOF\n");
  btrfs.files["/proc/self/mountinfo"] = "20 1 0:25 / / rw\n";
  CHECK(Alarms(Examined(btrfs)) == Codes{"tpu-busy"});
}

TEST_CASE(
    "Hidden processes are admitted to, and a metrics port gives one away") {
  Capture host = HostOf("v6e-4");
  host.open_files.hidden = 3;
  host.process.uid = 1000;
  CHECK(Says(Examined(host).findings, "holders-hidden", "root"));
  host.open_ports = {"127.0.0.1:8431"};
  CHECK(Says(Examined(host).findings, "tpu-busy", "8431"));
}

TEST_CASE("Two copies of a runtime in one process are found") {
  Capture host = HostOf("v4-8");
  host.process.pid = kOwnPid;
  std::string& maps = host.files["/proc/100/maps"] =
      "0-1 r-xp 0 08:01 1 /py/libtensorflow_framework.so.2\n1-2 rw-p 0 08:01 1 "
      "/py/libtensorflow_framework.so.2\n2-3 r-xp 0 08:01 2 "
      "/py/libtensorflow_cc.so.2\n";
  CHECK(Alarms(Examined(host)).empty());
  maps += "3-4 r-xp 0 08:01 3 /java cache/libtensorflow_framework.so.2.16.2\n";
  CHECK(Says(Examined(host).findings, "duplicate-runtime", "/java cache/"));
}

}  // namespace
}  // namespace tpuresolve::inline v1
