#include "tpuresolve/mesh.h"

#include <algorithm>
#include <numeric>
#include <random>
#include <set>
#include <vector>

#include "topology/device_grid.h"
#include "topology/mesh_axes.h"
#include "topology/ring.h"
#include "unit/support.h"

namespace tpuresolve::inline v1 {

namespace {

absl::StatusOr<MeshPlan> TryPlan(const char* type, const char* axes,
                                 int slices = 0,
                                 std::optional<int64_t> bytes = {}) {
  ASSIGN_OR_RETURN(const std::vector<AxisSize> sizes, ParseAxes(axes));
  return PlanMesh({{.type = type, .slices = slices}, sizes, bytes});
}

std::vector<int> OfEachAxis(const MeshPlan& plan, int MeshAxis::*measure) {
  std::vector<int> values;
  values.reserve(plan.axes.size());
  for (const MeshAxis& axis : plan.axes) values.push_back(axis.*measure);
  return values;
}

std::vector<int> PlannedSteps(const char* type, const char* axes) {
  return OfEachAxis(Must(TryPlan(type, axes)), &MeshAxis::longest_step);
}

PlacedDevices PlacedInIdOrder(const char* type) {
  const Topology topology = Must(DescribeTopology(type));
  PlacedDevices placed{.device_kind = *topology.names.device_kind};
  for (int id = 0; id < topology.slice.devices; ++id) {
    const Device device = DeviceAt(topology, id);
    placed.devices.push_back({id, device.coords, device.core_on_chip});
  }
  return placed;
}

TEST_CASE(
    "A ring visits its box once, with the longest step that was foretold") {
  std::mt19937 random(6);
  for (int round = 0; round < 300; ++round) {
    std::vector<Strand> strands;
    int size = 1;
    const auto add = [&](int count, int hops) {
      strands.push_back({count, hops, size, count == 2 || random() % 3 == 0});
      size *= count;
    };
    for (auto left = 1 + random() % 3; left > 0; --left)
      add(static_cast<int>(2 + random() % 4),
          static_cast<int>(1 + random() % 3));
    if (random() % 2 == 0) add(2, 0);
    std::vector<int> ring = RingThrough(strands);
    int longest = 0;
    for (size_t i = 0; i < ring.size(); ++i) {
      int step = 0;
      for (const Strand& strand : strands) {
        const int gap = std::abs(ring[i] / strand.id_stride % strand.count -
                                 ring[(i + 1) % ring.size()] /
                                     strand.id_stride % strand.count);
        step += strand.hops *
                (strand.closed ? std::min(gap, strand.count - gap) : gap);
      }
      longest = std::max(longest, step);
    }
    CHECK(longest == LongestRingStep(strands));
    std::ranges::sort(ring);
    CHECK(ring == Multiples(size, 1));
  }
}

TEST_CASE("The busiest axis gets single hops first") {
  CHECK(PlannedSteps("v5e-16", "data=2,model=8") == std::vector{2, 1});
  CHECK(PlannedSteps("v5e-16", "data=4,model=4") == std::vector{2, 1});
  CHECK(PlannedSteps("v5e-16", "data=-1,model=4,expert=1") ==
        std::vector{2, 1, 0});
  CHECK(PlannedSteps("v5p-128", "a=2,b=2,c=2,d=8") == std::vector{1, 1, 1, 1});
  CHECK(PlannedSteps("v5p-4x12x12", "a=-1,b=9").back() == 2);
  CHECK(PlannedSteps("v5p-256_twisted", "all=-1") == std::vector{1});
  CHECK(PlannedSteps("tpu7x-8", "data=4,model=2") == std::vector{1, 0});
  CHECK(PlannedSteps("v5e-1", "only=-1") == std::vector{0});
}

TEST_CASE(
    "Among equals, whole physical axes win, and the busiest gets a chip's two "
    "cores") {
  const MeshPlan cube = Must(TryPlan("v5p-128", "a=4,b=4,c=4"));
  for (const MeshAxis& axis : cube.axes) CHECK(axis.physical_axes.size() == 1);
  CHECK(OfEachAxis(cube, &MeshAxis::rings_per_link) == std::vector{1, 1, 1});
  const MeshAxis model = Must(TryPlan("tpu7x-128", "a=2,b=8,c=8")).axes.back();
  CHECK(model.physical_axes.back() == "core");
  CHECK(model.rings_per_link == 1);
}

TEST_CASE("Only the first axis crosses slices") {
  const MeshPlan plan = Must(TryPlan("v5e-16", "data=6,model=-1", 3));
  CHECK(plan.axes[0].crosses_slices);
  CHECK_FALSE(plan.axes[1].crosses_slices);
  REQUIRE(plan.device_ids.size() == 48);
  for (size_t i = 0; i < plan.device_ids.size(); ++i)
    CHECK(plan.device_ids[i] / 16 == static_cast<int>(i / 16));
}

TEST_CASE("The bound on an all-reduce follows the links that a ring has") {
  const auto bounds = [](const char* type, const char* axes, int slices,
                         int64_t bytes) {
    return Must(TryPlan(type, axes, slices, bytes)).axes;
  };
  const auto near = [](const MeshAxis& axis, double seconds) {
    return std::abs(axis.all_reduce_seconds.value() / seconds - 1) < 1e-9;
  };
  constexpr int64_t kGigabyte = 1'000'000'000;
  const auto torus = bounds("v5p-128", "a=16,b=4", 1, kGigabyte);
  CHECK(near(torus[1], 2 * 0.75 / 200));
  CHECK(near(torus[0], 2 * (15.0 / 16) / 400));
  CHECK(near(bounds("v5e-4", "a=2,b=2", 1, kGigabyte)[1], 2 * 0.5 / 50));
  CHECK(near(bounds("v5p-128", "a=16,b=4", 1, 1)[1], 4e-6));
  CHECK(near(bounds("v6e-4", "a=2,b=4", 2, kGigabyte)[0], 2 * 0.5 / 12.5));
  CHECK_FALSE(bounds("v4-8", "a=2,b=4", 2, kGigabyte)[0]
                  .all_reduce_seconds.has_value());
}

TEST_CASE("Sizes that cannot work are refused, with some that can") {
  constexpr Code kInvalid = Code::kInvalidArgument;
  CHECK(FailsWith(TryPlan("v5e-16", "data=3,model=-1"), kInvalid,
                  "data=2,model=8"));
  CHECK(FailsWith(TryPlan("v5e-16", "data=4,model=8"), kInvalid,
                  "data=2,model=8"));
  CHECK(FailsWith(TryPlan("v5e-16", "data=1,model=32", 2), kInvalid,
                  "data=2,model=16"));
  CHECK(FailsWith(TryPlan("v5e-16", "a=2000000000,b=2000000000"), kInvalid,
                  "a=1,b=16"));
  CHECK(FailsWith(TryPlan("v5e-16", "a=-1,b=-1"), kInvalid, "only one"));
  CHECK(FailsWith(TryPlan("v5e-16", "a=4,a=4"), kInvalid, "two axes"));
  CHECK(FailsWith(TryPlan("v5e-16", "a=0,b=-1"), kInvalid, "positive"));
  CHECK(FailsWith(TryPlan("v5e-16", "4,4"), kInvalid, "a name and a size"));
  CHECK(FailsWith(TryPlan("v5p-4x4x65536", "a=-1"), kInvalid, "limited"));
  CHECK(PlannedSteps("v5e-16", " data = 2 , model = -1 ,\r\n") ==
        std::vector{2, 1});
}

TEST_CASE("A mesh in plain row order is scored by its closing steps") {
  const MeshPlan rows = Must(
      ScoreMesh(PlacedInIdOrder("v5e-16"), {{"a", 2}, {"b", 2}, {"c", 4}}));
  CHECK(OfEachAxis(rows, &MeshAxis::longest_step) == std::vector{2, 1, 3});
  CHECK(OfEachAxis(rows, &MeshAxis::rings_per_link) == std::vector{2, 1, 1});
  CHECK(rows.axes[2].physical_axes == Strings{"x"});
}

TEST_CASE(
    "Devices are arranged by their coordinates, whatever their order and ids") {
  PlacedDevices placed = PlacedInIdOrder("tpu7x-64");
  for (PlacedDevice& device : placed.devices) device.id += 1000;
  std::shuffle(placed.devices.begin(), placed.devices.end(), std::mt19937(7));
  std::vector<int> ids;
  for (const int position :
       Must(ArrangeDevices(placed, {{"a", -1}, {"b", 8}})).order)
    ids.push_back(placed.devices[static_cast<size_t>(position)].id - 1000);
  CHECK(ids == Must(TryPlan("tpu7x-64", "a=-1,b=8")).device_ids);

  constexpr Code kInvalid = Code::kInvalidArgument;
  placed.devices.back() = placed.devices.front();
  CHECK(FailsWith(ArrangeDevices(placed, {{"a", -1}}), kInvalid, "same place"));
  placed.devices.pop_back();
  CHECK(FailsWith(ArrangeDevices(placed, {{"a", -1}}), kInvalid, "must fill"));
  placed.topology = Must(DescribeTopology("tpu7x-8"));
  CHECK(FailsWith(ScoreMesh(placed, {{"a", -1}}), kInvalid, "outside"));
}

TEST_CASE("A part of a slice does not count on links that it lacks") {
  PlacedDevices part = PlacedInIdOrder("v5p-256");
  part.devices.resize(64);
  part.topology = Must(DescribeTopology("v5p-256"));
  const std::vector<AxisSize> axes = {{"a", 4}, {"b", 4}, {"c", 4}};
  PlacedDevices arranged = part;
  arranged.devices.clear();
  for (const int position : Must(ArrangeDevices(part, axes)).order)
    arranged.devices.push_back(part.devices[static_cast<size_t>(position)]);
  const MeshPlan plan = Must(ScoreMesh(arranged, axes));
  CHECK(OfEachAxis(plan, &MeshAxis::longest_step) == std::vector{2, 1, 1});
  CHECK_FALSE(plan.accelerator_type.has_value());
}

}  // namespace

}  // namespace tpuresolve::inline v1
