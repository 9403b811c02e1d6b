#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/findings.h"
#include "base/json_fields.h"
#include "base/text.h"
#include "report/formats.h"
#include "topology/slice.h"
#include "tpuresolve/report.h"

namespace tpuresolve::inline v1 {

// The key is the member's name. Keys are a promise: add, but never rename.
#define FIELD(member) field(#member, value.member)

template <>
struct Fields<Architecture> {
  static constexpr auto kNames = kArchitectureNames;
};

template <>
struct Fields<Severity> {
  static constexpr auto kNames = kSeverityNames;
};

template <>
struct Fields<Finding> {
  static void List(auto& value, auto& field) {
    FIELD(code);
    FIELD(severity);
    FIELD(message);
    FIELD(fix);
    FIELD(command);
    FIELD(note);
    FIELD(subject);
  }
};

template <>
struct Fields<Holder> {
  static void List(auto& value, auto& field) {
    FIELD(pid);
    FIELD(name);
    FIELD(user);
    FIELD(age_seconds);
    FIELD(container);
    FIELD(relation);
    FIELD(evidence);
  }
};

template <>
struct Fields<Chip> {
  static void List(auto& value, auto& field) {
    FIELD(pci_address);
    FIELD(pci_device);
    FIELD(driver);
    FIELD(nodes);
    FIELD(numa_node);
    FIELD(present);
    FIELD(available);
    FIELD(holders);
  }
};

template <>
struct Fields<HostCounts> {
  static void List(auto& value, auto& field) {
    FIELD(chips);
    FIELD(cores);
    FIELD(devices);
  }
};

template <>
struct Fields<SliceCounts> {
  static void List(auto& value, auto& field) {
    FIELD(hosts);
    FIELD(chips);
    FIELD(cores);
    FIELD(devices);
  }
};

template <>
struct Fields<Launch> {
  static void List(auto& value, auto& field) {
    FIELD(rank);
    FIELD(world_size);
    FIELD(coordinator_host);
  }
};

template <>
struct Fields<DeviceUsage> {
  static void List(auto& value, auto& field) {
    FIELD(device_id);
    FIELD(hbm_used_bytes);
    FIELD(hbm_total_bytes);
    FIELD(duty_cycle_percent);
  }
};

template <>
struct Fields<RemoteDevice> {
  static void List(auto& value, auto& field) {
    FIELD(name);
    FIELD(type);
    FIELD(memory_limit_bytes);
  }
};

template <>
struct Fields<RemoteWorker> {
  static void List(auto& value, auto& field) {
    FIELD(address);
    FIELD(devices);
    FIELD(error);
  }
};

template <>
struct Fields<HostGroup> {
  static void List(auto& value, auto& field) {
    FIELD(hosts);
    FIELD(traits);
  }
};

template <>
struct Fields<Tpu> {
  static void List(auto& value, auto& field) {
    FIELD(simulated);
    FIELD(architecture);
    FIELD(local);
    FIELD(platform);
    FIELD(name);
    FIELD(project);
    FIELD(zone);
    FIELD(state);
    FIELD(health);
    FIELD(generation);
    FIELD(accelerator_type);
    FIELD(topology);
    FIELD(wrap);
    FIELD(host);
    FIELD(slice);
    FIELD(num_accelerators);
    FIELD(worker_id);
    FIELD(workers);
    FIELD(process_hosts);
    FIELD(slice_id);
    FIELD(num_slices);
    FIELD(launch);
    FIELD(master);
    FIELD(cluster_spec);
    FIELD(logical_devices);
    FIELD(gcs_devices);
    FIELD(remote_workers);
    FIELD(chips);
    FIELD(usage);
    FIELD(packages);
    FIELD(host_groups);
    FIELD(narrowed_by);
    FIELD(checked);
    FIELD(sources);
    FIELD(findings);
  }
};

template <>
struct Fields<Topology> {
  static void List(auto& value, auto& field) {
    FIELD(generation);
    FIELD(accelerator_type);
    FIELD(topology);
    FIELD(wrap);
    FIELD(chip_bounds);
    FIELD(chips_per_host_bounds);
    FIELD(host_bounds);
    FIELD(devices_per_chip);
    FIELD(host);
    FIELD(slice);
  }
};

template <>
struct Fields<GcsAccess> {
  static void List(auto& value, auto& field) {
    FIELD(identity);
    FIELD(source);
    FIELD(credentials_file);
    FIELD(credentials_type);
    FIELD(bucket);
    FIELD(read);
    FIELD(write);
    FIELD(gcs_devices);
    FIELD(findings);
  }
};

template <>
struct Fields<LaunchSettings> {
  static void List(auto& value, auto& field) {
    FIELD(env);
    FIELD(coordinator_address);
    FIELD(num_processes);
    FIELD(process_id);
  }
};

template <>
struct Fields<Comparison> {
  static void List(auto& value, auto& field) {
    FIELD(groups);
    FIELD(findings);
  }
};

#undef FIELD

namespace {

constexpr int kSchema = 1;

std::string Document(OrderedJson members,
                     JsonLayout layout = JsonLayout::kIndented) {
  OrderedJson document = {{"schema", kSchema}};
  for (auto member = members.begin(); member != members.end(); ++member)
    document[member.key()] = std::move(*member);
  return Dump(document, layout == JsonLayout::kIndented ? 2 : -1);
}

// Its reports told these facts only through their sources.
void MigrateFirstRelease(Tpu& tpu) {
  for (const char* topic : {"holders", "packages"}) {
    if (tpu.sources.contains(topic)) tpu.checked.emplace_back(topic);
  }
  if (const auto source = tpu.sources.find("num_accelerators");
      source != tpu.sources.end() && source->second.starts_with("TPU_"))
    tpu.narrowed_by = source->second;
}

OrderedJson EncodeMetricValue(const MetricValue& value) {
  return std::visit(
      []<typename T>(const T& held) {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return OrderedJson();
        } else {
          return OrderedJson(held);
        }
      },
      value);
}

OrderedJson EncodeMetricTable(const MetricTable& table) {
  OrderedJson units = OrderedJson::object();
  for (const MetricColumn& column : table.columns) {
    if (!column.unit.empty()) units[column.key] = column.unit;
  }
  OrderedJson rows = OrderedJson::array();
  for (const std::vector<MetricValue>& values : table.rows) {
    OrderedJson& row = rows.emplace_back(OrderedJson::object());
    for (size_t i = 0; i < std::min(values.size(), table.columns.size()); ++i)
      row[table.columns[i].key] = EncodeMetricValue(values[i]);
  }
  return {{"name", table.name},
          {"units", std::move(units)},
          {"rows", std::move(rows)},
          {"unavailable", Encode(table.unavailable)}};
}

}  // namespace

std::string ToJson(const Tpu& tpu, JsonLayout layout) {
  return Document(Encode(tpu), layout);
}
std::string JsonFrame(const Frame& frame) {
  return ToJson(frame.snapshot.tpu, frame.streaming ? JsonLayout::kOneLine
                                                    : JsonLayout::kIndented) +
         "\n";
}
std::string ToJson(const GcsAccess& access) { return Document(Encode(access)); }
std::string ToJson(const LaunchSettings& settings) {
  return Document(Encode(settings));
}
std::string ToJson(const Comparison& comparison) {
  return Document(Encode(comparison));
}
std::string ToJson(const std::vector<Finding>& findings) {
  return Document({{"findings", Encode(findings)}});
}

std::string ToJson(const absl::Status& error, JsonLayout layout) {
  return Document({{"error",
                    {{"code", absl::StatusCodeToString(error.code())},
                     {"message", Message(error)}}}},
                  layout);
}

std::string ToJson(const std::vector<MetricTable>& metrics, JsonLayout layout) {
  OrderedJson members = {{"metrics", OrderedJson::array()}};
  for (const MetricTable& table : metrics)
    members["metrics"].push_back(EncodeMetricTable(table));
  return Document(std::move(members), layout);
}

std::string ToJson(const Topology& topology) {
  // The devices are written as text, one to a line: a tree of them would take
  // ten times the memory.
  std::string json = Document(Encode(topology));
  json.replace(json.rfind('\n'), std::string::npos, ",\n  \"devices\": [");
  for (int id = 0; id < *topology.slice.devices; ++id) {
    const Device device = DeviceAt(topology, id);
    json += Format(
        "{}\n    {{\"id\": {}, \"coords\": [{}, {}, {}], \"core_on_chip\": {}, "
        "\"host\": {}}}",
        id == 0 ? "" : ",", id, device.coords[0], device.coords[1],
        device.coords[2], device.core_on_chip, device.host);
  }
  json += "\n  ]\n}";
  return json;
}

absl::StatusOr<Tpu> TpuFromJson(std::string_view json) {
  ASSIGN_OR_RETURN(const Json report, ParseJsonObject(json));
  if (const Json& error = Member(report, "error"); error.is_object()) {
    return Error(Code::kAborted, "holds an error in place of a report: {}",
                 Excerpt(TextAt(error, "message"), 400));
  }
  if (!report.contains("schema") || !report.contains("architecture"))
    return Invalid("is not a report; save one with `tpu-info doctor --json`");
  if (IntAt(report, "schema") != kSchema)
    return Invalid(
        "has schema {}, and this release reads schema {}; upgrade tpuresolve",
        Excerpt(Dump(Member(report, "schema"))), kSchema);
  ASSIGN_OR_RETURN(Tpu tpu, Decode<Tpu>(report));
  if (!report.contains("checked")) MigrateFirstRelease(tpu);
  return tpu;
}

absl::StatusOr<Topology> TopologyFromJson(std::string_view json) {
  ASSIGN_OR_RETURN(const Json document, ParseJsonObject(json));
  ASSIGN_OR_RETURN(const Topology stated, Decode<Topology>(document));
  ASSIGN_OR_RETURN(const Slice slice, SliceOf(stated));
  return ToTopology(slice);
}

}  // namespace tpuresolve::inline v1
