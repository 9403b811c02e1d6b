#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "topology/spelling.h"
#include "unit/support.h"

namespace tpuresolve::inline v1 {
namespace {

std::vector<Strings> ReadCsv(const std::string& path) {
  const std::string text = ReadTestFile(path);
  std::vector<Strings> rows;
  for (const std::string_view line : SplitList(Cut(text, "\n").second, "\n")) {
    const auto cells = SplitList(line);
    rows.emplace_back(cells.begin(), cells.end());
  }
  return rows;
}

TEST_CASE("The rules reproduce every known shape") {
  const auto rows = ReadCsv("data/shapes.csv");
  REQUIRE(rows.size() > 1000);
  for (const Strings& row : rows) {
    INFO(Join(row));
    const Topology stated =
        Must(DescribeTopology(row[0], row[1], *ParseInt(row[4])));
    CHECK(stated.topology == row[1]);
    CHECK(stated.slice.chips == ParseInt(row[2]));
    CHECK(stated.slice.hosts == ParseInt(row[3]));
    CHECK(stated.host.chips == ParseInt(row[4]));
    if (row[5] == "yes") {
      const Topology usual = Must(DescribeTopology(row[0]));
      CHECK(usual.topology == row[1]);
      CHECK(usual.slice.hosts == ParseInt(row[3]));
    }
    if (row.size() > 6)
      CHECK(GenerationOfGkeLabel(row[6]) == GenerationOfType(row[0]));
    if (row.size() > 7)
      CHECK(GenerationOfMachineFamily(Cut(row[7], "-").first) ==
            GenerationOfType(row[0]));
  }
}

TEST_CASE("Devices have the coordinates that JAX printed on real TPUs") {
  const auto rows = ReadCsv("data/jax_devices.csv");
  REQUIRE(rows.size() > 100);
  for (const Strings& row : rows) {
    const Device device =
        DeviceAt(Must(DescribeTopology(row[0], row[1])), *ParseInt(row[2]));
    CHECK(Format("{},{},{},{}", device.id, device.host,
                 BoundsText(device.coords), device.core_on_chip) ==
          Join({row.begin() + 2, row.end()}, ","));
  }
}

TEST_CASE("Types are read in every spelling") {
  for (const char* spelling : {"v5litepod-16", "V5E-16", " v5lite-16\r\n",
                               "v5e-4x4", "TPU-V5LITEPOD-16", "v5e-4×4"}) {
    CHECK(Must(DescribeTopology(spelling)).accelerator_type == "v5litepod-16");
  }
  CHECK(Must(DescribeTopology("v7x-8")).accelerator_type == "tpu7x-8");
  CHECK(Must(DescribeTopology("v5p-4x8x68")).accelerator_type == "v5p-4352");
}

TEST_CASE("Wrap-around follows the generation") {
  using Wrap = std::array<bool, 3>;
  CHECK(Must(DescribeTopology("v4-64")).wrap == Wrap{false, false, false});
  CHECK(Must(DescribeTopology("v4-128")).wrap == Wrap{true, true, true});
  CHECK(Must(DescribeTopology("v6e-128")).wrap == Wrap{false, true, false});
  CHECK(Must(DescribeTopology("v3-512")).wrap == Wrap{false, false, false});
  CHECK(Must(DescribeTopology("v2-512")).wrap == Wrap{true, true, false});
  CHECK(Must(DescribeTopology("v3-2048")).bisection_links == 64);
}

TEST_CASE("A type or shape that does not exist is refused, with what does") {
  constexpr Code kInvalid = Code::kInvalidArgument;
  CHECK(FailsWith(DescribeTopology("v4-7"), kInvalid, "v4-8"));
  CHECK(
      FailsWith(DescribeTopology("v5p-200"), kInvalid, "v5p-128 and v5p-256"));
  CHECK(FailsWith(DescribeTopology("v9-8"), kInvalid, "such as"));
  CHECK(FailsWith(DescribeTopology("tpu8t-8"), kInvalid, "not known yet"));
  CHECK(FailsWith(DescribeTopology("v8i-8"), kInvalid, "of 8i"));
  CHECK(FailsWith(DescribeTopology("v4-32", "4x4x4"), kInvalid, "has 64"));
  CHECK(FailsWith(DescribeTopology("v4-128", "2x4x8"), kInvalid,
                  "multiple of 4"));
  CHECK(FailsWith(DescribeTopology("v6e-16", "2x2x4"), kInvalid, "flat"));
  CHECK(FailsWith(DescribeTopology("v5p-99999999999999999999"), kInvalid,
                  "limit of 1048576"));
  CHECK(FailsWith(DescribeTopology("v5p-1024x1024x4"), kInvalid,
                  "limit of 1048576"));
}

TEST_CASE("In any shape each place has one device, and each host its share") {
  std::mt19937 random(1);
  for (int round = 0; round < 40; ++round) {
    const auto side = [&] { return 4 * (1 + random() % 4); };
    const Topology topology = Must(
        DescribeTopology(Format("{}-{}x{}x{}", round % 2 == 0 ? "v5p" : "tpu7x",
                                side(), side(), side())));
    std::set<std::pair<Extent, int>> places;
    std::map<int, int> per_host;
    for (int id = 0; id < *topology.slice.devices; ++id) {
      const Device device = DeviceAt(topology, id);
      places.emplace(device.coords, device.core_on_chip);
      ++per_host[device.host];
    }
    CHECK(std::ssize(places) == topology.slice.devices);
    CHECK(std::ssize(per_host) == topology.slice.hosts);
    CHECK(std::ranges::all_of(per_host, [&](const auto& host) {
      return host.second == topology.host.devices;
    }));
  }
}

TEST_CASE("The TopologyProto has TensorFlow's bytes") {
  CHECK(absl::BytesToHexString(
            SerializeTopologyProto(Must(DescribeTopology("v4-8")))) ==
        "0a040202010110011804221000000000010000000001000001010000");
}

TEST_CASE("Device names parse, print and match") {
  const auto canonical = [](const char* text) {
    return ToString(Must(ParseDeviceName(text)));
  };
  CHECK(canonical("/task:1/device:tpu:3/job:worker") ==
        "/job:worker/task:1/device:TPU:3");
  CHECK(canonical("/cpu:0") == "/device:CPU:0");
  CHECK(canonical("TPU_SYSTEM:0") == "/device:TPU_SYSTEM:0");
  CHECK(canonical("/job:*/device:TPU") == "/device:TPU:*");
  CHECK(canonical("/").empty());
  for (const char* bad :
       {"/task:-1", "/job:1a", "/device:TPU:x", "/rack:1", "/job:"})
    CHECK_FALSE(ParseDeviceName(bad).ok());

  const DeviceName name{"worker", 0, 1, "TPU", 3};
  CHECK(Matches(Must(ParseDeviceName("/task:1/device:TPU:*")), name));
  CHECK_FALSE(Matches(Must(ParseDeviceName("/job:localhost")), name));
  CHECK_FALSE(Matches(name, Must(ParseDeviceName("TPU:3"))));
}

TEST_CASE("Any device name survives printing and parsing") {
  std::mt19937 random(2);
  const auto number = [&]() -> std::optional<int> {
    return random() % 2 == 0 ? std::optional(static_cast<int>(random() % 999))
                             : std::nullopt;
  };
  for (int round = 0; round < 500; ++round) {
    DeviceName name{.replica = number(), .task = number(), .index = number()};
    if (const auto suffix = number()) name.job = Format("job_{}", *suffix);
    if (number()) name.type = "TPU_SYSTEM";
    CHECK(Must(ParseDeviceName(ToString(name))) == name);
  }
}

}  // namespace
}  // namespace tpuresolve::inline v1
