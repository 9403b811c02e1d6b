#include "tpuresolve/monitor.h"

#include <utility>
#include <vector>

#include "capture/open_session.h"
#include "metrics/runtime_service.h"
#include "monitor/inspect.h"
#include "resolver/host_report.h"
#include "resolver/resolve.h"

namespace tpuresolve::inline v1 {

absl::StatusOr<Snapshot> Inspect(const Options& options) {
  return WithSession(
      options, [](const Session& session) -> absl::StatusOr<Snapshot> {
        ASSIGN_OR_RETURN(Host host, ResolveHost(session));
        ObserveHost(session, host);
        Snapshot snapshot{MakeReport(host)};
        if (host.activity)
          snapshot.latencies = std::move(host.activity->latencies);
        return snapshot;
      });
}

absl::StatusOr<Snapshot> Observe(Tpu tpu, const Options& options) {
  return WithSession(
      options, [&](const Session& session) -> absl::StatusOr<Snapshot> {
        if (!tpu.local) return Snapshot{std::move(tpu)};
        Host host = HostOf(tpu);
        host.local = ScanChips(session.system);
        ObserveHost(session, host);
        UpdateUse(host, tpu);
        tpu.checked = host.checked;
        tpu.sources = host.sources;
        tpu.findings = host.findings;
        return Snapshot{std::move(tpu),
                        host.activity.value_or(HostActivity{}).latencies};
      });
}

absl::StatusOr<std::vector<MetricTable>> ReadMetrics(
    const std::vector<MetricRequest>& requests, const Options& options) {
  std::vector<MetricQuery> queries;
  for (const MetricRequest& request : requests) {
    ASSIGN_OR_RETURN(queries.emplace_back(), ParseMetricRequest(request));
  }
  return WithSession(
      options,
      [&](const Session& session) -> absl::StatusOr<std::vector<MetricTable>> {
        const LocalChips local = ScanChips(session.system);
        return CollectMetrics(
            session,
            {local.generation, local.Total(), ListeningMetricsPorts(session)},
            queries);
      });
}

}  // namespace tpuresolve::inline v1
