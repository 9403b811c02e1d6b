#include "metrics/prometheus.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "net/retry.h"

namespace tpuresolve::inline v1 {
namespace {

using Labels = std::map<std::string, std::string>;

struct Series {
  Labels labels;
  double value = 0;
};

constexpr auto kHistogramPercentiles = std::to_array<Percentile>(
    {{"p5", 0.05}, {"p50", 0.5}, {"p95", 0.95}, {"p99", 0.99}});

// Consumes a label value whose opening quote is already gone.
std::string TakeQuoted(std::string_view& rest) {
  std::string value;
  size_t at = 0;
  for (; at < rest.size() && rest[at] != '"'; ++at) {
    const bool escaped = rest[at] == '\\' && at + 1 < rest.size();
    if (escaped) ++at;
    value += escaped && rest[at] == 'n' ? '\n' : rest[at];
  }
  rest.remove_prefix(std::min(at + 1, rest.size()));
  return value;
}

// What follows the name: `{key="value",...} 1.5 [time]`.
std::optional<Series> ParseSeries(std::string_view rest) {
  Series series;
  if (rest = Trim(rest); rest.starts_with('{')) {
    rest.remove_prefix(1);
    for (size_t at = 0;
         (at = rest.find_first_of("\"}")) != std::string_view::npos &&
         rest[at] == '"';) {
      const auto key = SplitList(rest.substr(0, at), ",=");
      rest.remove_prefix(at + 1);
      series.labels[std::string(key.empty() ? "" : key.front())] =
          TakeQuoted(rest);
    }
    rest = Cut(rest, "}").second;
  }
  const std::optional<double> value = ParseDouble(Cut(Trim(rest), " ").first);
  if (!value) return std::nullopt;
  series.value = *value;
  return series;
}

// `buckets` maps upper bounds to cumulative counts.
MetricValue HistogramQuantile(const std::map<double, double>& buckets,
                              double fraction) {
  const double rank = buckets.rbegin()->second * fraction;
  double lower = 0;
  double below = 0;
  for (const auto& [upper, count] : buckets) {
    if (count >= rank && count > below)
      return std::isinf(upper)
                 ? lower
                 : lower + (upper - lower) * (rank - below) / (count - below);
    lower = upper;
    below = count;
  }
  return {};
}

std::vector<MetricValue> StartRow(const MetricSpec& spec,
                                  const Labels& labels) {
  if (spec.label.empty()) return {};
  const auto found = labels.find(std::string(spec.label));
  return {found == labels.end() ? MetricValue() : found->second};
}

MetricValue WholeIfExact(double value) {
  constexpr double kLargestExact = 9e15;
  if (std::abs(value) < kLargestExact &&
      static_cast<double>(static_cast<int64_t>(value)) == value)
    return static_cast<int64_t>(value);
  return value;
}

}  // namespace

absl::StatusOr<std::string> ScrapePrometheus(const Session& session,
                                             MetricKind kind) {
  const std::string_view library =
      kind == MetricKind::kOrbax ? "ORBAX" : "PYGRAIN";
  const Variable variable = kind == MetricKind::kOrbax
                                ? Variable("ORBAX_PROMETHEUS_PORT")
                                : Variable("PYGRAIN_PROMETHEUS_PORT");
  const std::string stated = session.system.Env(variable);
  const auto port = ParsePort(stated.empty() ? "9431" : stated);
  if (!port.ok())
    return Invalid("{}: {}.", variable.name(), Message(port.status()));
  auto reply = FetchWithRetry(
      session.system, {.url = Format("http://127.0.0.1:{}/metrics", *port)},
      session.Timeout(kMetricsTimeout));
  if (reply.ok() && reply->status == 200) return std::move(reply->body);
  return Error(Code::kUnavailable,
               "Port {} {}. A job serves this metric only with "
               "ENABLE_{}_PROMETHEUS_TELEMETRY=true.",
               *port,
               Message(reply.ok() ? HttpError(reply->status) : reply.status()),
               library);
}

MetricTable TabulatePrometheus(const MetricSpec& spec, std::string_view text) {
  MetricTable table{.name = std::string(spec.name)};
  std::map<Labels, std::map<double, double>> histograms;
  for (std::string_view line : SplitList(text, "\n")) {
    if (!line.starts_with(spec.source)) continue;
    line.remove_prefix(spec.source.size());
    const std::string_view suffix = line.substr(0, line.find_first_of("{ \t"));
    std::optional<Series> series = ParseSeries(line.substr(suffix.size()));
    if (series && (suffix.empty() || suffix == "_total")) {
      table.rows.emplace_back(StartRow(spec, series->labels))
          .push_back(WholeIfExact(series->value));
    } else if (series && suffix == "_bucket") {
      const std::optional<double> bound = ParseDouble(series->labels["le"]);
      series->labels.erase("le");
      if (bound && !std::isnan(*bound))
        histograms[series->labels][*bound] = series->value;
    }
  }
  if (!spec.label.empty()) table.columns.push_back({std::string(spec.label)});
  if (histograms.empty()) {
    table.columns.push_back({"value", std::string(spec.unit)});
    return table;
  }
  table.rows.clear();
  for (const Percentile& percentile : kHistogramPercentiles)
    table.columns.push_back(
        {std::string(percentile.name), std::string(spec.unit)});
  for (const auto& [labels, buckets] : histograms) {
    auto& row = table.rows.emplace_back(StartRow(spec, labels));
    for (const Percentile& percentile : kHistogramPercentiles)
      row.push_back(HistogramQuantile(buckets, percentile.fraction));
  }
  return table;
}

}  // namespace tpuresolve::inline v1
