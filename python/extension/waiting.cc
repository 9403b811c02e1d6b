#include <nanobind/stl/tuple.h>

#include "bridge.h"
#include "report/printable.h"

namespace tpuresolve::inline v1 {

void BindWaiting(nb::module_& module) {
  module.def("wait", [](Text state, std::optional<double> limit,
                        Keywords keywords) {
    return WithOptions(
        keywords, [&](const Options& options) -> absl::StatusOr<std::string> {
          ASSIGN_OR_RETURN(const Until until, ParseUntil(state));
          return AsJson(Wait(
              until, {limit ? std::optional(Seconds(*limit)) : std::nullopt},
              options));
        });
  });
  nb::class_<PreemptionWatcher>(module, "Watcher")
      .def("__init__",
           [](PreemptionWatcher* self) {
             // The GIL stays held, so that no other thread can fork meanwhile.
             new (self) PreemptionWatcher();
           })
      .def("preempted", &PreemptionWatcher::preempted)
      .def("stopping", &PreemptionWatcher::stopping)
      .def("problem",
           [](const PreemptionWatcher& watcher) {
             return Printable(Message(watcher.health()));
           })
      .def("cancel", &PreemptionWatcher::Cancel)
      .def("next",
           [](PreemptionWatcher& watcher, double seconds)
               -> std::optional<std::tuple<bool, std::string, bool>> {
             const auto notice =
                 Unlocked([&] { return watcher.Next(Seconds(seconds)); });
             if (!notice) return std::nullopt;
             return std::tuple(notice->kind == Interruption::Kind::kPreempted,
                               notice->detail, notice->ends_vm);
           });
}

}  // namespace tpuresolve::inline v1
