// The rules of launching, over generated hosts and environments.

#include <random>
#include <regex>
#include <set>
#include <string>
#include <vector>

#include "unit/support.h"

namespace tpuresolve::inline v1 {
namespace {

class SetUps {
 public:
  explicit SetUps(unsigned seed) : random_(seed) {}

  template <typename T>
  T OneOf(std::initializer_list<T> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  // A host as a platform, a scheduler and the user leave it, with all its
  // chips.
  Capture WholeHost() {
    const char* type =
        OneOf({"v3-8", "v4-8", "v4-32", "v5e-4", "v5e-8", "v5p-32", "v6e-8",
               "v6e-16", "tpu7x-8", "tpu7x-32"});
    Capture host = HostOf(type);
    const Tpu tpu = Resolved(host);
    if (OneOf({true, false}))
      host = ContainerOf(
          type,
          {{"TPU_ACCELERATOR_TYPE", *tpu.accelerator_type},
           {"TPU_TOPOLOGY", *tpu.topology},
           {"TPU_WORKER_HOSTNAMES", Join(tpu.workers, ",")},
           {"TPU_WORKER_ID", std::to_string(random_() % tpu.workers.size())},
           {OneOf({"KUBERNETES_SERVICE_HOST", "DOCKER"}), "1"}});
    Variables job =
        OneOf<Variables>({{},
                          {},
                          {{"MEGASCALE_NUM_SLICES", "2"},
                           {"MEGASCALE_SLICE_ID", "1"},
                           {"MEGASCALE_COORDINATOR_ADDRESS", "lead"}},
                          {{"SLURM_JOB_ID", "9"},
                           {"SLURM_STEP_NODELIST", "n[1-4]"},
                           {"SLURM_NTASKS", std::to_string(tpu.workers.size())},
                           {"SLURM_PROCID", "0"},
                           {"SLURM_LOCALID", "0"}}});
    host.env.merge(job);
    for (int count = 0; count < 2; ++count)
      host.env.insert(OneOf<Variables::value_type>(
          {{"JAX_COORDINATOR_ADDRESS", "localhost:1234"},
           {"PET_MASTER_PORT", "1235"},
           {"MASTER_PORT", "1236"},
           {"PJRT_DEVICE", "TPU"},
           {"TPU_RUNTIME_METRICS_PORTS", "9431"},
           {"PET_NPROC_PER_NODE", "1"},
           {"LIBTPU_INIT_ARGS", "--x"},
           {"EDITOR", "vi"}}));
    return host;
  }

  Engine AnyEngine() {
    return *ParseEngine(EngineNames()[random_() % EngineNames().size()]);
  }

  // By one of the ways that people have, which may add to `options`.
  Capture Narrowed(Capture host, int chip, LaunchOptions& options) {
    switch (OneOf({0, 1, 2})) {
      case 0:
        options.chips = {chip};
        return host;
      case 1:
        return Under(host, SettingsFor(host, {.chips = {chip}}));
      default:
        host.env["TPU_VISIBLE_CHIPS"] = std::to_string(chip);
        host.env["TPU_CHIPS_PER_PROCESS_BOUNDS"] =
            host.env["TPU_PROCESS_BOUNDS"] = "1,1,1";
        return host;
    }
  }

 private:
  std::mt19937 random_;
};

std::string Spelled(const Capture& host, const LaunchOptions& options) {
  return Format("{} engine {} chips {} this host {}\n{}",
                Resolved(host).accelerator_type.value_or("?"),
                static_cast<int>(options.engine), NumberList(options.chips),
                options.this_host, Dump(Json(host.env)));
}

std::set<std::string> ChipsOf(const Tpu& tpu) {
  std::set<std::string> chips;
  for (const Chip& chip : tpu.chips) {
    if (chip.available) chips.insert(chip.pci_address);
  }
  return chips;
}

// The ports in what the settings add to `given`.
std::set<std::string> ChosenPorts(const Capture& given,
                                  const Capture& launched) {
  const std::regex number(R"((?:^|[:,])(\d{4,5})\b)");
  const std::string users = Dump(Json(given.env));
  std::set<std::string> ports;
  for (const auto& [name, value] : launched.env) {
    if (name == "TPURESOLVE_PORTS") continue;
    for (auto match = std::sregex_iterator(value.begin(), value.end(), number);
         match != std::sregex_iterator(); ++match) {
      if (!Contains(users, match->str(1))) ports.insert(match->str(1));
    }
  }
  return ports;
}

TEST_CASE("What is set changes only for a reason, and a job never grows") {
  SetUps set_ups(17);
  int launched = 0;
  for (int round = 0; round < 300; ++round) {
    LaunchOptions options{set_ups.AnyEngine()};
    Capture host = set_ups.WholeHost();
    if (set_ups.OneOf({true, false}))
      host = set_ups.Narrowed(host, set_ups.OneOf({0, 1, 3}), options);
    options.this_host =
        options.chips.empty() && set_ups.OneOf({true, false, false});
    INFO(Spelled(host, options));
    const auto settings = TryLaunch(host, options);
    if (!settings.ok()) {
      // No engine but these has a job that it cannot run.
      CHECK(
          (options.engine != Engine::kJax && options.engine != Engine::kPjrt));
      continue;
    }
    ++launched;
    INFO(ToShell(*settings));
    const Capture after = Under(host, *settings);
    for (const auto& [name, value] : settings->env)
      CHECK(settings->reasons.at(name).ends_with('.'));
    for (const std::string& name : settings->unset)
      CHECK(settings->reasons.at(name).ends_with('.'));
    if (!options.this_host && options.chips.empty()) {
      for (const auto& [name, value] : host.env) {
        // TorchTPU is known to fail on a MegaScale address with no port.
        if (!name.starts_with("TPURESOLVE_") &&
            (options.engine != Engine::kTorchTpu || value != "lead"))
          CHECK((after.env.contains(name) && after.env.at(name) == value));
      }
    }
    if (after.env.contains("TPU_LOAD_LIBRARY"))
      continue;  // A client has no chips.
    const Tpu before = Resolved(host);
    const Tpu now = Resolved(after);
    CHECK(now.launch.world_size <= before.launch.world_size);
    CHECK(std::ranges::includes(ChipsOf(before), ChipsOf(now)));
    if (!options.chips.empty()) CHECK(ChipsOf(now).size() == 1);
  }
  CHECK(launched > 240);
}

TEST_CASE("Jobs on different chips of a host share no port that we chose") {
  SetUps set_ups(18);
  int compared = 0;
  for (int round = 0; round < 100; ++round) {
    const Capture whole = set_ups.WholeHost();
    std::set<std::string> taken;
    for (int chip = 0; chip < 4; ++chip) {
      LaunchOptions options{set_ups.AnyEngine()};
      const Capture host = set_ups.Narrowed(whole, chip, options);
      const auto settings = TryLaunch(host, options);
      // The hosts of one job must agree on a port, whichever chips each has.
      if (!settings.ok() || settings->num_processes > 1) continue;
      INFO(Spelled(host, options) + "\n" + ToShell(*settings));
      for (const std::string& port :
           ChosenPorts(whole, Under(host, *settings))) {
        INFO(port);
        CHECK(taken.insert(port).second);
        ++compared;
      }
    }
  }
  CHECK(compared > 500);
}

// Does what a shell would with a fix. False for one that is no change of
// variables.
bool Follow(const std::string& command, Capture& host) {
  for (const std::string_view step : SplitList(command, ";")) {
    const auto [verb, rest] = Cut(step, " ");
    if (verb == "unset") {
      for (const std::string_view name : SplitList(rest, " "))
        host.env.erase(std::string(name));
    } else if (verb == "export" && !Contains(rest, "$")) {
      const auto [name, value] = Cut(rest, "=");
      host.env[std::string(name)] =
          absl::StrReplaceAll(std::string(value), {{"'", ""}});
    } else if (rest.starts_with("\"$(tpu-info env")) {
      LaunchOptions options{.this_host = Contains(rest, "--this-host")};
      if (Contains(rest, "--chips "))
        options.chips =
            Must(ParseChips(Cut(Cut(rest, "--chips ").second, ")").first));
      host = Under(host, SettingsFor(host, options));
    } else {
      return false;
    }
  }
  return true;
}

TEST_CASE(
    "A printed fix of a variable takes its finding away, and brings no other") {
  SetUps set_ups(19);
  int followed = 0;
  for (int round = 0; round < 400; ++round) {
    Capture host = set_ups.WholeHost();
    const auto [name, value] = set_ups.OneOf<Variables::value_type>(
        {{"TPU_ACCELERATOR_TYPE", "banana"},
         {"TPU_TOPOLOGY", "3x3x"},
         {"TPU_TOPOLOGY", "16x16x16"},
         {"TPU_WORKER_ID", "99"},
         {"TPU_WORKER_ID", "x"},
         {"TPU_WORKER_HOSTNAMES", "WARNING: could not determine"},
         {"TPU_WORKER_HOSTNAMES", "a,b,c"},
         {"TPU_VISIBLE_CHIPS", "11"},
         {"TPU_VISIBLE_CHIPS", "x"},
         {"TPU_VISIBLE_CHIPS", "0,1,2"},
         {"TPU_VISIBLE_DEVICE_PATHS", "/dev/none"},
         {"TPU_PROCESS_BOUNDS", "9,9,9"},
         {"TPU_PROCESS_BOUNDS", "1,1,1"},
         {"TPU_CHIPS_PER_PROCESS_BOUNDS", "1,1,1"},
         {"TPU_HOST_BOUNDS", "many"},
         {"TPU_CHIPS_PER_HOST_BOUNDS", "4,4,4"},
         {"TPU_PROCESS_ADDRESSES", "a:1,b:1,c:1"},
         {"CLOUD_TPU_TASK_ID", "77"},
         {"MEGASCALE_SLICE_ID", "5"},
         {"JAX_PLATFORMS", "cpu"},
         {"JAX_PROCESS_ID", "9"},
         {"TPU_LOAD_LIBRARY", "0"},
         {"XLA_FLAGS", "--xla_dump_to=/x --xla_tpu_x=1"}});
    host.env[name] = value;
    const Tpu before = Examined(host);
    INFO(Spelled(host, {}));
    for (const Finding& finding : before.findings) {
      Capture mended = host;
      if (finding.severity == Severity::kInfo || !finding.command ||
          !Follow(*finding.command, mended))
        continue;
      ++followed;
      INFO(finding.message + "\n" + *finding.command);
      for (const Finding& left : Examined(mended).findings) {
        if (left.severity == Severity::kInfo) continue;
        INFO(left.message);
        CHECK(left.message != finding.message);
        CHECK(std::ranges::count(before.findings, left.message,
                                 &Finding::message) == 1);
      }
    }
  }
  CHECK(followed > 150);
}

}  // namespace
}  // namespace tpuresolve::inline v1
