// Carries options, errors and interrupts between Python and the core.

#ifndef TPURESOLVE_PYTHON_EXTENSION_BRIDGE_H_
#define TPURESOLVE_PYTHON_EXTENSION_BRIDGE_H_

#include <exception>
#include <memory>
#include <string>
#include <utility>

#include "base/json_fields.h"
#include "nanobind/nanobind.h"
#include "nanobind/stl/optional.h"
#include "nanobind/stl/pair.h"
#include "nanobind/stl/string.h"
#include "nanobind/stl/vector.h"
#include "tpuresolve/tpuresolve.h"

namespace tpuresolve::inline v1 {

namespace nb = nanobind;

using Text = const std::string&;
using Keywords = const nb::dict&;

struct SharedTokens {
  std::shared_ptr<TokenCache> cache = NewTokenCache();
};

// Python's keyword options. The result lets Ctrl-C cancel a wait.
Options ToOptions(const nb::dict& keywords);

// Raises a pending interrupt, or else `status` unless it is OK.
void RaiseIfError(const absl::Status& status);

// Never returns in a daemon thread once the interpreter is shutting down.
void RetakeGil(PyThreadState* thread);

// Runs `call`, which gives a StatusOr, with the GIL released.
template <typename Call>
auto Unlocked(Call call) {
  PyThreadState* const thread = PyEval_SaveThread();
  decltype(call()) result;
  try {
    result = call();
  } catch (const std::exception& error) {
    result = absl::ResourceExhaustedError(error.what());
  }
  RetakeGil(thread);
  RaiseIfError(result.status());
  return *std::move(result);
}

// Runs `call` on the converted options, with the GIL released.
template <typename Call>
auto WithOptions(const nb::dict& keywords, Call call) {
  const Options options = ToOptions(keywords);
  return Unlocked([&] { return call(options); });
}

// Results cross as the JSON that tpu-info prints.
template <typename Value>
absl::StatusOr<std::string> AsJson(const absl::StatusOr<Value>& value) {
  RETURN_IF_ERROR(value.status());
  return ToJson(*value);
}

template <typename Value>
absl::StatusOr<Value> FromJson(std::string_view text) {
  ASSIGN_OR_RETURN(const Json json, ParseJsonObject(text));
  return Decode<Value>(json);
}

// Defines name(json, form), which draws a result as "text" or as "html".
template <typename Value>
void BindRenderer(nb::module_& module, const char* name,
                  absl::StatusOr<Value> (*read)(std::string_view)) {
  module.def(name, [read](Text json, Text form) {
    return Unlocked([&]() -> absl::StatusOr<std::string> {
      ASSIGN_OR_RETURN(const Value value, read(json));
      return form == "html" ? ToHtml(value) : ToText(value);
    });
  });
}

// Each is a file of this folder.
void BindReports(nb::module_& module);
void BindDoctor(nb::module_& module);
void BindLaunch(nb::module_& module);
void BindMonitor(nb::module_& module);
void BindTopology(nb::module_& module);
void BindWaiting(nb::module_& module);
void BindListing(nb::module_& module);
void BindClient(nb::module_& module);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_PYTHON_EXTENSION_BRIDGE_H_
