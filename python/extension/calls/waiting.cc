// Waiting for a TPU, and for notice of its end.

#include <array>
#include <optional>
#include <string_view>

#include "calls/calls.h"
#include "report/printable.h"
#include "report/schema.h"
#include "report/wait_schema.h"

namespace tpuresolve::inline v1 {

void BindWaiting(nb::module_& module) {
  AddCall(module, "wait", [](Arguments& given) {
    const Until until = ValueOf(ParseUntil(given.Get("until")));
    WaitOptions wait;
    given.Read("slice", wait.slice);
    given.Read("ignore", wait.ignore);
    if (const auto limit = given.Get<std::optional<double>>("timeout"))
      wait.limit = Seconds(*limit);
    return given.Run(
        [&](const Options& options) { return Wait(until, wait, options); });
  });
  ResultClass<Interruption>();
  // The constructor keeps the GIL, so that no other thread can fork meanwhile.
  nb::class_<PreemptionWatcher>(module, "Watcher")
      .def(nb::init<>())
      .def("preempted", &PreemptionWatcher::preempted)
      .def("stopping", &PreemptionWatcher::stopping)
      .def("problem",
           [](const PreemptionWatcher& watcher) {
             return Printable(Message(watcher.health()));
           })
      .def("cancel", &PreemptionWatcher::Cancel)
      .def("next", [](PreemptionWatcher& watcher, double seconds) {
        return Unlocked([&] { return watcher.Next(Seconds(seconds)); });
      });
}

}  // namespace tpuresolve::inline v1
