// Carries options, errors and interrupts between Python and the core.

#ifndef TPURESOLVE_PYTHON_EXTENSION_BRIDGE_H_
#define TPURESOLVE_PYTHON_EXTENSION_BRIDGE_H_

#include <exception>
#include <memory>
#include <string>
#include <utility>

#include "nanobind/nanobind.h"
#include "nanobind/stl/optional.h"
#include "nanobind/stl/pair.h"
#include "nanobind/stl/string.h"
#include "nanobind/stl/vector.h"
#include "tpuresolve/tpuresolve.h"

namespace tpuresolve::inline v1 {

namespace nb = nanobind;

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

void BindReports(nb::module_& module);
void BindClient(nb::module_& module);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_PYTHON_EXTENSION_BRIDGE_H_
