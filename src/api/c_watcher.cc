#include <exception>
#include <optional>
#include <string>

#include "api/c_options.h"
#include "report/document.h"
#include "report/wait_schema.h"
#include "tpuresolve/c_api.h"

struct tpuresolve_watcher : tpuresolve::PreemptionWatcher {
  using PreemptionWatcher::PreemptionWatcher;
};

tpuresolve_watcher* tpuresolve_watcher_new(const char* options) {
  try {
    const auto call = tpuresolve::ParseCallOptions(options);
    return call.ok() ? new tpuresolve_watcher(call->common) : nullptr;
  } catch (const std::exception&) {
    return nullptr;
  }
}

int tpuresolve_watcher_stopping(tpuresolve_watcher* watcher) {
  return watcher != nullptr && watcher->stopping() ? 1 : 0;
}

int tpuresolve_watcher_next(tpuresolve_watcher* watcher, double seconds,
                            char** json) {
  using namespace tpuresolve;
  return Respond(
      nullptr, json, [&](const CallOptions&) -> absl::StatusOr<std::string> {
        if (watcher == nullptr) return Invalid("The watcher is NULL.");
        ASSIGN_OR_RETURN(const std::optional<Interruption> notice,
                         watcher->Next(Seconds(seconds)));
        const absl::Status health = watcher->health();
        return Document(
            {{"notice", Encode(notice)},
             {"preempted", watcher->preempted()},
             {"stopping", watcher->stopping()},
             {"problem",
              health.ok() ? OrderedJson() : OrderedJson(Message(health))}});
      });
}

void tpuresolve_watcher_free(tpuresolve_watcher* watcher) { delete watcher; }
