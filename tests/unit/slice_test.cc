#include <string>
#include <utility>

#include "metadata/host_list.h"
#include "metadata/server.h"
#include "unit/support.h"

namespace tpuresolve::inline v1 {
namespace {

Variables GkeV6e16() {
  return {{"TPU_ACCELERATOR_TYPE", "v6e-16"},
          {"TPU_TOPOLOGY", "4x4"},
          {"TPU_HOST_BOUNDS", "2,2,1"},
          {"TPU_CHIPS_PER_HOST_BOUNDS", "2,2,1"},
          {"TPU_WORKER_ID", "2"},
          {"TPU_WORKER_HOSTNAMES", "a,b,c,d"}};
}

Capture GkePodWith(Variables changes) {
  changes.merge(GkeV6e16());
  return ContainerOf("v6e-16", changes);
}

TEST_CASE("The environment alone describes a slice") {
  Capture host = HostOf("v6e-16", GkeV6e16());
  host.replies.clear();  // Asking would now give a finding.
  const Tpu tpu = Resolved(host);
  CHECK(tpu.findings.empty());
  CHECK(tpu.slice.hosts == 4);
  CHECK(tpu.worker_id == 2);
  CHECK(tpu.launch.coordinator_host == "a");
  CHECK(tpu.sources.at("topology") == "TPU_TOPOLOGY");
}

TEST_CASE("Variables as people type them give the same report") {
  const Tpu typed =
      Resolved(GkePodWith({{"TPU_ACCELERATOR_TYPE", " V6E-16\r"},
                           {"TPU_TOPOLOGY", "\"4X4\""},
                           {"TPU_WORKER_ID", "2 "},
                           {"TPU_WORKER_HOSTNAMES", "a, b:8471 ,c,d,"}}));
  CHECK(ToJson(typed) == ToJson(Resolved(GkePodWith({}))));
}

TEST_CASE("Both tpu-env dialects are read, however they were saved") {
  const std::string text = GENERATE(
      "ACCELERATOR_TYPE: 'v4-512'\nTOPOLOGY: '4x4x16'\nWORKER_ID: '5'\nURL: "
      "'a:b'\n",
      "\xEF\xBB\xBFTPU_WORKER_ID: \"5\"\r\n\r\nNODE_ID: '0'\r\ntopology = "
      "4x4x16\r\nTPU_ACCELERATOR_TYPE: v4-512",
      "# TOPOLOGY: '8x8x4'\nACCELERATOR_TYPE: 'v4-512' # it's big\nTOPOLOGY: "
      "4x4x16\t# long\nWORKER_ID:\u00A0'5'\u00A0\n");
  const Tpu tpu = Resolved(HostWithMetadata("v4-8", {{"tpu-env", text}}));
  CHECK(tpu.topology == "4x4x16");
  CHECK(tpu.worker_id == 5);
  CHECK_FALSE(tpu.name);
}

TEST_CASE("Every endpoint form gives its address") {
  CHECK(Must(ParseEndpointList(
            "unknown:unknown:10.0.0.9,w-1:12:10.0.0.2, "
            "bare-name,10.0.0.3:8470,w:1:fd20::2,fd20::3,w-6:1:,")) ==
        Strings{"10.0.0.9", "10.0.0.2", "bare-name", "10.0.0.3", "fd20::2",
                "fd20::3", "w-6"});
  for (const char* bad :
       {"-oProxyCommand=x", "$(reboot)", "None", "no workers found", ","})
    CHECK_FALSE(ParseHostList(bad).ok());
  std::string crowd;
  for (int i = 0; i <= 65536; ++i) crowd += "h,";
  CHECK(FailsWith(ParseHostList(crowd), Code::kInvalidArgument,
                  "limit of 65536"));
}

TEST_CASE("A machine type fixes the slice only for one chip or eight") {
  CHECK(
      Resolved(HostWithMetadata("v6e-8", Json::object(),
                                "projects/1/machineTypes/ct6e-standard-8t-tpu"))
          .sources.at("accelerator_type") == "metadata machine-type");
  CHECK(
      Resolved(HostWithMetadata("tpu7x-2", Json::object(), "tpu7x-standard-1t"))
          .accelerator_type == "tpu7x-2");
  const Tpu four =
      Resolved(HostWithMetadata("v6e-4", Json::object(), "ct6e-standard-4t"));
  CHECK_FALSE(four.accelerator_type);
  CHECK_FALSE(four.slice.hosts);
  CHECK(Alarms(four) == Codes{"metadata-unavailable"});
}

TEST_CASE("GKE's node labels and the tpu-env file give the shape too") {
  CHECK(
      Resolved(HostWithMetadata(
                   "v5p-8", {{"kube-labels",
                              "a=b,cloud.google.com/gke-tpu-topology=2x2x4"}}))
          .accelerator_type == "v5p-32");
  Capture host = ContainerOf("v5p-8", {});
  host.files["/home/tpu-runtime/tpu-env"] =
      "ACCELERATOR_TYPE=v5p-16\nWORKER_ID=1\n";
  CHECK(Resolved(host).launch.rank == 1);
}

TEST_CASE("Eight chips are one VM or two") {
  CHECK(Resolved(ContainerOf("v6e-8", {{"TPU_ACCELERATOR_TYPE", "v6e-8"}}))
            .slice.hosts == 1);
  CHECK(Resolved(ContainerOf("v6e-4", {{"TPU_ACCELERATOR_TYPE", "v6e-8"}}))
            .slice.hosts == 2);
  CHECK(Resolved(ContainerOf("v5e-8", {{"TPU_ACCELERATOR_TYPE", "v5e-8"},
                                       {"TPU_HOST_BOUNDS", "1,1,1"},
                                       {"TPU_CHIPS_PER_HOST_BOUNDS", "4,2,1"}}))
            .topology == "4x2");
}

TEST_CASE("Hardware beats the environment, which beats the metadata") {
  const Tpu wrong =
      Resolved(HostOf("v4-32", {{"TPU_ACCELERATOR_TYPE", "v6e-16"}}));
  CHECK(wrong.accelerator_type == "v4-32");
  CHECK(Says(wrong.findings, "env-inconsistent", "the chips here are v4"));
  CHECK(Resolved(HostOf("v4-32", {{"TPU_WORKER_ID", "3"}})).worker_id == 3);
  const Tpu smaller =
      Resolved(HostOf("v4-32", {{"TPU_ACCELERATOR_TYPE", "v4-8"}}));
  CHECK(smaller.topology == "2x2x1");
  CHECK(smaller.findings.empty());
}

TEST_CASE("The worked example of the architecture page") {
  const Tpu tpu = Resolved(HostOf(
      "v4-32", {{"TPU_ACCELERATOR_TYPE", "v6e-16"}, {"TPU_WORKER_ID", "3"}}));
  CHECK(tpu.accelerator_type == "v4-32");
  CHECK(tpu.launch.rank == 3);
  REQUIRE(tpu.findings.size() == 1);
  CHECK(tpu.findings[0].command == "unset TPU_ACCELERATOR_TYPE");
}

TEST_CASE("A value that cannot be right is set aside with a finding") {
  const auto [variable, value, code] =
      GENERATE(table<std::string, std::string, std::string>(
          {{"TPU_ACCELERATOR_TYPE", "sixteen", "env-invalid"},
           {"TPU_ACCELERATOR_TYPE", "v6e-32", "env-inconsistent"},
           {"TPU_TOPOLOGY", "4by4", "env-invalid"},
           {"TPU_TOPOLOGY", "8x8", "env-inconsistent"},
           {"TPU_TOPOLOGY_WRAP", "maybe", "env-invalid"},
           {"TPU_WORKER_ID", "-1", "env-invalid"},
           {"TPU_WORKER_ID", "4", "env-inconsistent"},
           {"TPU_WORKER_HOSTNAMES", "WARNING: none found", "env-invalid"},
           {"TPU_WORKER_HOSTNAMES", "", "env-invalid"},
           {"TPU_WORKER_HOSTNAMES", "a,b", "env-inconsistent"},
           {"TPU_WORKER_HOSTNAMES", "a,b,c,c", "env-inconsistent"},
           {"TPU_HOST_BOUNDS", "1,2,1", "env-inconsistent"},
           {"TPU_HOST_BOUNDS", "two", "env-invalid"},
           {"TPU_CHIPS_PER_PROCESS_BOUNDS", "2,4,1", "env-inconsistent"},
           {"MEGASCALE_SLICE_ID", "1", "env-inconsistent"},
           {"TPU_RUNTIME_METRICS_PORTS", "8431,x", "env-invalid"}}));
  INFO(variable << "=" << value);
  const Tpu tpu = Examined(GkePodWith({{variable, value}}));
  CHECK(Alarms(tpu) == Codes{code});
  CHECK(Says(tpu.findings, code, variable));
  CHECK(tpu.accelerator_type == "v6e-16");
}

TEST_CASE("A multi-host pod with no worker list is told so") {
  Capture host = GkePodWith({});
  host.env.erase("TPU_WORKER_HOSTNAMES");
  CHECK(Says(Examined(host).findings, "env-invalid",
             "TPU_WORKER_HOSTNAMES is not set"));
}

TEST_CASE("Platforms' own quirks raise no alarm") {
  const Tpu colab =
      Examined(ContainerOf("v5e-1", {{"COLAB_TPU_1VM", "1"},
                                     {"TPU_ACCELERATOR_TYPE", "v5e-1"},
                                     {"TPU_CHIPS_PER_HOST_BOUNDS", "2,2,1"},
                                     {"TPU_HOST_BOUNDS", "1,1,1"}}));
  CHECK(colab.topology == "1x1");
  CHECK(Alarms(colab).empty());
  const Tpu kaggle =
      Examined(ContainerOf("v3-8", {{"ISTPUVM", "1"},
                                    {"COLAB_RELEASE_TAG", "x"},
                                    {"TPU_ACCELERATOR_TYPE", "v3-8"},
                                    {"TPU_PROCESS_ADDRESSES", "local"}}));
  CHECK(kaggle.platform == Platform::kKaggle);
  CHECK(kaggle.workers == Strings{"localhost"});
  CHECK(Alarms(kaggle).empty());
}

TEST_CASE("One host of a pod runs alone with a stale topology") {
  const Tpu tpu = Examined(
      ContainerOf("tpu7x-32", {{"TPU_ACCELERATOR_TYPE", "tpu7x-8"},
                               {"TPU_TOPOLOGY", "2x2x4"},
                               {"TPU_HOST_BOUNDS", "1,1,1"},
                               {"TPU_WORKER_HOSTNAMES", "localhost"},
                               {"TPU_PROCESS_ADDRESSES", "localhost:8471"},
                               {"TPU_WORKER_ID", "0"}}));
  CHECK(tpu.topology == "2x2x1");
  CHECK(tpu.launch.world_size == 1);
  CHECK(Alarms(tpu).empty());
}

TEST_CASE("A multislice rank counts through the slices") {
  const Tpu tpu =
      Resolved(GkePodWith({{"MEGASCALE_NUM_SLICES", "3"},
                           {"MEGASCALE_SLICE_ID", "2"},
                           {"MEGASCALE_COORDINATOR_ADDRESS", "first:8081"}}));
  CHECK(tpu.launch.rank == 10);
  CHECK(tpu.launch.world_size == 12);
  CHECK(tpu.launch.coordinator_host == "first");
  CHECK_FALSE(
      Resolved(GkePodWith({{"MEGASCALE_NUM_SLICES", "3"}})).launch.rank);
}

TEST_CASE("The metadata server's address follows the overrides") {
  const auto url = [](Variables env) {
    ReplaySystem system(Capture{.env = std::move(env)});
    return MetadataRequest(system, "x").url;
  };
  CHECK(url({}) == "http://metadata.google.internal/computeMetadata/v1/x");
  CHECK(url({{"GCE_METADATA_HOST", ""}, {"GCE_METADATA_IP", "::1"}}) ==
        "http://[::1]/computeMetadata/v1/x");
  CHECK(url({{"GCE_METADATA_HOST", "http://localhost:81/"},
             {"GCE_METADATA_IP", "::1"}}) ==
        "http://localhost:81/computeMetadata/v1/x");
}

}  // namespace
}  // namespace tpuresolve::inline v1
