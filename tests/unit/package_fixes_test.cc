// Applies each package finding's fix with a model of pip, and examines again.
#include <algorithm>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "packages/requirement.h"
#include "unit/support.h"

namespace tpuresolve::inline v1 {

namespace {

struct Release {
  std::string name;
  std::string version;
  Strings needs;
  std::string index;  // Where it is, if not on PyPI.
};

// Model-written after the real packages' records; oldest first.
std::vector<Release> ModelReleases() {
  const std::string extra = "; extra == 'tpu'";
  return {
      {"jax",
       "0.4.20",
       {"jaxlib==0.4.20" + extra, "libtpu-nightly==0.1.dev20231102" + extra}},
      {"jax", "0.7.2", {"jaxlib<=0.7.2,>=0.7.2", "libtpu==0.0.23.*" + extra}},
      {"jax",
       "0.10.2",
       {"jaxlib<=0.10.2,>=0.10.1", "libtpu==0.0.42.*" + extra}},
      {"jaxlib", "0.4.20"},
      {"jaxlib", "0.7.2"},
      {"jaxlib", "0.10.2"},
      {"libtpu", "0.0.17"},
      {"libtpu", "0.0.21"},
      {"libtpu", "0.0.23"},
      {"libtpu", "0.0.42"},
      {"libtpu", "0.0.52"},
      {"libtpu", "2.18.0", {}, "libtpu-tf-releases"},
      {"libtpu-nightly", "0.1.dev20231102", {}, "libtpu-releases"},
      {"libtpu-nightly", "0.1.dev20240916", {}, "libtpu-releases"},
      {"maxtext", "0.2.7", {"jax>=0.10.0" + extra, "libtpu>=0.0.50" + extra}},
      {"tensorflow", "2.18.0"},
      {"tensorflow-cpu", "2.18.0"},
      {"tensorflow-tpu", "2.18.0", {"libtpu==2.18.0"}},
      {"torch", "2.8.0"},
      {"torch", "2.9.0"},
      {"torch", "2.11.0"},
      {"torch-tpu", "0.2.0", {"torch==2.11.*", "libtpu>=0.0.50"}},
      {"torch-xla", "2.8.0", {"libtpu==0.0.17" + extra}},
      {"torch-xla", "2.9.0", {"libtpu==0.0.21" + extra}},
      {"tpu-inference", "0.32.0", {"jax==0.10.2", "libtpu==0.0.42"}},
  };
}

class ModelEnvironment {
 public:
  explicit ModelEnvironment(std::mt19937& random)
      : type_(random() % 2 == 0 ? "v4-8" : "v6e-4"),
        overridden_(random() % 8 == 0) {
    for (const Release& release : ModelReleases()) {
      if (random() % 7 == 0) installed_[release.name] = release;
    }
  }

  std::vector<Finding> Problems() const {
    Capture host = HostOf(type_);
    if (overridden_) {
      host.env["TPU_LIBRARY_PATH"] = "/opt/libtpu.so";
      host.stats["/opt/libtpu.so"] = {};
    }
    for (const auto& [name, release] : installed_) {
      std::string folder = name;
      std::ranges::replace(folder, '-', '_');
      folder += Format("-{}.dist-info", release.version);
      host.folders["/usr/lib/python3"].push_back(folder);
      std::string& record =
          host.files[Format("/usr/lib/python3/{}/METADATA", folder)];
      record = Format("Version: {}\n", release.version);
      for (const std::string& need : release.needs)
        record += Format("Requires-Dist: {}\n", need);
    }
    std::vector<Finding> findings = Examined(host).findings;
    std::erase_if(findings, [](const Finding& finding) {
      return finding.severity == Severity::kInfo;
    });
    return findings;
  }

  std::string Listing() const {
    std::string text = type_ + (overridden_ ? ", overridden" : "");
    for (const auto& [name, release] : installed_)
      text += Format(", {} {}", name, release.version);
    return text;
  }

  // False if the line makes another environment, and so changes nothing here.
  bool Apply(std::string_view line) {
    for (const std::string_view step : SplitList(line, "&")) {
      if (Contains(step, " -m venv ")) return false;
      if (step == "unset TPU_LIBRARY_PATH") {
        overridden_ = false;
      } else if (Contains(step, " uninstall -y ")) {
        for (const std::string_view name :
             SplitList(Cut(step, " -y ").second, " "))
          installed_.erase(std::string(name));
      } else {
        const std::string_view words = Cut(step, " pip install ").second;
        for (const std::string_view wanted :
             SplitList(Cut(words, " -").first, " "))
          Install(Unquote(wanted), words);
      }
    }
    return true;
  }

 private:
  void Install(std::string_view line, std::string_view flags) {
    const Requirement wanted = ParseRequirement(line);
    const auto present = installed_.find(wanted.name);
    if (present == installed_.end() ||
        !Satisfies(present->second.version, wanted.specifiers)) {
      std::vector<Release> offered = ModelReleases();
      std::erase_if(offered, [&](const Release& release) {
        return release.name != wanted.name || !Contains(flags, release.index) ||
               !Satisfies(release.version, wanted.specifiers);
      });
      INFO("pip finds nothing for " << line);
      REQUIRE_FALSE(offered.empty());
      installed_[wanted.name] = offered.back();
    }
    const Strings needs = installed_[wanted.name].needs;
    for (const std::string& need : needs) {
      if (!ParseRequirement(need).conditional || Contains(line, "[tpu]"))
        Install(need, flags);
    }
  }

  std::string type_;
  bool overridden_;
  std::map<std::string, Release> installed_;
};

TEST_CASE("A package fix mends its finding, and raises no other") {
  std::mt19937 random(10);
  int applied = 0;
  for (int round = 0; round < 250; ++round) {
    const ModelEnvironment before(random);
    const std::vector<Finding> problems = before.Problems();
    for (const Finding& problem : problems) {
      INFO(before.Listing() << "\n"
                            << problem.message << "\n"
                            << problem.fix.value_or(""));
      REQUIRE(problem.command);
      ModelEnvironment after = before;
      if (!after.Apply(*problem.command)) continue;
      ++applied;
      for (const Finding& left : after.Problems()) {
        INFO("Afterwards: " << left.message);
        CHECK(left.message != problem.message);
        CHECK(std::ranges::any_of(problems, [&](const Finding& known) {
          return known.message == left.message ||
                 (known.code == left.code && known.severity >= left.severity);
        }));
      }
    }
  }
  CHECK(applied > 200);
}

}  // namespace

}  // namespace tpuresolve::inline v1
