// The JSON options of the C library's calls. c_api.h documents them.

#ifndef TPURESOLVE_API_C_OPTIONS_H_
#define TPURESOLVE_API_C_OPTIONS_H_

#include <optional>
#include <string>

#include "base/json_fields.h"
#include "base/text.h"
#include "tpuresolve/tpuresolve.h"

namespace tpuresolve::inline v1 {

struct CallOptions {
  Options common;
  std::optional<double> timeout;
  std::optional<int> port;
  Strings fields;
  DoctorOptions doctor;
  std::optional<std::string> log;
  std::string file;
  LaunchOptions launch;
  std::string engine;
  SliceRequest slice;
  bool links = false;
  TypeFilter filter;
  std::string min_hbm;
  std::string axes;
  std::string bytes;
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
    field("port", value.port);
    field("fields", value.fields);
    field("slice", value.doctor.slice);
    field("ignore", value.doctor.ignore);
    field("strict", value.doctor.strict);
    field("log", value.log);
    field("file", value.file);
    field("engine", value.engine);
    field("chips", value.launch.chips);
    field("this_host", value.launch.this_host);
    field("type", value.slice.type);
    field("topology", value.slice.shape);
    field("twisted", value.slice.twisted);
    field("slices", value.slice.slices);
    field("links", value.links);
    field("generation", value.filter.generation);
    field("num_chips", value.filter.chips);
    field("min_hbm", value.min_hbm);
    field("axes", value.axes);
    field("bytes", value.bytes);
  }
};

inline absl::StatusOr<CallOptions> ParseCallOptions(const char* text) {
  if (text == nullptr || Trim(text).empty()) return CallOptions{};
  ASSIGN_OR_RETURN(const Json json, ParseJsonObject(text));
  const OrderedJson known = Encode(CallOptions{});
  for (auto option = json.begin(); option != json.end(); ++option) {
    if (!known.contains(option.key()))
      return Invalid("has the unknown key \"{}\"", Excerpt(option.key()));
  }
  ASSIGN_OR_RETURN(CallOptions options, Decode<CallOptions>(json));
  if (options.timeout) options.common.timeout = Seconds(*options.timeout);
  return options;
}

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_API_C_OPTIONS_H_
