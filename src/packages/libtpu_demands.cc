#include "packages/libtpu_demands.h"

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/format.h"

namespace tpuresolve::inline v1 {
namespace {

// The last nightly is an empty package, which JAX required beside `libtpu` in
// order to clear the old files away.
bool IsPlaceholderVersion(std::string_view version) {
  return Contains(version, "cleanup");
}

// A record does not say which extras were installed. So of those that are for
// TPUs, one that `installed` meets is taken for the one that was meant.
std::optional<Requirement> LibtpuRequirementOf(const Package& package,
                                               const Package* installed) {
  const auto weight = [&](const Requirement& requirement) {
    const bool is_met = installed != nullptr && requirement.name == "libtpu" &&
                        Satisfies(installed->version, requirement.specifiers);
    return std::tuple(!requirement.conditional, is_met,
                      requirement.extra == "tpu");
  };
  std::optional<Requirement> found;
  for (const Requirement& requirement : package.requirements) {
    if (requirement.name.starts_with("libtpu") &&
        !IsPlaceholderVersion(requirement.specifiers) &&
        (requirement.extra.empty() || requirement.extra.starts_with("tpu")) &&
        (!found || weight(requirement) > weight(*found)))
      found = requirement;
  }
  return found;
}

// These are known to work with torch_xla 2.9, although its record names one.
constexpr const char* kLibtpusOfXla29 = ">=0.0.21,<=0.0.23.1";

bool XlaIsKnownToWork(const PythonEnvironment& python) {
  const Package* libtpu = python.Find("libtpu");
  return libtpu != nullptr &&
         MinorSeries(python.Find("torch-xla")->version) == "2.9" &&
         Satisfies(libtpu->version, kLibtpusOfXla29);
}

}  // namespace

LibtpuSeries SeriesOf(std::string_view version) {
  if (Contains(version, "dev") && version.starts_with("0.1."))
    return LibtpuSeries::kNightly;
  return version.starts_with("2.") ? LibtpuSeries::kTensorFlow
                                   : LibtpuSeries::kStable;
}

std::vector<LibtpuDemand> DemandsOn(const PythonEnvironment& python) {
  std::vector<LibtpuDemand> demands;
  for (const char* name : {"tpu-inference", "vllm-tpu", "maxtext", "jax",
                           "torch-tpu", "torch-xla", "tensorflow-tpu"}) {
    if (const Package* package = python.Find(name))
      demands.push_back(
          {name, LibtpuRequirementOf(*package, python.Find("libtpu"))});
  }
  // A hard pin that is met was tested by its makers, and outranks optional
  // ones.
  const Package* libtpu = python.Find("libtpu");
  const bool is_pinned =
      libtpu != nullptr &&
      std::ranges::any_of(demands, [&](const LibtpuDemand& demand) {
        return demand.IsHard() &&
               demand.requirement->specifiers.starts_with("==") &&
               FitOf(demand, "libtpu", libtpu->version) == Fit::kGood;
      });
  for (LibtpuDemand& demand : demands) {
    if (demand.IsHard() || !demand.requirement) continue;
    // torch_xla is no part of the packages that pin one, and was never tested
    // with it.
    if (demand.framework != "torch-xla") {
      if (is_pinned) demand.requirement.reset();
    } else if (XlaIsKnownToWork(python)) {
      demand.requirement->specifiers = kLibtpusOfXla29;
    }
  }
  return demands;
}

Strings InstalledLibtpus(const PythonEnvironment& python) {
  Strings names;
  for (const char* name : {"libtpu", "libtpu-nightly"}) {
    if (const Package* package = python.Find(name);
        package != nullptr && !IsPlaceholderVersion(package->version))
      names.emplace_back(name);
  }
  return names;
}

Fit FitOf(const LibtpuDemand& demand, const std::string& name,
          std::string_view version) {
  if ((SeriesOf(version) == LibtpuSeries::kTensorFlow) !=
      demand.ForTensorFlow())
    return Fit::kWrongSeries;
  const std::optional<Requirement>& stated = demand.requirement;
  if (!stated ||
      (stated->name == name && Satisfies(version, stated->specifiers)))
    return Fit::kGood;
  // The nightlies ended before any framework that asks for `libtpu`.
  if (stated->name == "libtpu" && name == "libtpu-nightly")
    return Fit::kWrongSeries;
  return demand.IsHard() ? Fit::kForbidden : Fit::kOffPin;
}

bool Predates(std::string_view version, int announced) {
  return SeriesOf(version) == LibtpuSeries::kNightly &&
         ParseInt(Cut(version, "dev").second.substr(0, 6)).value_or(announced) <
             announced;
}

std::optional<std::string> AgreedLibtpu(
    const std::vector<LibtpuDemand>& demands, int announced) {
  const auto for_tensorflow =
      std::ranges::count_if(demands, &LibtpuDemand::ForTensorFlow);
  if (for_tensorflow > 0 && for_tensorflow < std::ssize(demands))
    return std::nullopt;
  std::set<std::string> names;
  std::set<std::string> bounds;
  for (const LibtpuDemand& demand : demands) {
    if (!demand.requirement) continue;
    names.insert(demand.requirement->name);
    if (!demand.requirement->specifiers.empty())
      bounds.insert(demand.requirement->specifiers);
  }
  if (names.size() > 1) return std::nullopt;
  const std::string name = names.empty() ? "libtpu" : *names.begin();
  std::string specifiers = Join({bounds.begin(), bounds.end()}, ",");
  // Where the bounds leave the series or the age open, they are narrowed.
  const auto narrow = [&](const std::string& unwanted,
                          const std::string& wanted) {
    if (IsSatisfiable(specifiers + "," + unwanted))
      specifiers += (specifiers.empty() ? "" : ",") + wanted;
  };
  if (name == "libtpu-nightly") {
    narrow(Format("<0.1.dev{}01", announced),
           Format(">=0.1.dev{}01", announced));
  } else if (for_tensorflow > 0) {
    narrow("<2", ">=2");
  } else {
    narrow(">=2", "<2");
  }
  if (!IsSatisfiable(specifiers)) return std::nullopt;
  return name + specifiers;
}

}  // namespace tpuresolve::inline v1
