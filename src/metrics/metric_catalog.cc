#include "metrics/metric_catalog.h"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "base/suggest.h"
#include "base/text.h"

namespace tpuresolve::inline v1 {
namespace {

using enum MetricKind;

// clang-format off
constexpr auto kMetrics = std::to_array<MetricSpec>({
  {"hbm_usage", kMemory, kHbmUsedMetric, "bytes"},
  {"duty_cycle_percent", kDutyCycle, "tpu.runtime.tensorcore.dutycycle.percent", "%"},
  {"runtime_hbm_utilization", kDeviceGauge, "tpu.runtime.hbm.utilization.percent", "%"},
  {"tensorcore_idle_duration", kDeviceGauge, "tpu.runtime.tensorcore.idle_duration.seconds", "s"},
  {"hlo_queue_size", kDeviceGauge, "hlo.queue.size.gauge"},
  {"hlo_exec_timing", kDeviceDistribution, "hlo.execution.timing.distribution.microseconds", "us"},
  {"buffer_transfer_latency", kSizeDistribution, "megascale.dcn_transfer_latencies.microsecond.cumulative.distribution", "us"},
  {"inbound_buffer_transfer_latency", kSizeDistribution, "megascale.dcn_inbound_transfer_latencies.microsecond.cumulative.distribution", "us"},
  {"host_compute_latency", kSizeDistribution, "megascale.mxla_compute_latencies.microsecond.cumulative.distribution", "us"},
  {"host_to_device_transfer_latency", kSizeDistribution, "megascale.host_to_device_transfer_latencies.microsecond.cumulative.distribution", "us"},
  {"device_to_host_transfer_latency", kSizeDistribution, "megascale.device_to_host_transfer_latencies.microsecond.cumulative.distribution", "us"},
  {"collective_e2e_latency", kSizeDistribution, "megascale.collective_end_to_end_latencies.microsecond.cumulative.distribution", "us"},
  {"grpc_tcp_min_rtt", kDistribution, "megascale.grpc_tcp_min_rtt.microsecond.cumulative.distribution", "us"},
  {"grpc_tcp_delivery_rate", kDistribution, "megascale.grpc_tcp_delivery_rate.Mbps.cumulative.distribution", "Mbps"},
  {"core_state", kCores},
  {"sequencer_state", kSequencers},
  {"sequencer_state_detailed", kSequencersWithHlo},
  {"queued_programs", kQueuedPrograms},
  {"tensorcore_utilization", kTensorCoreUtilization, "", "%"},
  {"orbax_write_size", kOrbax, "jax_orbax_write_gbytes", "GiB"},
  {"orbax_write_throughput", kOrbax, "jax_orbax_write_gbytes_per_sec", "GiB/s"},
  {"orbax_write_blocking_throughput", kOrbax, "jax_orbax_write_blocking_gbytes_per_sec", "GiB/s"},
  {"orbax_write_replicated_array_size", kOrbax, "jax_orbax_write_replicated_array_gb", "GiB"},
  {"orbax_write_sharded_array_size", kOrbax, "jax_orbax_write_sharded_array_gb", "GiB"},
  {"orbax_write_start_count", kOrbax, "jax_orbax_write_start"},
  {"orbax_write_async_start_count", kOrbax, "jax_orbax_write_async_start"},
  {"orbax_write_success_count", kOrbax, "jax_orbax_write_success"},
  {"orbax_write_preemption_count", kOrbax, "jax_orbax_write_preemption"},
  {"orbax_write_storage_type", kOrbax, "jax_orbax_write_storage_type", "", "storage_type"},
  {"orbax_write_directory_creation_duration", kOrbax, "jax_orbax_write_directory_creation_secs", "s"},
  {"orbax_write_async_directory_creation_duration", kOrbax, "jax_orbax_write_async_directory_creation_secs", "s"},
  {"orbax_write_checkpoint_start_sync_duration", kOrbax, "jax_orbax_write_checkpoint_start_sync_duration_secs", "s"},
  {"checkpoint_write_async_blocking_duration", kOrbax, "jax_checkpoint_write_async_blocking_duration_secs", "s", "storage_type"},
  {"checkpoint_write_async_total_duration", kOrbax, "jax_checkpoint_write_async_total_duration_secs", "s", "storage_type"},
  {"checkpoint_write_async_commit_duration", kOrbax, "jax_checkpoint_write_async_commit_duration_sec", "s"},
  {"checkpoint_write_async_thread_duration", kOrbax, "jax_checkpoint_write_async_thread_duration_sec", "s"},
  {"checkpoint_write_async_commit_future_count", kOrbax, "jax_checkpoint_write_async_commit_future_count"},
  {"checkpoint_write_async_metadata_write_duration", kOrbax, "jax_checkpoint_write_async_metadata_write_duration_secs", "s"},
  {"checkpoint_write_async_ocdbt_merge_duration", kOrbax, "jax_checkpoint_write_async_ocdbt_merge_duration_secs", "s"},
  {"checkpoint_write_get_old_steps_duration", kOrbax, "jax_checkpoint_write_get_old_steps_duration_secs", "s"},
  {"checkpoint_write_old_steps_examined_count", kOrbax, "jax_checkpoint_write_old_steps_examined_count"},
  {"checkpoint_write_wait_for_previous_duration", kOrbax, "jax_checkpoint_write_wait_for_prev_duration_secs", "s"},
  {"checkpoint_write_preemption_duration_saved", kOrbax, "jax_checkpoint_write_preempt_duration_saved_secs", "s"},
  {"checkpoint_write_remove_steps_duration", kOrbax, "jax_checkpoint_write_remove_steps_duration_secs", "s"},
  {"checkpoint_write_duration_since_last_checkpoint", kOrbax, "jax_checkpoint_write_duration_since_last_checkpoint_secs", "s"},
  {"orbax_read_start_count", kOrbax, "jax_orbax_read_start"},
  {"orbax_read_async_start_count", kOrbax, "jax_orbax_read_async_start"},
  {"orbax_read_async_blocking_duration", kOrbax, "jax_orbax_read_async_blocking_duration_secs", "s"},
  {"orbax_read_total_duration", kOrbax, "jax_orbax_read_total_duration_secs", "s", "storage_type"},
  {"orbax_read_worker_io_requested_size", kOrbax, "jax_orbax_read_worker_io_requested_gbytes", "GiB", "storage_type"},
  {"orbax_read_worker_io_requested_throughput", kOrbax, "jax_orbax_read_worker_io_requested_throughput_gbytes_per_sec", "GiB/s", "storage_type"},
  {"orbax_read_storage_type", kOrbax, "jax_orbax_read_storage_type", "", "storage_type"},
  {"pygrain_dataset_next_duration", kGrain, "grain_python_dataset_next_duration_ns", "ns"},
  {"pygrain_dataset_prefetch_buffer_ready_count", kGrain, "grain_python_dataset_prefetch_buffer_ready_count"},
  {"pygrain_data_sources_read_size", kGrain, "grain_python_data_sources_bytes_read", "B", "source"},
  {"pygrain_dataset_source_read_duration", kGrain, "grain_python_dataset_source_read_time_ns", "ns", "source"},
  {"pygrain_dataloader_iterator_get_next_duration", kGrain, "grain_python_data_loader_iterator_get_next"},
});
// clang-format on

constexpr auto kPercentiles = std::to_array<Percentile>(
    {{"p50", 0.5}, {"p90", 0.9}, {"p95", 0.95}, {"p999", 0.999}});

absl::Status UnknownMetric(const std::string& name) {
  return Invalid("There is no metric \"{}\". {}See --list_metrics.", name,
                 DidYouMean(name, MetricNames()));
}

absl::StatusOr<std::vector<Percentile>> ParsePercentileFilter(
    std::string_view filter) {
  const std::string text = Lower(Unquote(filter));
  const auto [key, list] = Cut(text, ":");
  std::vector<Percentile> chosen;
  bool valid = Trim(key) == "percentile";
  for (const std::string_view name : SplitList(list, "[], '\"")) {
    const auto* known = std::ranges::find(
        kPercentiles, name == "p99.9" ? "p999" : name, &Percentile::name);
    valid = valid && known != kPercentiles.end();
    if (valid &&
        std::ranges::count(chosen, known->name, &Percentile::name) == 0)
      chosen.push_back(*known);
  }
  if (valid && !chosen.empty()) return chosen;
  return Invalid(
      "\"{}\" is not a filter such as percentile:[p50,p90]; the percentiles "
      "are p50, p90, p95 and p999.",
      Excerpt(filter));
}

}  // namespace

std::vector<std::string> MetricNames() {
  Strings names;
  for (const MetricSpec& spec : kMetrics) names.emplace_back(spec.name);
  std::ranges::sort(names);
  return names;
}

absl::StatusOr<MetricQuery> ParseMetricRequest(const MetricRequest& request) {
  std::string name = Lower(Excerpt(Trim(request.name)));
  std::ranges::replace(name, '-', '_');
  const auto* spec = std::ranges::find(kMetrics, name, &MetricSpec::name);
  if (spec == kMetrics.end()) return UnknownMetric(name);
  MetricQuery query{spec, {kPercentiles.begin(), kPercentiles.end()}};
  if (Trim(request.filter).empty()) return query;
  if (spec->kind != kSizeDistribution)
    return Invalid(
        "The metric {} takes no filter; only the six *_latency metrics do.",
        name);
  ASSIGN_OR_RETURN(query.percentiles, ParsePercentileFilter(request.filter));
  return query;
}

absl::Status ValidateMetricRequest(const MetricRequest& request) {
  return ParseMetricRequest(request).status();
}

}  // namespace tpuresolve::inline v1
