#include "bridge.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "report/printable.h"
#include "system/deadline.h"
#include "system/environment.h"

namespace tpuresolve::inline v1 {
namespace {

using TextOption = std::pair<std::string_view, std::string Options::*>;
constexpr auto kTextOptions =
    std::to_array<TextOption>({{"tpu", &Options::target},
                               {"zone", &Options::zone},
                               {"project", &Options::project},
                               {"job_name", &Options::job_name},
                               {"capture_file", &Options::capture_file},
                               {"simulate", &Options::simulate},
                               {"python", &Options::python},
                               {"access_token", &Options::access_token}});

void SetOption(const std::string& key, nb::handle value, Options& options) {
  const auto* text = std::ranges::find(kTextOptions, key, &TextOption::first);
  if (text == kTextOptions.end() && key != "timeout" && key != "python_path" &&
      key != "tokens") {
    throw nb::type_error(
        Format("unexpected keyword argument '{}'", key).c_str());
  }
  if (value.is_none()) return;
  if (text != kTextOptions.end()) {
    PyObject* encoded = nullptr;  // From str, bytes or a path.
    if (PyUnicode_FSConverter(value.ptr(), &encoded) == 0)
      throw nb::python_error();
    const auto bytes = nb::steal<nb::bytes>(encoded);
    (options.*text->second).assign(bytes.c_str(), bytes.size());
  } else if (key == "timeout") {
    options.timeout = Seconds(static_cast<double>(nb::float_(value)));
  } else if (key == "python_path") {
    options.python_path = nb::cast<std::vector<std::string>>(value);
  } else {
    options.token_cache = nb::cast<SharedTokens&>(value).cache;
  }
}

void WithGil(const std::function<void()>& step) {
  RetakeGil(PyGILState_GetThisThreadState());
  step();
  PyEval_SaveThread();
}

bool OnMainThread() { return gettid() == getpid(); }

}  // namespace

Options ToOptions(const nb::dict& keywords) {
  // Python's threads change the environment, and fork, only with the GIL.
  Options options{.environment = CopyEnvironment(), .while_loading = WithGil};
  for (const auto& [key, value] : keywords)
    SetOption(nb::cast<std::string>(key), value, options);
  // Python handles signals on its main thread alone. Taking the GIL is slow
  // beside busy threads, so it is done only now and then.
  if (!OnMainThread()) return options;
  options.cancelled = [next = MonotonicNow() + Seconds(0.04)]() mutable {
    if (MonotonicNow() < next) return false;
    const nb::gil_scoped_acquire lock;
    next = MonotonicNow() + Seconds(0.04);
    return PyErr_Occurred() != nullptr || PyErr_CheckSignals() != 0;
  };
  return options;
}

void RetakeGil(PyThreadState* thread) {
  try {
    PyEval_RestoreThread(thread);
  } catch (...) {
    // Before 3.14, Python ends such a thread by unwinding it, which crashes
    // nanobind's handlers. Later versions park it, as here.
    while (true) pause();
  }
}

void RaiseIfError(const absl::Status& status) {
  if (PyErr_Occurred() != nullptr) throw nb::python_error();
  if (status.ok()) return;
  const nb::object type =
      nb::module_::import_("tpuresolve._errors")
          .attr(absl::IsInvalidArgument(status) ? "InvalidArgumentError"
                                                : "TpuResolveError");
  PyErr_SetObject(type.ptr(), type(Printable(Message(status)),
                                   absl::StatusCodeToString(status.code()))
                                  .ptr());
  throw nb::python_error();
}

}  // namespace tpuresolve::inline v1

NB_MODULE(_native, module) {
  // Objects that daemon threads still hold at exit are not worth a message.
  nanobind::set_leak_warnings(false);
  module.attr("VERSION") = TPURESOLVE_VERSION;
  tpuresolve::BindReports(module);
  tpuresolve::BindDoctor(module);
  tpuresolve::BindLaunch(module);
  tpuresolve::BindMonitor(module);
  tpuresolve::BindTopology(module);
  tpuresolve::BindWaiting(module);
  tpuresolve::BindListing(module);
  tpuresolve::BindClient(module);
}
