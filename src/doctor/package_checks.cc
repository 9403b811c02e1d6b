#include "doctor/package_checks.h"

#include <algorithm>
#include <optional>
#include <string>

#include "base/format.h"
#include "launch/engines.h"
#include "packages/installer.h"
#include "packages/libtpu_demands.h"
#include "packages/libtpu_file.h"
#include "packages/requirement.h"

namespace tpuresolve::inline v1 {

namespace {

Findings FaultsIn(const Exam& exam, const PackageScope& scope) {
  Findings findings = CheckLibtpu(exam, scope);
  Add(findings, CheckFrameworkVersions(exam, scope));
  return findings;
}

// Until 2.18, Google's TPU builds had the plain name, and a libtpu beside them.
bool MayBeTpuBuild(const Exam& exam, const std::string& name) {
  const Package& package = *exam.host.python->Find(name);
  if (name != "tensorflow") return false;
  const std::optional<Libtpu>& libtpu = exam.host.libtpu;
  return package.from_tpu_bucket ||
         (libtpu && (!libtpu->version ||
                     SeriesOf(*libtpu->version) == LibtpuSeries::kTensorFlow ||
                     Satisfies(package.version, "<2.18")));
}

Findings CheckEngine(const Exam& exam) {
  const PythonEnvironment& python = *exam.host.python;
  const Strings names = PackagesOf(exam.engine);
  const auto name = std::ranges::find_if(
      names, [&](const std::string& each) { return python.Has(each); });
  if (name == names.end()) {
    const std::string& usual = names.front();
    // The command may well have an environment of its own.
    return {MakeFinding(
        "framework-missing",
        Format("{} is not installed for {}.", usual, python.interpreter),
        usual == "tensorflow-tpu"
            ? HowToGetTpuBuild(exam, usual)
            : Fix{Installer(python).Install(
                      usual == "torch-xla"
                          ? Strings{"torch-xla[tpu]==2.9.*", "torch==2.9.*"}
                      : usual == "jax" ? Strings{"jax[tpu]"}
                                       : Strings{usual}),
                  "If the job uses another interpreter, name that one with "
                  "--python."},
        usual)};
  }
  if (*name != "torch" && *name != "tensorflow" && *name != "tensorflow-cpu")
    return FaultsIn(exam, {{*name}});
  if (MayBeTpuBuild(exam, *name)) return {};
  return {
      MakeFinding("framework-cpu-only",
                  Format("{} cannot drive a TPU{}.", python.Label(*name),
                         *name == "torch" ? " without torch-tpu or torch-xla"
                                          : ": it is built for CPUs and GPUs"),
                  HowToGetTpuBuild(exam, *name), *name)};
}

bool AnyFrameworkWorks(const Exam& exam) {
  return std::ranges::any_of(
      Strings{"jax", "tensorflow-tpu", "torch-tpu", "torch-xla"},
      [&](const std::string& name) {
        return exam.host.python->Has(name) &&
               !HasError(FaultsIn(exam, {{name}}));
      });
}

}  // namespace

void ExcusePackages(Findings& findings) {
  for (Finding& finding : findings) {
    const auto* kind =
        std::ranges::find(kFindingKinds, finding.code, &FindingKind::code);
    if (finding.severity == Severity::kError && kind != kFindingKinds.end() &&
        kind->topic == Check::kPackages)
      finding.severity = Severity::kWarning;
  }
}

Findings CheckPackages(const Exam& exam) {
  if (exam.engine != Engine::kNone) return CheckEngine(exam);
  Findings findings = FaultsIn(exam, {});
  if (HasError(findings) && AnyFrameworkWorks(exam)) ExcusePackages(findings);
  return findings;
}

Findings CheckLibtpuFile(const Exam& exam) {
  const std::optional<Libtpu>& libtpu = exam.host.libtpu;
  const std::string named = exam.system.Env("TPU_LIBRARY_PATH");
  if (!libtpu) {
    const auto& python = exam.host.python;
    return {
        MakeFinding("libtpu-missing", WhyNoLibtpu(exam.system),
                    {InTurn({named.empty() ? "" : "unset TPU_LIBRARY_PATH",
                             python ? Installer(*python).Install({"libtpu<2"})
                                    : "python3 -m pip install 'libtpu<2'"}),
                     "Or set TPU_LIBRARY_PATH to the program's own copy."},
                    "libtpu")};
  }
  if (named.empty() || named == libtpu->path) return {};
  return {MakeFinding(
      "libtpu-overridden",
      Format("TPU_LIBRARY_PATH names {}, so {} is taken in its place.",
             named == kWithheld ? "no file" : named + ", which is no file",
             libtpu->path),
      {"export TPU_LIBRARY_PATH=" + ShellQuote(libtpu->path)},
      "TPU_LIBRARY_PATH")};
}

}  // namespace tpuresolve::inline v1
