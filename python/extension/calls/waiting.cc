// Waiting for a TPU, and for notice of its end.

#include <array>
#include <optional>
#include <string_view>

#include "calls/calls.h"
#include "report/printable.h"
#include "report/schema.h"

namespace tpuresolve::inline v1 {

template <>
struct Fields<Interruption::Kind> {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"preempted", "maintenance"});
};

template <>
struct PythonFields<Interruption> {
  static void List(auto& value, auto& field) {
    JSON_FIELD(kind);
    JSON_FIELD(detail);
    JSON_FIELD(ends_vm);
  }
};

void BindWaiting(nb::module_& module) {
  AddCall(module, "wait", [](Arguments& given) {
    const Until until = ValueOf(ParseUntil(given.Get("until")));
    WaitOptions wait;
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
