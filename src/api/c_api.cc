#include "tpuresolve/c_api.h"

#include <cstdlib>
#include <cstring>
#include <exception>
#include <optional>
#include <string>

#include "base/json_fields.h"
#include "base/text.h"
#include "tpuresolve/tpuresolve.h"

namespace tpuresolve::inline v1 {

struct CallOptions {
  Options common;
  std::optional<double> timeout;
  std::string type;
  std::string topology;
  DoctorOptions doctor;
  std::optional<int> port;
  std::optional<std::string> log;
  std::string file;
};

template <>
struct Fields<CallOptions> {
  static void List(auto& value, auto& field) {
    field("target", value.common.target);
    field("zone", value.common.zone);
    field("project", value.common.project);
    field("job_name", value.common.job_name);
    field("capture_file", value.common.capture_file);
    field("simulate", value.common.simulate);
    field("python", value.common.python);
    field("timeout", value.timeout);
    field("type", value.type);
    field("topology", value.topology);
    field("slice", value.doctor.slice);
    field("port", value.port);
    field("ignore", value.doctor.ignore);
    field("strict", value.doctor.strict);
    field("log", value.log);
    field("file", value.file);
  }
};

namespace {

absl::StatusOr<CallOptions> ParseCallOptions(const char* text) {
  if (text == nullptr || Trim(text).empty()) return CallOptions{};
  ASSIGN_OR_RETURN(const Json json, ParseJsonObject(text));
  const OrderedJson known = Encode(CallOptions{});
  for (auto option = json.begin(); option != json.end(); ++option) {
    if (!known.contains(option.key()))
      return Invalid("has the unknown key \"{}\"", Excerpt(option.key()));
  }
  ASSIGN_OR_RETURN(CallOptions options, Decode<CallOptions>(json));
  if (options.timeout) options.common.timeout = Seconds(*options.timeout);
  options.doctor.port = options.port.value_or(kCoordinatorPort);
  options.doctor.exact_port = options.port.has_value();
  return options;
}

template <typename Call>
int Answer(const char* options_text, char** json, Call call) {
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

}  // namespace
}  // namespace tpuresolve::inline v1

using tpuresolve::CallOptions;

int tpuresolve_abi_version() { return TPURESOLVE_ABI_VERSION; }

int tpuresolve_resolve(const char* options, char** json) {
  return tpuresolve::Answer(options, json, [](const CallOptions& call) {
    return tpuresolve::Resolve(call.common);
  });
}

int tpuresolve_topology(const char* options, char** json) {
  return tpuresolve::Answer(options, json, [](const CallOptions& call) {
    return tpuresolve::ResolveTopology(call.type, call.topology, call.common);
  });
}

int tpuresolve_doctor(const char* options, char** json) {
  return tpuresolve::Answer(options, json, [](const CallOptions& call) {
    return tpuresolve::Doctor(call.common, call.doctor);
  });
}

int tpuresolve_explain(const char* options, char** json) {
  return tpuresolve::Answer(options, json, [](const CallOptions& call) {
    return call.log ? tpuresolve::Explain(*call.log, call.common)
                    : tpuresolve::ExplainFile(call.file, call.common);
  });
}

void tpuresolve_free(char* json) { std::free(json); }
