#include "metrics/distribution.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>

namespace tpuresolve::inline v1 {

namespace {

struct Position {
  size_t bucket = 0;
  double rank = 0;  // Within it.
};

std::optional<Position> PositionOf(const Distribution& distribution,
                                   double fraction) {
  constexpr double kMostSamples = 1e18;
  const std::vector<double>& counts = distribution.counts;
  const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
  if (total <= 0 || total > kMostSamples || distribution.bounds.empty())
    return std::nullopt;
  // A whole rank, so that the figures equal those of Google's tpu-info.
  Position at{.rank =
                  static_cast<double>(static_cast<int64_t>(total * fraction))};
  while (at.bucket + 1 < counts.size() && at.rank >= counts[at.bucket])
    at.rank -= counts[at.bucket++];
  return at;
}

}  // namespace

void Distribution::Merge(const Distribution& other) {
  if (other.bounds.size() > bounds.size()) bounds = other.bounds;
  counts.resize(std::max(counts.size(), other.counts.size()));
  for (size_t i = 0; i < other.counts.size(); ++i) counts[i] += other.counts[i];
}

std::optional<double> Distribution::Quantile(double fraction) const {
  const std::optional<Position> at = PositionOf(*this, fraction);
  if (!at) return std::nullopt;
  const auto [bucket, rank] = *at;
  // An open-ended bucket has only one bound to offer.
  if (bucket == 0) return bounds.front();
  if (bucket >= bounds.size() || counts[bucket] <= 0) return bounds.back();
  return bounds[bucket - 1] +
         (bounds[bucket] - bounds[bucket - 1]) * rank / counts[bucket];
}

bool Distribution::Overflows(double fraction) const {
  const std::optional<Position> at = PositionOf(*this, fraction);
  return at && at->bucket >= bounds.size();
}

Distribution ReadDistribution(const Proto& message) {
  Distribution distribution{.mean = message.Double(2)};
  for (const int64_t count : message.Ints(7))
    distribution.counts.push_back(
        static_cast<double>(std::max<int64_t>(count, 0)));
  const Proto layout = message.Child(6);
  const bool exponential = layout.Has(2);
  if (!exponential && !layout.Has(4)) {
    distribution.bounds = layout.Child(3).Doubles(1);
    return distribution;
  }
  // Both regular layouts have their step in field 2 and their start in field 3.
  const Proto rule = layout.Child(exponential ? 2 : 4);
  const double step = rule.Double(2);
  size_t bounds = distribution.counts.size();
  if (const int64_t finite = rule.Int(1); finite > 0)
    bounds = std::min(bounds, static_cast<size_t>(finite) + 1);
  for (double bound = rule.Double(3); distribution.bounds.size() < bounds;) {
    distribution.bounds.push_back(bound);
    bound = exponential ? bound * step : bound + step;
  }
  return distribution;
}

}  // namespace tpuresolve::inline v1
