// The frameworks against each other, and against the kind of TPU.
#include <algorithm>
#include <string>
#include <vector>

#include "base/format.h"
#include "doctor/checks.h"
#include "packages/installer.h"
#include "packages/libtpu_demands.h"

namespace tpuresolve::inline v1 {
namespace {

struct Need {
  std::string framework;
  std::string specifiers;
  bool fatal;  // The framework is known to refuse any other version.
};

// What the installed frameworks ask of the package `name`.
std::vector<Need> NeedsOf(const PythonEnvironment& python,
                          const std::string& name) {
  std::vector<Need> needs;
  // These two rules are enforced on import, whatever the records say.
  if (const Package* jax = python.Find("jax");
      jax != nullptr && name == "jaxlib")
    needs.push_back(
        {"jax",
         "<=" + std::string(Cut(PublicVersion(jax->version), ".dev").first),
         true});
  if (const Package* xla = python.Find("torch-xla");
      xla != nullptr && name == "torch")
    needs.push_back(
        {"torch-xla", Format("=={}.*", MinorSeries(xla->version)), true});
  for (const auto& [framework, package] : python.packages) {
    for (const Requirement& requirement : package.requirements) {
      if (requirement.name == name && !requirement.conditional &&
          !requirement.specifiers.empty())
        needs.push_back(
            {framework, requirement.specifiers, framework == "jax"});
    }
  }
  return needs;
}

Fix VersionFix(const PythonEnvironment& python, const std::string& name,
               const std::vector<Need>& needs, const std::string& framework) {
  Strings bounds;
  for (const Need& need : needs) bounds.push_back(need.specifiers);
  const std::string specifiers = Join(bounds, ",");
  // Another JAX would ask for another jaxlib and libtpu in its turn.
  if (name != "jax" && IsSatisfiable(specifiers))
    return {Installer(python).Install(name + specifiers),
            Format("This replaces the installed {}.", name)};
  return {
      Installer(python).InstallApart(
          framework + "-env",
          Format("{}{}=={}", framework,
                 framework == "jax" || framework == "torch-xla" ? "[tpu]" : "",
                 PublicVersion(python.Find(framework)->version))),
      Format("Changing {} here would upset other packages, so this gives {} an "
             "environment of its own.",
             name, framework)};
}

}  // namespace

Findings CheckFrameworkVersions(const Exam& exam) {
  const PythonEnvironment& python = *exam.host.python;
  Findings findings;
  for (const std::string name : {"jax", "jaxlib", "torch"}) {
    if (!python.Has(name)) continue;
    const std::string& version = python.Find(name)->version;
    const std::vector<Need> needs = NeedsOf(python, name);
    for (const Need& need : needs) {
      // A nightly counts as the release that it leads to.
      if (Satisfies(Cut(version, ".dev").first, need.specifiers) ||
          Satisfies(version, need.specifiers))
        continue;
      const Finding finding = MakeFinding(
          "framework-mismatch",
          Format("{} is installed, but {} {} {}{}.", python.Label(name),
                 python.Label(need.framework),
                 need.fatal ? "cannot be imported without" : "asks for", name,
                 Excerpt(need.specifiers)),
          VersionFix(python, name, needs, need.framework), name);
      findings.push_back(need.fatal ? finding : AsWarning(finding));
      break;
    }
  }
  return findings;
}

Findings CheckTensorFlowConflict(const Exam& exam) {
  const PythonEnvironment& python = *exam.host.python;
  const std::vector<LibtpuDemand> demands = DemandsOn(python);
  const std::string name =
      python.Has("tensorflow-tpu") ? "tensorflow-tpu" : "tensorflow";
  const Package* tensorflow = python.Find(name);
  if (tensorflow == nullptr || demands.empty() ||
      demands.front().ForTensorFlow())
    return {};
  const bool certain = name == "tensorflow-tpu" || tensorflow->from_tpu_bucket;
  const Installer installer(python);
  return {MakeFinding(
      "framework-conflict",
      Format("{} is installed beside {}. {} takes the TPU when it is imported, "
             "even for tf.data.",
             python.Label(name), python.Label(demands.front().framework),
             certain ? "This TPU build of TensorFlow"
                     : "If it is a TPU build, as Colab's was under this plain "
                       "name, it"),
      {InTurn({installer.Uninstall(
                   {"tensorflow", "tensorflow-cpu", "tensorflow-tpu"}),
               installer.Install("tensorflow-cpu==" +
                                 PublicVersion(tensorflow->version))}),
       "This replaces it with the build that never touches the chips."},
      "tensorflow")};
}

Findings CheckNodeFramework(const Exam& exam) {
  const PythonEnvironment& python = *exam.host.python;
  const auto has = [&](const char* name, const char* specifiers) {
    return python.Has(name) &&
           Satisfies(python.Find(name)->version, specifiers);
  };
  // Any one of these can drive a TPU Node, and may be the one that is meant.
  if (has("tensorflow", "") || has("tensorflow-cpu", "") ||
      has("tensorflow-tpu", "") || has("jax", "<0.4") ||
      has("torch-xla", "<2.1"))
    return {};
  const std::vector<LibtpuDemand> demands = DemandsOn(python);
  if (demands.empty()) return {};
  const std::string& framework = demands.front().framework;
  return {MakeFinding(
      "framework-needs-tpu-vm",
      Format("This TPU is a TPU Node, which is driven over the network, and {} "
             "can use only chips that are attached to its own machine.",
             python.Label(framework)),
      Advice("Run the program on a TPU VM; on GKE, in a pod that asks for "
             "google.com/tpu in a TPU node pool."),
      framework)};
}

}  // namespace tpuresolve::inline v1
