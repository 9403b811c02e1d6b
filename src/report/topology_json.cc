#include <string>
#include <string_view>

#include "report/document.h"
#include "report/topology_schema.h"
#include "topology/slice.h"

namespace tpuresolve::inline v1 {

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

absl::StatusOr<Topology> TopologyFromJson(std::string_view json) {
  ASSIGN_OR_RETURN(const Json document, ParseJsonObject(json));
  ASSIGN_OR_RETURN(const Topology stated, Decode<Topology>(document));
  ASSIGN_OR_RETURN(const Slice slice, SliceOf(stated));
  return ToTopology(slice);
}

}  // namespace tpuresolve::inline v1
