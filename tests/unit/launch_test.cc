#include <string>
#include <vector>

#include "unit/support.h"

namespace tpuresolve::inline v1 {
namespace {

Variables Planned(const Capture& host, const LaunchOptions& options) {
  return Must(PlanLaunch(Resolved(host), options)).env;
}

TEST_CASE("Each engine gets the variables that it reads") {
  const Capture host = HostOf(
      "v4-16", {{"TPU_WORKER_HOSTNAMES", "fd20::1,b"}, {"TPU_WORKER_ID", "1"}});
  CHECK(Planned(host, {Engine::kJax}).at("JAX_COORDINATOR_ADDRESS") ==
        "[fd20::1]:8482");
  CHECK(
      Planned(host, {.engine = Engine::kTensorFlow, .port = 2222})
          .at("TF_CONFIG") ==
      R"({"cluster":{"worker":["[fd20::1]:2222","b:2222"]},"task":{"index":1,"type":"worker"}})");
  const Variables torch = Planned(host, {Engine::kTorch});
  CHECK(Strings{torch.at("PET_NNODES"), torch.at("PET_NODE_RANK"),
                torch.at("PET_MASTER_ADDR")} == Strings{"2", "1", "fd20::1"});
}

TEST_CASE("JAX keeps a host list that has an entry for each process") {
  const Variables jax = Planned(
      HostOf("tpu7x-16",
             {{"TPU_WORKER_HOSTNAMES", "a,a,b,b"}, {"TPU_WORKER_ID", "3"}}),
      {Engine::kJax});
  CHECK(jax.at("TPU_WORKER_ID") == "3");
  CHECK_FALSE(jax.contains("TPU_WORKER_HOSTNAMES"));
}

TEST_CASE("A report with more slices than processes does no harm") {
  Tpu tpu = Resolved(HostOf("v4-16"));
  tpu.num_slices = 3;
  CHECK(Must(PlanLaunch(tpu, {Engine::kJax})).num_processes == 2);
}

TEST_CASE(
    "On a multislice job JAX gets the id within the slice, and TF_CONFIG is "
    "refused") {
  const Capture host =
      HostOf("v4-16", {{"TPU_WORKER_ID", "1"},
                       {"MEGASCALE_NUM_SLICES", "2"},
                       {"MEGASCALE_SLICE_ID", "1"},
                       {"MEGASCALE_COORDINATOR_ADDRESS", "c"}});
  const LaunchSettings settings =
      Must(PlanLaunch(Resolved(host), {Engine::kJax}));
  CHECK(settings.process_id == 3);
  CHECK(settings.env.at("TPU_WORKER_ID") == "1");
  CHECK(FailsWith(PlanLaunch(Resolved(host), {Engine::kTensorFlow}),
                  Code::kFailedPrecondition, "its own slice"));
}

TEST_CASE("Confining a process gives a host that is healthy and alone") {
  const auto [type, chips, accelerators] = GENERATE(
      table<std::string, std::vector<int>, int>({{"v4-8", {2}, 1},
                                                 {"v3-8", {3, 2}, 4},
                                                 {"v6e-8", {4, 5, 6, 7}, 4},
                                                 {"v6e-8", {}, 8},
                                                 {"v6e-16", {}, 4},
                                                 {"v5p-128", {0, 1}, 2},
                                                 {"tpu7x-32", {}, 8}}));
  Capture host = HostOf(type, {{"TPU_VISIBLE_DEVICE_PATHS",
                                GENERATE("", "/dev/vfio/0,/dev/accel0")}});
  for (const auto& [name, value] :
       Planned(host, {.chips = chips, .this_host = chips.empty()}))
    host.env[name] = value;
  const Tpu confined = Examined(host);
  CHECK(Alarms(confined).empty());
  CHECK(confined.num_accelerators == accelerators);
  CHECK(confined.launch.world_size == 1);
}

TEST_CASE("Neighbours on one host share no port, and no lock") {
  const Variables low = Planned(HostOf("v6e-8"), {Engine::kJax, {0, 1, 2, 3}});
  const Variables high = Planned(HostOf("v6e-8"), {Engine::kJax, {4, 5, 6, 7}});
  for (const char* name : {"TPU_PROCESS_PORT", "TPU_RUNTIME_METRICS_PORTS",
                           "JAX_COORDINATOR_ADDRESS"})
    CHECK(low.at(name) != high.at(name));
  CHECK(high.at("ALLOW_MULTIPLE_LIBTPU_LOAD") == "1");
}

TEST_CASE("Chips that form no grid are refused with those that do") {
  const std::vector<int> chips =
      GENERATE(std::vector{1, 2}, std::vector{0, 1, 2}, std::vector{4});
  CHECK(FailsWith(PlanLaunch(Resolved(HostOf("v4-8")), {.chips = chips}),
                  Code::kInvalidArgument,
                  "0 | 1 | 2 | 3 | 0,1 | 2,3 | 0,1,2,3"));
}

TEST_CASE("An unknown slice is not launched by guesswork") {
  CHECK(FailsWith(PlanLaunch(Resolved(ContainerOf("v4-8", {}))),
                  Code::kFailedPrecondition, "world size"));
}

}  // namespace
}  // namespace tpuresolve::inline v1
