#include "tpuresolve/c_api.h"

#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/c_options.h"
#include "report/document.h"
#include "report/formats.h"
#include "report/schema.h"
#include "topology/byte_size.h"
#include "topology/mesh_axes.h"
#include "tpuresolve/tpuresolve.h"

namespace tpuresolve::inline v1 {

namespace {

using Reply = absl::StatusOr<std::string>;

template <typename Value>
Reply AsReply(const absl::StatusOr<Value>& value) {
  RETURN_IF_ERROR(value.status());
  return ToJson(*value);
}

absl::StatusOr<std::optional<int64_t>> IfGiven(
    const std::string& text,
    absl::StatusOr<int64_t> (*parse)(std::string_view)) {
  if (text.empty()) return std::optional<int64_t>();
  ASSIGN_OR_RETURN(const int64_t number, parse(text));
  return std::optional(number);
}

Reply CallResolve(const CallOptions& call) {
  return AsReply(Resolve(call.common));
}

Reply CallInspect(const CallOptions& call) {
  ASSIGN_OR_RETURN(const Snapshot snapshot, Inspect(call.common));
  return ToJson(snapshot.tpu);
}

Reply CallQuery(const CallOptions& call) {
  RETURN_IF_ERROR(Query({}, call.fields).status());
  ASSIGN_OR_RETURN(const Snapshot snapshot, Inspect(call.common));
  Frame frame{.snapshot = snapshot, .fields = call.fields};
  if (frame.fields.empty()) {
    for (const MetricDescription& field : QueryFields())
      frame.fields.push_back(field.name);
  }
  return JsonFrame(frame);
}

Reply CallMetrics(const CallOptions& call) {
  std::vector<MetricRequest> requests;
  for (const std::string& name :
       call.metrics.empty() ? MetricNames() : call.metrics)
    requests.push_back({name, call.metric_filter});
  return AsReply(ReadMetrics(requests, call.common));
}

Reply CallDoctor(const CallOptions& call) {
  DoctorOptions doctor = call.doctor;
  doctor.port = call.port.value_or(kCoordinatorPort);
  doctor.exact_port = call.port.has_value();
  ASSIGN_OR_RETURN(doctor.engine, ParseEngine(call.engine));
  return AsReply(Doctor(call.common, doctor));
}

Reply CallLibtpu(const CallOptions& call) {
  ASSIGN_OR_RETURN(const Libtpu libtpu, FindLibtpu(call.common));
  return Document(Encode(libtpu));
}

absl::StatusOr<LaunchSettings> SettingsOfCall(const CallOptions& call) {
  LaunchOptions launch = call.launch;
  launch.port = call.port;
  ASSIGN_OR_RETURN(launch.engine, ParseEngine(call.engine));
  return ResolveLaunch(launch, call.common);
}

Reply CallLaunch(const CallOptions& call) {
  return AsReply(SettingsOfCall(call));
}

Reply CallApply(const CallOptions& call) {
  ASSIGN_OR_RETURN(const LaunchSettings settings, SettingsOfCall(call));
  RETURN_IF_ERROR(ApplyLaunch(settings));
  return ToJson(settings);
}

Reply CallWait(const CallOptions& call) {
  ASSIGN_OR_RETURN(const Until until, ParseUntil(call.until));
  Options options = call.common;
  const WaitOptions wait{.limit = std::exchange(options.timeout, std::nullopt),
                         .slice = call.doctor.slice,
                         .ignore = call.doctor.ignore};
  return AsReply(Wait(until, wait, options));
}

Reply CallExplain(const CallOptions& call) {
  Strings files = call.files;
  if (!call.file.empty()) files.push_back(call.file);
  return AsReply(call.log ? Explain(*call.log, call.common)
                          : ExplainFiles(files, call.common));
}

Reply CallCompare(const CallOptions& call) {
  if (call.files.empty())
    return Invalid("Name the saved reports in \"files\".");
  return AsReply(CompareFiles(call.files, call.common));
}

Reply CallGcs(const CallOptions& call) {
  return AsReply(CheckGcs(call.url, call.common));
}
Reply CallCapture(const CallOptions& call) { return CaptureHost(call.common); }
Reply CallList(const CallOptions& call) {
  return AsReply(ListTpus(call.common));
}

Reply CallLint(const CallOptions& call) {
  const LintOptions lint{call.doctor.ignore, call.doctor.strict};
  return AsReply(call.text ? Lint(*call.text, lint, call.common)
                           : LintFiles(call.files, lint, call.common));
}

Reply CallManifest(const CallOptions& call) {
  ManifestRequest request = call.manifest;
  request.type = call.slice.type;
  request.shape = call.slice.shape;
  if (call.slice.slices != 0) request.slices = call.slice.slices;
  return AsReply(MakeManifest(request));
}

Reply CallTopology(const CallOptions& call) {
  ASSIGN_OR_RETURN(Topology topology, FindTopology(call.slice, call.common));
  if (call.links) topology.links = ListLinks(topology);
  return ToJson(topology);
}

Reply CallTypes(const CallOptions& call) {
  TypeFilter filter = call.filter;
  ASSIGN_OR_RETURN(filter.min_hbm_bytes, IfGiven(call.min_hbm, ParseByteSize));
  ASSIGN_OR_RETURN(filter.params, IfGiven(call.params, ParseParameterCount));
  return AsReply(ListTypes(filter));
}

Reply CallMesh(const CallOptions& call) {
  MeshRequest request{.slice = call.slice};
  ASSIGN_OR_RETURN(request.axes, ParseAxes(call.axes));
  ASSIGN_OR_RETURN(request.bytes, IfGiven(call.bytes, ParseByteSize));
  return AsReply(PlanMesh(request, call.common));
}

}  // namespace

}  // namespace tpuresolve::inline v1

#define TPURESOLVE_EXPORT(name, Call)                            \
  int tpuresolve_##name(const char* options, char** json) {      \
    return tpuresolve::Respond(options, json, tpuresolve::Call); \
  }
TPURESOLVE_EXPORT(apply, CallApply)
TPURESOLVE_EXPORT(capture, CallCapture)
TPURESOLVE_EXPORT(compare, CallCompare)
TPURESOLVE_EXPORT(doctor, CallDoctor)
TPURESOLVE_EXPORT(explain, CallExplain)
TPURESOLVE_EXPORT(gcs, CallGcs)
TPURESOLVE_EXPORT(inspect, CallInspect)
TPURESOLVE_EXPORT(launch, CallLaunch)
TPURESOLVE_EXPORT(libtpu, CallLibtpu)
TPURESOLVE_EXPORT(lint, CallLint)
TPURESOLVE_EXPORT(list, CallList)
TPURESOLVE_EXPORT(manifest, CallManifest)
TPURESOLVE_EXPORT(mesh, CallMesh)
TPURESOLVE_EXPORT(metrics, CallMetrics)
TPURESOLVE_EXPORT(query, CallQuery)
TPURESOLVE_EXPORT(resolve, CallResolve)
TPURESOLVE_EXPORT(topology, CallTopology)
TPURESOLVE_EXPORT(types, CallTypes)
TPURESOLVE_EXPORT(wait, CallWait)
#undef TPURESOLVE_EXPORT

int tpuresolve_abi_version() { return TPURESOLVE_ABI_VERSION; }

void tpuresolve_free(char* json) { std::free(json); }
