#include "cli/monitor_commands.h"

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/json.h"
#include "base/status.h"
#include "cli/stream.h"
#include "cli/terminal.h"
#include "report/page.h"
#include "report/printable.h"
#include "report/summary.h"
#include "resolver/open_session.h"
#include "vm_arch/chips.h"

namespace tpuresolve::inline v1 {
namespace {

std::string ProcessTable(const Tpu& tpu) {
  if (tpu.chips.empty()) return "No TPU chips on this machine.\n";
  std::vector<std::vector<Cell>> rows;
  for (const Chip& chip : tpu.chips) {
    const Cell nodes{chip.nodes.empty() ? chip.pci_address
                                        : Join(chip.nodes, " ")};
    if (chip.holders.empty())
      rows.push_back({nodes, {"-"}, {"-"}, {ChipStatus(tpu, chip), Ink::kDim}});
    for (const Holder& holder : chip.holders) {
      rows.push_back({nodes,
                      {holder.pid == 0 ? "?" : std::to_string(holder.pid)},
                      {holder.user.value_or("?")},
                      {holder.name.value_or("?")}});
    }
  }
  Page page(OutputStyle());
  page.Table({"Node", "PID", "User", "Process"}, std::move(rows));
  std::vector<Finding> notes = tpu.findings;
  std::erase_if(notes, [](const Finding& finding) {
    return finding.code != "holders-hidden";
  });
  return std::move(page).Text() + ToText(notes, OutputStyle());
}

class Monitor {
 public:
  explicit Monitor(const Arguments& arguments)
      : arguments_(arguments),
        options_(arguments.options),
        layout_(arguments.streaming ? JsonLayout::kOneLine
                                    : JsonLayout::kIndented) {
    options_.token_cache = NewTokenCache();
    if (arguments.action == Arguments::Action::kProcesses)
      options_.target = "local";
  }

  absl::StatusOr<std::string> Frame(const std::function<bool()>& cancelled) {
    options_.cancelled = cancelled;
    if (arguments_.action == Arguments::Action::kMetrics) {
      ASSIGN_OR_RETURN(const auto tables,
                       ReadMetrics(arguments_.metrics, options_));
      return arguments_.json ? ToJson(tables, layout_) + "\n"
                             : ToText(tables, OutputStyle());
    }
    // Local chips stay as they are, but a remote TPU is asked anew. It may
    // stop and come back, which must not end the stream.
    const absl::StatusOr<Snapshot> snapshot =
        resolved_ && resolved_->local ? Observe(*resolved_, options_)
                                      : Inspect(options_);
    if (!snapshot.ok() && resolved_) {
      return (arguments_.json ? ToJson(snapshot.status(), layout_)
                              : Printable(Message(snapshot.status()))) +
             "\n";
    }
    RETURN_IF_ERROR(snapshot.status());
    if (arguments_.streaming && !resolved_) resolved_ = snapshot->tpu;
    if (arguments_.json) return ToJson(snapshot->tpu, layout_) + "\n";
    return arguments_.action == Arguments::Action::kProcesses
               ? ProcessTable(snapshot->tpu)
               : ToText(*snapshot, OutputStyle());
  }

 private:
  const Arguments& arguments_;
  Options options_;
  JsonLayout layout_;
  std::optional<Tpu> resolved_;
};

}  // namespace

absl::Status RunMonitor(const Arguments& arguments) {
  Monitor monitor(arguments);
  if (arguments.streaming)
    return Stream(arguments, [&](const auto& cancelled) {
      return monitor.Frame(cancelled);
    });
  ASSIGN_OR_RETURN(const std::string frame, monitor.Frame({}));
  return Print(frame);
}

absl::Status RunVersion(const Arguments& arguments) {
  ASSIGN_OR_RETURN(
      const LocalChips local,
      WithSession(arguments.options,
                  [](const Session& session) -> absl::StatusOr<LocalChips> {
                    return ScanChips(session.system);
                  }));
  const auto packages = InstalledPackages(arguments.options);
  Json libtpu;
  for (const char* name : {"libtpu-nightly", "libtpu"}) {
    if (packages.ok() && packages->contains(name)) libtpu = packages->at(name);
  }
  const Json generation = local.generation == nullptr
                              ? Json()
                              : Json(std::string(local.generation->name));
  if (arguments.json) {
    return Print(Dump(Json{{"schema", 1},
                           {"version", TPURESOLVE_VERSION},
                           {"libtpu", libtpu},
                           {"generation", generation}},
                      2) +
                 "\n");
  }
  const auto shown = [](const Json& value, const char* otherwise) {
    return value.is_null() ? otherwise : Printable(value.get<std::string>());
  };
  return Print(
      Format("- tpu-info version: {} (tpuresolve)\n- libtpu version: {}\n- "
             "accelerator type: {}\n",
             TPURESOLVE_VERSION,
             shown(libtpu, packages.ok() ? "not installed" : "unknown"),
             shown(generation, local.chips.empty() ? "none" : "unknown")));
}

absl::Status RunListMetrics(const Arguments& arguments) {
  return Print((arguments.json
                    ? Dump(Json{{"schema", 1}, {"names", MetricNames()}}, 2)
                    : Join(MetricNames(), "\n")) +
               "\n");
}

}  // namespace tpuresolve::inline v1
