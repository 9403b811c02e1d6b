#include "bridge/call.h"

#include <unistd.h>

#include <array>
#include <optional>
#include <string>
#include <utility>

#include "base/status.h"
#include "report/printable.h"
#include "system/deadline.h"
#include "system/environment.h"

namespace tpuresolve::inline v1 {
namespace {

using TextOption = std::pair<const char*, std::string Options::*>;
constexpr auto kTextOptions =
    std::to_array<TextOption>({{"tpu", &Options::target},
                               {"zone", &Options::zone},
                               {"project", &Options::project},
                               {"job_name", &Options::job_name},
                               {"capture_file", &Options::capture_file},
                               {"simulate", &Options::simulate},
                               {"python", &Options::python},
                               {"access_token", &Options::access_token}});

// Never returns in a daemon thread once the interpreter is shutting down.
void RetakeGil(PyThreadState* thread) {
  try {
    PyEval_RestoreThread(thread);
  } catch (...) {
    // Before 3.14, Python ends such a thread by unwinding it, which crashes
    // nanobind's handlers. Later versions park it, as here.
    while (true) pause();
  }
}

void WithGil(const std::function<void()>& step) {
  RetakeGil(PyGILState_GetThisThreadState());
  step();
  PyEval_SaveThread();
}

bool OnMainThread() { return gettid() == getpid(); }

}  // namespace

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

void RunUnlocked(const std::function<absl::Status()>& work) {
  PyThreadState* const thread = PyEval_SaveThread();
  absl::Status status;
  try {
    status = work();
  } catch (const std::exception& error) {
    status = absl::ResourceExhaustedError(error.what());
  }
  RetakeGil(thread);
  RaiseIfError(status);
}

nb::object Arguments::Take(const char* name) {
  return unread_.attr("pop")(name, nb::none());
}

Options Arguments::TakeOptions() {
  // Python's threads change the environment, and fork, only with the GIL.
  Options options{.environment = CopyEnvironment(), .while_loading = WithGil};
  for (const auto& [name, member] : kTextOptions) {
    Read(name, options.*member);
    if ((options.*member).find('\0') != std::string::npos)
      RaiseIfError(Invalid("{} holds a null character", name));
  }
  Read("python_path", options.python_path);
  if (const auto seconds = Get<std::optional<double>>("timeout"))
    options.timeout = Seconds(*seconds);
  if (const nb::object tokens = Take("tokens"); !tokens.is_none())
    options.token_cache = nb::cast<SharedTokens&>(tokens).cache;
  if (!unread_.empty())
    throw nb::type_error(Format("unexpected keyword argument {}",
                                nb::repr(unread_.keys()[0]).c_str())
                             .c_str());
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

void AddCall(nb::module_& module, const char* name,
             const std::string& annotation,
             std::function<nb::object(Arguments)> call) {
  const std::string signature =
      Format("def {}(**arguments: object) -> {}", name, annotation);
  module.def(
      name,
      [call = std::move(call)](const nb::kwargs& keywords) {
        return call(Arguments(keywords));
      },
      nb::sig(signature.c_str()));
}

}  // namespace tpuresolve::inline v1
