// The libtpu that would really load, against all that is asked of it.
#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "base/format.h"
#include "doctor/package_checks.h"
#include "packages/installer.h"
#include "packages/libtpu_demands.h"

namespace tpuresolve::inline v1 {
namespace {

class LibtpuReview {
 public:
  LibtpuReview(const Exam& exam, const PackageScope& scope)
      : python_(*exam.host.python),
        installer_(python_),
        demands_(DemandsOn(python_)),
        installed_(InstalledLibtpus(python_)),
        path_(exam.system.Env("TPU_LIBRARY_PATH")),
        path_exists_(!path_.empty() && exam.system.Stat(path_)),
        generation_(exam.host.generation),
        on_image_(exam.host.libtpu.has_value()),
        in_place_(exam.host.in_notebook),
        sees_all_packages_(exam.system.EvidenceLevel() > 1) {
    std::erase_if(demands_, [&](const LibtpuDemand& demand) {
      return !scope.Has(demand.framework);
    });
    // JAX and torch_xla set the variable to the package's own file.
    for (const std::string& name : installed_) {
      if (path_ == python_.Find(name)->folder + "/libtpu/libtpu.so") path_ = "";
    }
  }

  Findings Review() const {
    Findings findings;
    if (!path_.empty() && (!path_exists_ || !installed_.empty()))
      findings.push_back(Overridden());
    if (installed_.size() > 1) findings.push_back(Duplicate());
    if (demands_.empty()) Add(findings, NoTpuFramework());
    // A file that a variable names has no version to read.
    if (path_exists_ && !path_.empty()) return findings;
    if (installed_.size() == 1) Add(findings, Mismatches());
    if (!demands_.empty() && installed_.empty() && !on_image_)
      findings.push_back(Missing());
    return findings;
  }

  Fix TpuBuildFor(const std::string& name) const {
    const std::string restart = in_place_ ? " Then restart the kernel." : "";
    if (name == "torch") {
      const std::string& version = python_.Find(name)->version;
      return {
          Replacing({Satisfies(version, ">=2.6,<2.10")
                         ? Format("torch-xla[tpu]=={}.*", MinorSeries(version))
                         : "torch-tpu"}),
          "This may also replace the installed torch and libtpu." + restart};
    }
    if (generation_ != nullptr && !generation_->runs_tensorflow)
      return Advice(
          Format("Google does not support TensorFlow on {} chips. Use JAX or "
                 "PyTorch, or an older generation.",
                 generation_->name));
    return {
        Replacing({"tensorflow-tpu"}, {"tensorflow", "tensorflow-cpu"}),
        Format("This replaces the installed TensorFlow{}.{}",
               python_.Has("jax")
                   ? " and libtpu, so that JAX no longer drives the chips here"
                   : "",
               restart)};
  }

 private:
  int Announced() const {
    return generation_ == nullptr ? 0 : generation_->announced;
  }

  bool InstalledSuitsAll() const {
    if (installed_.size() != 1) return false;
    const std::string& name = installed_.front();
    const std::string& version = python_.Find(name)->version;
    return !Predates(version, Announced()) &&
           std::ranges::all_of(demands_, [&](const LibtpuDemand& demand) {
             return FitOf(demand, name, version) == Fit::kGood;
           });
  }

  // Whatever installs a libtpu first clears away what would shadow it.
  std::string Replacing(const Strings& requirements,
                        const Strings& also_remove = {}) const {
    Strings remove = also_remove;
    if (installed_.size() > 1 ||
        installed_ != Strings{ParseRequirement(requirements.front()).name})
      remove.insert(remove.end(), installed_.begin(), installed_.end());
    return InTurn({path_.empty() ? "" : "unset TPU_LIBRARY_PATH",
                   installer_.Uninstall(remove),
                   installer_.Install(requirements)});
  }

  // All findings here get the same fix, so that none undoes another. Where no
  // libtpu suits all, it changes nothing here and moves `framework` out.
  Fix Remedy(const std::string& framework = "") const {
    if (InstalledSuitsAll()) return {"unset TPU_LIBRARY_PATH"};
    if (const auto agreed = AgreedLibtpu(demands_, Announced()))
      return {Replacing({*agreed}),
              installed_.empty() ? "" : "This replaces the installed libtpu."};
    const std::string& name =
        framework.empty() ? demands_.front().framework : framework;
    Strings wishes;
    for (const LibtpuDemand& demand : demands_)
      wishes.push_back(Format("{} asks for {}", python_.Label(demand.framework),
                              Wish(demand)));
    const auto own =
        std::ranges::find(demands_, name, &LibtpuDemand::framework);
    const bool too_old = !AgreedLibtpu({*own}, Announced());
    const Strings requirements = FrameworkRequirements(python_, name, !too_old);
    const std::string trouble =
        Format("No one libtpu suits {}: {}.",
               too_old ? "these packages and chips" : "all these packages",
               Join(wishes, "; "));
    if (in_place_) {
      return {Replacing(too_old ? requirements
                                : Strings{*AgreedLibtpu({*own}, Announced())},
                        too_old ? Strings{name} : Strings()),
              Format("{} This makes {} work here, and may stop the others. "
                     "Then restart the kernel.",
                     trouble, name)};
    }
    return {installer_.InstallApart(name + "-env", requirements),
            Format("{} This gives {}{} an environment of its own.", trouble,
                   too_old ? "a newer " : "", name)};
  }

  static std::string Wish(const LibtpuDemand& demand) {
    if (demand.requirement && !demand.requirement->specifiers.empty())
      return demand.requirement->name + Excerpt(demand.requirement->specifiers);
    return demand.ForTensorFlow() ? "libtpu 2.x" : "libtpu 0.0.x";
  }

  Finding Overridden() const {
    const bool only_stale = !path_exists_;
    return MakeFinding(
        "libtpu-overridden",
        only_stale
            ? "TPU_LIBRARY_PATH names a file that does not exist. JAX warns of "
              "that and goes on; other frameworks may not find libtpu."
            : Format("TPU_LIBRARY_PATH makes every framework load {} in place "
                     "of the installed {}, so its version was not checked.",
                     path_, python_.Label(installed_.front())),
        only_stale ? Fix{"unset TPU_LIBRARY_PATH"} : Remedy(),
        "TPU_LIBRARY_PATH");
  }

  Finding Duplicate() const {
    return MakeFinding(
        "libtpu-duplicate",
        Format("{} and {} are both installed. They write the same files, so "
               "the one that loads is whichever came last.",
               python_.Label("libtpu"), python_.Label("libtpu-nightly")),
        Remedy(), "libtpu-nightly");
  }

  Finding Missing() const {
    const std::string& framework = demands_.front().framework;
    return MakeFinding("libtpu-missing",
                       Format("{} is installed with no libtpu, the library "
                              "that drives the chips, so it will not see them.",
                              python_.Label(framework)),
                       Remedy(), "libtpu");
  }

  Findings Mismatches() const {
    const std::string& name = installed_.front();
    const std::string& version = python_.Find(name)->version;
    Findings findings;
    for (const LibtpuDemand& demand : demands_) {
      const Fit fit = FitOf(demand, name, version);
      if (fit == Fit::kGood) continue;
      std::string problem = Format("requires {}", Wish(demand));
      if (fit == Fit::kWrongSeries)
        problem = Format("needs another version series: {}", Wish(demand));
      if (fit == Fit::kOffPin) {
        problem = Format(
            "was released with {}. {}", Wish(demand),
            demand.framework == "torch-xla"
                ? "Another version has both worked and failed at start-up"
                : "Plain programs often run all the same, but Pallas kernels "
                  "and newer compiler flags may fail");
      }
      const Finding finding = MakeFinding(
          "libtpu-mismatch",
          Format("{} is installed{}, but {} {}.", python_.Label(name),
                 SeriesOf(version) == LibtpuSeries::kTensorFlow
                     ? " (TensorFlow's series)"
                     : "",
                 python_.Label(demand.framework), problem),
          Remedy(demand.framework), demand.framework);
      findings.push_back(fit == Fit::kOffPin ? AsWarning(finding) : finding);
    }
    if (Predates(version, Announced())) {
      findings.push_back(
          AsWarning(MakeFinding("libtpu-mismatch",
                                Format("{} was built before {} chips were "
                                       "announced, and may not know them.",
                                       python_.Label(name), generation_->name),
                                Remedy(), name)));
    }
    return findings;
  }

  Findings NoTpuFramework() const {
    if (python_.Has("tensorflow")) {
      // With a libtpu it may be one of Google's TPU builds under the plain
      // name.
      if (!installed_.empty() || on_image_ || path_exists_) return {};
      return {MakeFinding("libtpu-missing",
                          Format("{} is installed with no libtpu, and PyPI's "
                                 "plain wheel cannot drive a TPU.",
                                 python_.Label("tensorflow")),
                          TpuBuildFor("tensorflow"), "tensorflow")};
    }
    const std::string name =
        python_.Has("tensorflow-cpu") ? "tensorflow-cpu" : "torch";
    if (!python_.Has(name) || !sees_all_packages_) return {};
    return {AsWarning(MakeFinding("framework-cpu-only",
                                  Format("No installed framework can drive the "
                                         "chips: {} runs on the CPU only.",
                                         python_.Label(name)),
                                  TpuBuildFor(name), name))};
  }

  const PythonEnvironment& python_;
  Installer installer_;
  std::vector<LibtpuDemand> demands_;
  Strings installed_;
  std::string path_;  // TPU_LIBRARY_PATH, unless it names the package's file.
  bool path_exists_;
  const Generation* generation_;
  bool on_image_;  // There is a libtpu.so, as old images have one of their own.
  bool in_place_;  // A notebook's kernel cannot move to another environment.
  bool sees_all_packages_;
};

}  // namespace

Findings CheckLibtpu(const Exam& exam, const PackageScope& scope) {
  return LibtpuReview(exam, scope).Review();
}

Fix HowToGetTpuBuild(const Exam& exam, const std::string& name) {
  return LibtpuReview(exam, {}).TpuBuildFor(name);
}

}  // namespace tpuresolve::inline v1
