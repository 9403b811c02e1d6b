// Usage: program CAPTURES_FOLDER

#include <iostream>
#include <string>
#include <vector>

#include "tpuresolve/tpuresolve.h"

namespace {

int failures = 0;

void Expect(bool holds, const char* what) {
  if (!holds) std::cerr << what << "\n";
  failures += holds ? 0 : 1;
}
#define EXPECT(condition) Expect(condition, #condition)

bool Has(const std::string& text, const char* part) {
  return text.find(part) != std::string::npos;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace tpuresolve;
  const std::string folder = argc > 1 ? argv[1] : "";
  const Options pod{.timeout = Seconds(5),
                    .simulate = "v4-32",
                    .token_cache = NewTokenCache()};
  const Options busy{.capture_file = folder + "/busy-v6e-pod-worker.json"};

  const Tpu tpu = *Resolve(pod);
  EXPECT(tpu.architecture == Architecture::kTpuVm &&
         Name(tpu.architecture) == "tpu_vm");
  EXPECT(tpu.slice.hosts == 4 && tpu.launch.rank == 0 &&
         tpu.chips[3].available);
  EXPECT(IsAvailable(pod) && *CountLocalAccelerators(pod) == 4);
  EXPECT(FindTarget(pod)->kind == Target::Kind::kLocal);
  EXPECT(TpuFromJson(ToJson(tpu, JsonLayout::kOneLine))->workers ==
         tpu.workers);
  EXPECT(Has(ToText(tpu, {.color = false, .width = 60}), "v4-32") &&
         Has(ToHtml(tpu), "<svg"));

  const Topology topology = *DescribeTopology(tpu);
  EXPECT(topology.topology == ResolveTopology("", "", pod)->topology);
  EXPECT(DescribeTopology("v6e-8", "2x4", 4)->slice.hosts == 2);
  EXPECT(DeviceAt(topology, 5).coords == (Extent{1, 0, 1}));
  EXPECT(Has(ToJson(topology), "\"devices\"") && Has(ToSvg(topology), "<svg"));
  EXPECT(!ToText(topology).empty() &&
         !SerializeTopologyProto(topology).empty());
  EXPECT(ToString(*ParseDeviceName("/cpu:0")) == "/device:CPU:0");
  EXPECT(Matches({.type = "TPU"}, {"worker", 0, 1, "TPU", 3}));

  const LaunchSettings jax = *PlanLaunch(tpu, {*ParseEngine("jax")});
  EXPECT(jax.num_processes == 4 &&
         jax.coordinator_address == "198.18.0.1:8482" &&
         Has(ToShell(jax), "TPURESOLVE_RANK=0"));
  EXPECT(PlanLaunch(tpu, {Engine::kTorch})->env.at("PET_NNODES") == "4");
  EXPECT(PlanLaunch(tpu, {Engine::kTensorFlow, {}, true, 2222})
             ->env.contains("TF_CONFIG"));
  EXPECT(PlanLaunch(tpu, {.chips = {2, 3}})->env.at("TPU_VISIBLE_CHIPS") ==
         "2,3");

  const Snapshot snapshot = *Inspect(busy);
  EXPECT(snapshot.tpu.usage.size() == 4 && snapshot.latencies.size() == 1);
  EXPECT(Observe(*Resolve(busy), busy)->tpu.chips[0].holders[0].evidence ==
         HolderEvidence::kDevice);
  EXPECT(Has(ToText(snapshot), "train") && MetricNames().size() >= 57);
  EXPECT(ValidateMetricRequest({"hbm_usage"}).ok());
  EXPECT(Has(ToJson(*ReadMetrics({{"hbm_usage"}}, busy)), "hbm_used_bytes"));

  const Tpu sick = *Doctor(busy, {false, kCoordinatorPort});
  EXPECT(HasError(sick.findings) && sick.findings[0].code == "tpu-busy" &&
         sick.findings[0].fix);
  EXPECT(InstalledPackages(busy)->contains("libtpu") &&
         Has(ToJson(sick.findings), "tpu-busy"));
  EXPECT(Has(*CaptureHost(pod), "tpuresolve-capture"));
  EXPECT(Wait(*ParseUntil("ready"), {.limit = Seconds(1)}, pod).ok());
  EXPECT(!Wait(Until::kFree, {}, busy).ok() &&
         !CheckGcs("gs://bucket", pod).ok());
  EXPECT(Has(ToJson(SurveyOverSsh(tpu, {.parallelism = 2}, pod).status()),
             "FAILED_PRECONDITION"));

  std::vector<HostReport> reports =
      *LoadReports({folder + "/colab-v2-8.report.json"});
  reports.push_back({"mine", sick});
  const Comparison comparison = Compare(reports);
  EXPECT(comparison.groups.size() == 2 && Has(ToJson(comparison), "mine"));

  PreemptionWatcher watcher(pod);
  EXPECT(!watcher.preempted() && !watcher.health().ok() &&
         !watcher.Next(Seconds(0)).ok());
  watcher.Cancel();
  return failures;
}
