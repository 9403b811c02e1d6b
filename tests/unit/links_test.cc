#include "topology/links.h"

#include <algorithm>
#include <deque>
#include <limits>
#include <numeric>
#include <random>
#include <vector>

#include "tpuresolve/topology.h"
#include "unit/support.h"

namespace tpuresolve::inline v1 {

namespace {

using ChipGraph = std::vector<std::vector<size_t>>;

ChipGraph GraphOfLinks(const Topology& topology) {
  const Fabric fabric = FabricOf(topology);
  ChipGraph graph(static_cast<size_t>(*topology.slice.chips));
  for (const Link& link : ListLinks(topology)) {
    const auto source = static_cast<size_t>(fabric.IndexOf(link.source));
    const auto target = static_cast<size_t>(fabric.IndexOf(link.target));
    graph[source].push_back(target);
    graph[target].push_back(source);
  }
  return graph;
}

std::vector<int> SearchedHops(const ChipGraph& graph, size_t start) {
  std::vector<int> hops(graph.size(), -1);
  hops[start] = 0;
  for (std::deque<size_t> queue = {start}; !queue.empty(); queue.pop_front()) {
    for (const size_t next : graph[queue.front()]) {
      if (hops[next] >= 0) continue;
      hops[next] = hops[queue.front()] + 1;
      queue.push_back(next);
    }
  }
  return hops;
}

template <typename InHalf>
int LinksCut(const ChipGraph& graph, const InHalf& in_half) {
  int cut = 0;
  for (size_t chip = 0; chip < graph.size(); ++chip) {
    if (in_half(chip))
      cut += static_cast<int>(std::ranges::count(graph[chip], false, in_half));
  }
  return cut;
}

std::vector<Topology> SlicesOfEveryWiring() {
  std::vector<Topology> slices;
  for (const char* type :
       {"v5e-1", "v3-32", "v6e-8", "v6e-2x16", "v6e-128", "v6e-256", "v4-16",
        "tpu7x-64", "tpu7x-128", "v5p-4x4x12", "v5p-4x4x8_twisted",
        "v5p-4x8x8_twisted", "v4-8x4x4_twisted", "v4-8x4x8_twisted",
        "v5p-8x8x16_twisted", "v5p-8x16x16_twisted"})
    slices.push_back(Must(DescribeTopology(type)));
  std::mt19937 random(3);
  for (int round = 0; round < 8; ++round) {
    const auto side = [&] { return 4 * (1 + random() % 3); };
    Topology topology =
        Must(DescribeTopology(Format("v5p-{}x{}x{}", side(), side(), side())));
    // As a platform may state it.
    for (bool& wraps : topology.wrap) wraps = random() % 2 == 0;
    slices.push_back(Must(TopologyFromJson(ToJson(topology))));
  }
  return slices;
}

TEST_CASE(
    "Hops, neighbours and the diameter agree with a search of the links") {
  std::mt19937 random(4);
  for (const Topology& topology : SlicesOfEveryWiring()) {
    INFO(topology.topology << " twisted " << topology.twisted);
    const ChipGraph graph = GraphOfLinks(topology);
    CHECK(std::ssize(ListLinks(topology)) == topology.num_links);
    const int cores = topology.devices_per_chip;
    int farthest = 0;
    // A corner is as far from another chip as any chip is.
    for (const size_t start :
         {size_t{0}, random() % graph.size(), random() % graph.size()}) {
      const std::vector<int> searched = SearchedHops(graph, start);
      const int from = static_cast<int>(start) * cores;
      std::vector<int> near;
      int wrong = 0;
      for (int id = 0; id < topology.slice.devices; ++id) {
        const int hops = searched[static_cast<size_t>(id / cores)];
        wrong += *Hops(topology, from, id) == hops ? 0 : 1;
        if (hops == 1) near.push_back(id);
      }
      CHECK(wrong == 0);
      CHECK(Must(Neighbors(topology, from)) == near);
      farthest = std::max(farthest, std::ranges::max(searched));
    }
    CHECK(topology.diameter == farthest);
  }
}

TEST_CASE("Following a route link by link leads to its end") {
  std::mt19937 random(5);
  for (const Topology& topology : SlicesOfEveryWiring()) {
    const Fabric fabric = FabricOf(topology);
    std::uniform_int_distribution<int> any_chip(0, *topology.slice.chips - 1);
    for (int round = 0; round < 50; ++round) {
      Extent at = fabric.ChipAt(any_chip(random));
      const Extent end = fabric.ChipAt(any_chip(random));
      const Extent route = fabric.Route(at, end);
      for (size_t axis = 0; axis < route.size(); ++axis) {
        for (int hop = 0; hop < std::abs(route[axis]); ++hop)
          at = fabric.Next(at, axis, route[axis] > 0 ? 1 : -1).value();
      }
      CHECK(at == end);
    }
  }
}

TEST_CASE("The bisection is the fewest links that a flat cut meets") {
  for (const Topology& topology : SlicesOfEveryWiring()) {
    const ChipGraph graph = GraphOfLinks(topology);
    const Fabric fabric = FabricOf(topology);
    int fewest = graph.size() == 1 ? 0 : std::numeric_limits<int>::max();
    for (size_t axis = 0; axis < fabric.shape.size(); ++axis) {
      if (fabric.shape[axis] == 1) continue;
      fewest =
          std::min(fewest, LinksCut(graph, [&](size_t chip) {
                     return 2 * fabric.ChipAt(static_cast<int>(chip))[axis] <
                            fabric.shape[axis];
                   }));
    }
    CHECK(topology.bisection_links == fewest);
  }
}

TEST_CASE("On 16 chips no way to halve the slice beats the bisection") {
  for (const char* type : {"v5e-4x4", "v5e-2x8", "v4-2x2x4"}) {
    const Topology topology = Must(DescribeTopology(type));
    const ChipGraph graph = GraphOfLinks(topology);
    std::vector<int> half(16);
    std::fill(half.begin() + 8, half.end(), 1);
    int fewest = topology.num_links;
    do {
      fewest = std::min(fewest, LinksCut(graph, [&](size_t chip) {
                          return half[chip] == 1;
                        }));
    } while (std::next_permutation(half.begin() + 1, half.end()));
    CHECK(topology.bisection_links == fewest);
  }
}

TEST_CASE("A twist shifts the long axes, and shortens the slice") {
  const Topology twisted = Must(DescribeTopology("v5p-256", "4x4x8_TWISTED"));
  CHECK(Must(Neighbors(twisted, 0)) == std::vector{1, 4, 16, 67, 76, 112});
  CHECK(twisted.diameter == 6);
  CHECK(Must(DescribeTopology("v5p-256")).diameter == 8);
  CHECK(FailsWith(Hops(twisted, 0, 128), Code::kInvalidArgument, "0 to 127"));
  CHECK(FailsWith(Neighbors(twisted, -1), Code::kInvalidArgument, "0 to 127"));
}

TEST_CASE("The platform says whether a slice is twisted") {
  const auto twisted = [](const char* type, Variables env) {
    const Tpu tpu = Resolved(HostOf(type, std::move(env)));
    CHECK(Alarms(tpu).empty());
    CHECK(Must(DescribeTopology(tpu)).twisted == tpu.twisted);
    return tpu.twisted == true;
  };
  CHECK_FALSE(twisted("v5p-256", {}));
  CHECK(twisted("v5p-256", {{"TPU_TOPOLOGY_ALT", "true"}}));
  CHECK(twisted("v5p-256", {{"TPU_TOPOLOGY", "4x4x8"}, {"ALT", "True"}}));
  CHECK(twisted("v5p-256", {{"TPU_TOPOLOGY", "4x4x8_twisted"}}));
  CHECK_FALSE(
      twisted("v5p-256", {{"TPU_TOPOLOGY_ALT", "false"}, {"ALT", "1"}}));
  CHECK_FALSE(twisted("v5p-128", {{"TPU_TOPOLOGY_ALT", "true"}}));
  const Tpu from_metadata = Resolved(HostWithMetadata(
      "v4-256",
      {{"tpu-env",
        "ACCELERATOR_TYPE: 'v4-256'\nTOPOLOGY: '4x4x8'\nALT: 'true'\n"}}));
  CHECK(from_metadata.twisted == true);
}

TEST_CASE("Pictures mark this host, in its own slice only") {
  Topology topology = Must(DescribeTopology("v5e-16"));
  CHECK_FALSE(Contains(ToSvg(topology), "this machine"));
  topology.this_host = 2;
  CHECK(Contains(ToText(topology), "╔host 2══╗┌host 3──┐"));
  CHECK(Contains(ToSvg(topology), "this machine, which is host 2"));
  CHECK(Contains(ToSvg(topology), ">host 3<"));
  topology.num_slices = 9;
  topology.this_slice = 7;

  const std::string text = ToText(Must(TopologyFromJson(ToJson(topology))));
  CHECK(text.find("╔host 2") > text.find("Slice 7 (this one)"));
  CHECK(Contains(text, "╔host 2"));

  Topology pod = Must(DescribeTopology("tpu7x-4x64x64"));
  pod.this_host = 2001;
  CHECK(Contains(ToText(pod), "*2001"));
}

}  // namespace

}  // namespace tpuresolve::inline v1
