#include <optional>
#include <string>
#include <string_view>

#include "base/format.h"
#include "doctor/checks.h"
#include "packages/requirement.h"

namespace tpuresolve::inline v1 {
namespace {

// libtpu's version series cannot be compared with one another.
enum class LibtpuSeries { kPjrt, kNightly, kTensorFlow };

LibtpuSeries SeriesOf(std::string_view version) {
  if (Contains(version, "dev") && version.starts_with("0.1."))
    return LibtpuSeries::kNightly;
  return version.starts_with("2.") ? LibtpuSeries::kTensorFlow
                                   : LibtpuSeries::kPjrt;
}

class PackageChecker {
 public:
  PackageChecker(System& system, const PythonEnvironment& python,
                 Findings& findings)
      : python_(python), findings_(findings) {
    const std::string stated = system.Env("TPU_LIBRARY_PATH");
    overridden_ = !stated.empty() && system.Stat(stated);
    for (const char* name : {"libtpu", "libtpu-nightly"}) {
      if (libtpu_.empty() && Has(name)) libtpu_ = name;
    }
    has_libtpu_ =
        overridden_ || !libtpu_.empty() || system.Stat("/lib/libtpu.so");
    for (const char* name : {"jax", "torch-xla"}) {
      if (Has(name)) pjrt_users_.emplace_back(name);
    }
  }

  void CheckConflict() {
    if (pjrt_users_.empty()) return;
    const std::string name =
        Has("tensorflow-tpu") ? "tensorflow-tpu" : "tensorflow";
    const Package* tensorflow = python_.Find(name);
    if (tensorflow == nullptr) return;
    const bool certain =
        name == "tensorflow-tpu" || tensorflow->from_tpu_bucket;
    if (!certain && !has_libtpu_) return;
    Report("framework-conflict",
           Format("{} is installed beside {}. {} takes the TPU when it is "
                  "imported, even for tf.data.",
                  Label(name), Label(pjrt_users_.front()),
                  certain ? "This TPU build of TensorFlow"
                          : "The name does not tell which build that is; a TPU "
                            "build, such as Colab's,"),
           Format("{} && {}", Pip("uninstall -y " + name),
                  Install("tensorflow-cpu==" +
                          std::string(Cut(tensorflow->version, "+").first))));
  }

  void CheckPresence() {
    if (has_libtpu_) return;
    Strings frameworks = pjrt_users_;
    if (Has("tensorflow-tpu")) frameworks.emplace_back("tensorflow-tpu");
    if (!frameworks.empty()) {
      Report(
          "libtpu-missing",
          Format(
              "{} is installed with no libtpu, so it will not see the chips.",
              Label(frameworks.front())),
          Reinstall(frameworks.front()));
    } else if (Has("tensorflow")) {
      Report("libtpu-missing",
             Format("{} is installed with no libtpu, and PyPI's plain "
                    "wheel cannot drive a TPU.",
                    Label("tensorflow")),
             Format("{} && {}", Pip("uninstall -y tensorflow"),
                    Install("tensorflow-tpu") + kTensorFlowIndex));
    }
  }

  void CheckVersions() {
    // TPU_LIBRARY_PATH beats the package, and has no version to read.
    if (libtpu_.empty() || overridden_) return;
    for (const std::string& framework : pjrt_users_)
      CheckVersion(framework, /*wants_tensorflow_series=*/false);
    if (Has("tensorflow-tpu"))
      CheckVersion("tensorflow-tpu", /*wants_tensorflow_series=*/true);
  }

 private:
  static constexpr const char* kTensorFlowIndex =
      " -f https://storage.googleapis.com/libtpu-tf-releases/index.html";

  void Report(FindingCode code, std::string message, std::string command) {
    findings_.push_back(
        MakeFinding(code, std::move(message), {std::move(command)}));
  }
  bool Has(const std::string& name) const {
    return python_.Find(name) != nullptr;
  }
  std::string Label(const std::string& name) const {
    return Format("{} {}", name, Excerpt(python_.Find(name)->version));
  }
  std::string Pip(const std::string& arguments) const {
    return Format("{} -m pip {}", ShellQuote(python_.interpreter), arguments);
  }
  std::string Install(const std::string& requirement) const {
    return Pip("install " + ShellQuote(requirement));
  }

  std::string Reinstall(const std::string& framework) const {
    const std::string& version = python_.Find(framework)->version;
    if (framework == "tensorflow-tpu")
      return Install(Format("{}=={}", framework, version)) + kTensorFlowIndex;
    return Install(Format("{}[tpu]=={}", framework, version));
  }

  // What a framework's own record asks of the installed libtpu package.
  std::optional<Requirement> StatedRequirement(
      const std::string& framework) const {
    for (const std::string& line :
         python_.Find(framework)->libtpu_requirements) {
      Requirement requirement = ParseRequirement(line);
      if (requirement.name == libtpu_ &&
          (requirement.extra.empty() || requirement.extra == "tpu"))
        return requirement;
    }
    return std::nullopt;
  }

  void CheckVersion(const std::string& framework,
                    bool wants_tensorflow_series) {
    const std::string& version = python_.Find(libtpu_)->version;
    const std::optional<Requirement> requirement = StatedRequirement(framework);
    const bool in_tensorflow_series =
        SeriesOf(version) == LibtpuSeries::kTensorFlow;
    std::string problem;
    if (requirement && !Satisfies(version, requirement->specifiers)) {
      problem =
          Format("requires {}{}", libtpu_, Excerpt(requirement->specifiers));
    } else if (!requirement &&
               in_tensorflow_series != wants_tensorflow_series) {
      problem = "needs a libtpu of another version series";
    } else if (!requirement && SeriesOf(version) == LibtpuSeries::kNightly &&
               !python_.Find(framework)->libtpu_requirements.empty()) {
      problem = "requires the libtpu package that replaced the nightly series";
    } else if (in_tensorflow_series && !wants_tensorflow_series) {
      problem = "cannot load it";
    } else {
      return;
    }
    Report("libtpu-mismatch",
           Format("{} is installed{}, but {} {}.", Label(libtpu_),
                  in_tensorflow_series ? " (TensorFlow's series)" : "",
                  Label(framework), problem),
           Reinstall(framework));
  }

  const PythonEnvironment& python_;
  Findings& findings_;
  Strings pjrt_users_;
  std::string libtpu_;  // The name of its package.
  bool overridden_ = false;
  bool has_libtpu_ = false;
};

}  // namespace

Findings CheckPackages(const Exam& exam) {
  Findings findings;
  PackageChecker checker(exam.system, *exam.host.python, findings);
  checker.CheckConflict();
  checker.CheckPresence();
  checker.CheckVersions();
  return findings;
}

}  // namespace tpuresolve::inline v1
