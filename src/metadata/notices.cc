#include "metadata/notices.h"

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/json.h"
#include "metadata/server.h"
#include "net/retry.h"

namespace tpuresolve::inline v1 {

std::string_view NoticePath(Interruption::Kind kind) {
  return kind == Interruption::Kind::kPreempted ? "instance/preempted"
                                                : "instance/maintenance-event";
}

std::optional<Interruption> ParseNotice(Interruption::Kind kind,
                                        std::string_view value) {
  const std::string word = Upper(Unquote(value));
  const bool announced = kind == Interruption::Kind::kPreempted
                             ? word == "TRUE"
                             : IsWord(word, "_") && word != "NONE";
  if (!announced) return std::nullopt;
  return Interruption{
      kind, Excerpt(word),
      kind == Interruption::Kind::kPreempted || word.starts_with("TERMINATE")};
}

std::string DescribeMaintenanceWindow(std::string_view json) {
  const auto window = ParseJsonObject(json);
  if (!window.ok()) return "";
  const std::string status = TextAt(*window, "maintenance_status") +
                             TextAt(*window, "maintenanceStatus");
  const std::string start =
      TextAt(*window, "window_start_time") + TextAt(*window, "windowStartTime");
  return Excerpt(Trim(status + (start.empty() ? "" : " from " + start)));
}

Notices ReadNotices(const Session& session) {
  constexpr std::array kKinds = {Interruption::Kind::kPreempted,
                                 Interruption::Kind::kMaintenance};
  System& system = session.system;
  const auto replies = FetchAllWithRetry(
      system,
      {MetadataRequest(system, NoticePath(kKinds[0])),
       MetadataRequest(system, NoticePath(kKinds[1])),
       MetadataRequest(system, "instance/upcoming-maintenance?alt=json")},
      session.Timeout(kMetadataTimeout));
  Notices notices{.preemption_hidden =
                      replies[0].ok() && replies[0]->status == 404};
  for (size_t i = 0; i < kKinds.size(); ++i) {
    if (!replies[i].ok()) continue;
    if (auto notice = ParseNotice(kKinds[i], replies[i]->body))
      notices.interruptions.push_back(*std::move(notice));
  }
  if (replies.back().ok())
    notices.planned_maintenance =
        DescribeMaintenanceWindow(replies.back()->body);
  return notices;
}

}  // namespace tpuresolve::inline v1
