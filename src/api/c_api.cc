#include "tpuresolve/c_api.h"

#include <cstdlib>
#include <cstring>
#include <exception>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "api/c_options.h"
#include "base/status.h"
#include "report/formats.h"
#include "topology/byte_size.h"
#include "topology/mesh_axes.h"
#include "tpuresolve/tpuresolve.h"

namespace tpuresolve::inline v1 {

namespace {

// A document that is text already.
std::string ToJson(const std::string& document) { return document; }
using v1::ToJson;

template <typename Call>
int Respond(const char* options_text, char** json, Call call) {
  if (json == nullptr) return static_cast<int>(Code::kInvalidArgument);
  *json = nullptr;
  try {
    const auto options = ParseCallOptions(options_text);
    const auto result = options.ok()
                            ? call(*options)
                            : About("The options argument", options.status());
    *json = strdup(
        (result.ok() ? ToJson(*result) : ToJson(result.status())).c_str());
    if (*json != nullptr) return static_cast<int>(result.status().code());
  } catch (const std::exception&) {
    // Only running out of memory throws.
  }
  return static_cast<int>(Code::kResourceExhausted);
}

absl::StatusOr<std::optional<int64_t>> SizeIfGiven(const std::string& text) {
  if (text.empty()) return std::optional<int64_t>();
  ASSIGN_OR_RETURN(const int64_t size, ParseByteSize(text));
  return std::optional(size);
}

absl::StatusOr<Tpu> CallResolve(const CallOptions& call) {
  return Resolve(call.common);
}

absl::StatusOr<Tpu> CallInspect(const CallOptions& call) {
  ASSIGN_OR_RETURN(Snapshot snapshot, Inspect(call.common));
  return std::move(snapshot.tpu);
}

absl::StatusOr<std::string> CallQuery(const CallOptions& call) {
  RETURN_IF_ERROR(Query({}, call.fields).status());
  ASSIGN_OR_RETURN(const Snapshot snapshot, Inspect(call.common));
  Frame frame{.snapshot = snapshot, .fields = call.fields};
  if (frame.fields.empty()) {
    for (const MetricDescription& field : QueryFields())
      frame.fields.push_back(field.name);
  }
  return JsonFrame(frame);
}

absl::StatusOr<Tpu> CallDoctor(const CallOptions& call) {
  DoctorOptions doctor = call.doctor;
  doctor.port = call.port.value_or(kCoordinatorPort);
  doctor.exact_port = call.port.has_value();
  return Doctor(call.common, doctor);
}

absl::StatusOr<Explanation> CallExplain(const CallOptions& call) {
  return call.log ? Explain(*call.log, call.common)
                  : ExplainFile(call.file, call.common);
}

absl::StatusOr<LaunchSettings> CallLaunch(const CallOptions& call) {
  LaunchOptions launch = call.launch;
  launch.port = call.port;
  ASSIGN_OR_RETURN(launch.engine, ParseEngine(call.engine));
  return ResolveLaunch(launch, call.common);
}

absl::StatusOr<Topology> CallTopology(const CallOptions& call) {
  ASSIGN_OR_RETURN(Topology topology, FindTopology(call.slice, call.common));
  if (call.links) topology.links = ListLinks(topology);
  return topology;
}

absl::StatusOr<TypeTable> CallTypes(const CallOptions& call) {
  TypeFilter filter = call.filter;
  ASSIGN_OR_RETURN(filter.min_hbm_bytes, SizeIfGiven(call.min_hbm));
  return ListTypes(filter);
}

absl::StatusOr<MeshPlan> CallMesh(const CallOptions& call) {
  MeshRequest request{.slice = call.slice};
  ASSIGN_OR_RETURN(request.axes, ParseAxes(call.axes));
  ASSIGN_OR_RETURN(request.bytes, SizeIfGiven(call.bytes));
  return PlanMesh(request, call.common);
}

absl::StatusOr<TpuList> CallList(const CallOptions& call) {
  return ListTpus(call.common);
}

}  // namespace

}  // namespace tpuresolve::inline v1

int tpuresolve_abi_version() { return TPURESOLVE_ABI_VERSION; }

int tpuresolve_resolve(const char* options, char** json) {
  return tpuresolve::Respond(options, json, tpuresolve::CallResolve);
}

int tpuresolve_inspect(const char* options, char** json) {
  return tpuresolve::Respond(options, json, tpuresolve::CallInspect);
}

int tpuresolve_query(const char* options, char** json) {
  return tpuresolve::Respond(options, json, tpuresolve::CallQuery);
}

int tpuresolve_doctor(const char* options, char** json) {
  return tpuresolve::Respond(options, json, tpuresolve::CallDoctor);
}

int tpuresolve_explain(const char* options, char** json) {
  return tpuresolve::Respond(options, json, tpuresolve::CallExplain);
}

int tpuresolve_launch(const char* options, char** json) {
  return tpuresolve::Respond(options, json, tpuresolve::CallLaunch);
}

int tpuresolve_topology(const char* options, char** json) {
  return tpuresolve::Respond(options, json, tpuresolve::CallTopology);
}

int tpuresolve_types(const char* options, char** json) {
  return tpuresolve::Respond(options, json, tpuresolve::CallTypes);
}

int tpuresolve_mesh(const char* options, char** json) {
  return tpuresolve::Respond(options, json, tpuresolve::CallMesh);
}

int tpuresolve_list(const char* options, char** json) {
  return tpuresolve::Respond(options, json, tpuresolve::CallList);
}

void tpuresolve_free(char* json) { std::free(json); }
