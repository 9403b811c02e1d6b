// The frameworks against each other, and against the kind of TPU.
#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "base/format.h"
#include "doctor/package_checks.h"
#include "launch/engines.h"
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

Fix VersionFix(const Host& host, const std::string& name,
               const std::vector<Need>& needs, const std::string& framework) {
  const PythonEnvironment& python = *host.python;
  Strings bounds;
  for (const Need& need : needs) bounds.push_back(need.specifiers);
  const std::string specifiers = Join(bounds, ",");
  // Another JAX would ask for another jaxlib and libtpu in its turn.
  if (name != "jax" && IsSatisfiable(specifiers))
    return {Installer(python).Install({name + specifiers}),
            Format("This replaces the installed {}.", name)};
  const Strings requirements =
      FrameworkRequirements(python, framework, /*same_version=*/true);
  if (host.in_notebook)
    return {Installer(python).Install(requirements),
            Format("This changes {}, which may upset other packages. Then "
                   "restart the kernel.",
                   name)};
  return {Installer(python).InstallApart(framework + "-env", requirements),
          Format("Changing {} here would upset other packages, so this gives "
                 "{} an environment of its own.",
                 name, framework)};
}

Findings CheckTorchXla(const Exam& exam) {
  const PythonEnvironment& python = *exam.host.python;
  const Generation* generation = exam.host.generation;
  const std::string& version = python.Find("torch-xla")->version;
  // It counts chips by a list of PCI ids that was made at its release.
  if (generation != nullptr && !generation->first_torch_xla.empty() &&
      !Satisfies(MinorSeries(version),
                 Format(">={}", generation->first_torch_xla))) {
    return {MakeFinding(
        "framework-mismatch",
        Format("{} is older than {} chips, and finds none.",
               python.Label("torch-xla"), generation->name),
        {InTurn({Installer(python).Uninstall({"libtpu-nightly"}),
                 Installer(python).Install(
                     FrameworkRequirements(python, "torch-xla", false))}),
         "This replaces the installed torch, torch-xla and libtpu."},
        "torch-xla")};
  }
  // The first release's captures have no record of torch.
  if (python.Has("torch") || exam.system.EvidenceLevel() < 2) return {};
  return {MakeFinding(
      "framework-mismatch",
      Format("{} cannot be imported without torch, which is not installed.",
             python.Label("torch-xla")),
      {Installer(python).Install(
          {Format("torch=={}.*", MinorSeries(version))})},
      "torch")};
}

}  // namespace

Findings CheckFrameworkVersions(const Exam& exam, const PackageScope& scope) {
  const Host& host = exam.host;
  const PythonEnvironment& python = *host.python;
  Findings findings;
  if (python.Has("torch-xla") && scope.Has("torch-xla"))
    findings = CheckTorchXla(exam);
  if (python.Has("tensorflow-tpu") && scope.Has("tensorflow-tpu") &&
      host.generation != nullptr && !host.generation->runs_tensorflow) {
    findings.push_back(AsWarning(
        MakeFinding("framework-mismatch",
                    Format("{} is not known to drive these chips.",
                           python.Label("tensorflow-tpu")),
                    HowToGetTpuBuild(exam, "tensorflow"), "tensorflow-tpu")));
  }
  for (const std::string name : {"jax", "jaxlib", "torch"}) {
    if (!python.Has(name)) continue;
    const std::string& version = python.Find(name)->version;
    const std::vector<Need> needs = NeedsOf(python, name);
    for (const Need& need : needs) {
      // A nightly counts as the release that it leads to.
      if (!scope.Has(need.framework) ||
          Satisfies(Cut(version, ".dev").first, need.specifiers) ||
          Satisfies(version, need.specifiers))
        continue;
      const Finding finding = MakeFinding(
          "framework-mismatch",
          Format("{} is installed, but {} {} {}{}.", python.Label(name),
                 python.Label(need.framework),
                 need.fatal ? "cannot be imported without" : "asks for", name,
                 Excerpt(need.specifiers)),
          VersionFix(host, name, needs, need.framework), name);
      findings.push_back(need.fatal ? finding : AsWarning(finding));
      break;
    }
  }
  return findings;
}

Findings CheckTensorFlowConflict(const Exam& exam) {
  const PythonEnvironment& python = *exam.host.python;
  std::vector<LibtpuDemand> demands = DemandsOn(python);
  const std::string name =
      python.Has("tensorflow-tpu") ? "tensorflow-tpu" : "tensorflow";
  const Package* tensorflow = python.Find(name);
  if (tensorflow == nullptr || demands.empty() ||
      demands.front().ForTensorFlow() ||
      std::ranges::count(PackagesOf(exam.engine), name) > 0)
    return {};
  const bool certain = name == "tensorflow-tpu" || tensorflow->from_tpu_bucket;
  const Installer installer(python);
  Strings wanted = {"tensorflow-cpu==" + PublicVersion(tensorflow->version)};
  // TensorFlow's own libtpu would be left to frameworks that cannot use it.
  if (const Package* libtpu = python.Find("libtpu");
      libtpu != nullptr &&
      SeriesOf(libtpu->version) == LibtpuSeries::kTensorFlow) {
    std::erase_if(demands, std::mem_fn(&LibtpuDemand::ForTensorFlow));
    const auto agreed = AgreedLibtpu(demands, 0);
    wanted.push_back(agreed.value_or(
        AgreedLibtpu({demands.front()}, 0).value_or("libtpu<2")));
  }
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
               installer.Install(wanted)}),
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
  const bool means_other =
      exam.engine != Engine::kNone &&
      !Contains(Join(PackagesOf(exam.engine)), "tensorflow");
  if ((!means_other && (has("tensorflow", "") || has("tensorflow-cpu", "") ||
                        has("tensorflow-tpu", ""))) ||
      has("jax", "<0.4") || has("torch-xla", "<2.1"))
    return {};
  std::vector<LibtpuDemand> demands = DemandsOn(python);
  std::erase_if(demands, [&](const LibtpuDemand& demand) {
    return !MayUse(exam, demand.framework);
  });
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
