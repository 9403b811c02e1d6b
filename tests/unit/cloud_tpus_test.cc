// The parts of finding and listing TPUs that need no server.

#include <string>

#include "node_arch/compute_api.h"
#include "node_arch/queued_resource.h"
#include "node_arch/resource_path.h"
#include "support.h"
#include "tpuresolve/listing.h"

namespace tpuresolve::inline v1 {

namespace {

TEST_CASE("Only a well-formed path is taken from a link") {
  const auto parsed = [](const char* text) {
    const auto path = ParseResourcePath(text);
    return path ? ToString(*path) : "none";
  };
  CHECK(parsed(
            "https://host.test/v1/projects/a.b:p/global/instanceTemplates/t") ==
        "projects/a.b:p/global/instanceTemplates/t");
  for (const char* bad :
       {"", "projects/p/zones/z/instances", "projects/p/zones/../instances/n",
        "projects/p/zones/z/instances/n?x=1",
        "projects/p/zones/z/instances/n/stop",
        "projects/p/planets/z/instances/n"})
    CHECK(parsed(bad) == "none");
}

TEST_CASE("A region is told from a zone") {
  CHECK(RegionOf("europe-west10-a") == "europe-west10");
  CHECK(RegionOf("us-central1-ai1a") == "us-central1");
  CHECK(RegionOf("us-east5") == "us-east5");
  CHECK_FALSE(IsRegion(""));
}

TEST_CASE("A replay reads of an instance what the live run read") {
  const Json instance = Must(ParseJsonObject(R"({
      "name": "n", "zone": "x/zones/z", "machineType": "x/ct5p-hightpu-4t",
      "status": "RUNNING", "networkInterfaces": [{"ipv6Address": "fd00::1"}],
      "metadata": {"items": [{"key": "created-by", "value": "a secret"},
        {"key": "kube-labels", "value": "cloud.google.com/gke-tpu-topology=secret"}]}})"));
  const Json kept = KeepInstanceFacts(instance);
  CHECK_FALSE(Contains(Dump(kept), "secret"));
  CHECK(Dump(KeepInstanceFacts(kept)) == Dump(kept));
  const Node node = AsNode(ReadInstanceFacts(kept), "p");
  CHECK(node.accelerator_type == "v5p-8");
  CHECK(node.Endpoints().at(0) == "[fd00::1]:8470");
}

TEST_CASE("Values of the wrong type are taken for absent") {
  for (const char* odd : {"null", "1", "\"x\"", "[1]", "[[]]", "{\"x\": []}"}) {
    const std::string text = Format(
        R"({{"state": {0}, "tpu": {{"nodeSpec": {0}}}, "metadata": {{"items": {0}}},
             "networkInterfaces": {0}, "scheduling": {0}, "resourceStatus": {0},
             "machineType": "ct6e-standard-1t"}})",
        odd);
    const Json kept = Must(ParseJsonObject(KeepQueuedFacts(text)));
    CHECK(ReadQueuedResource(kept, {}).state.empty());
    CHECK(ReadInstanceFacts(KeepInstanceFacts(Must(ParseJsonObject(text))))
              .address.empty());
  }
}

TEST_CASE("A listed TPU keeps to one line, and its name stays text") {
  const TpuList list{.project = "p",
                     .complete = true,
                     .tpus = {{.name = "\x1b[2J" + std::string(60, 'n'),
                               .kind = "node",
                               .zone = "z",
                               .age_seconds = 7200}}};
  const std::string text = ToText(list, {.width = 40});
  const auto lines = SplitList(text, "\n");
  REQUIRE(lines.size() == 3);
  CHECK(lines[1].ends_with("2h"));
  CHECK_FALSE(Contains(text, "\x1b"));
}

}  // namespace

}  // namespace tpuresolve::inline v1
