#include "packages/installer.h"

#include <string>

#include "base/format.h"

namespace tpuresolve::inline v1 {
namespace {

// Two of libtpu's version series are not on PyPI.
std::string WithIndex(const std::string& requirement) {
  const Requirement parsed = ParseRequirement(requirement);
  std::string index;
  if (parsed.name == "tensorflow-tpu" ||
      (parsed.name == "libtpu" && !Satisfies("0.0.0", parsed.specifiers) &&
       !IsSatisfiable(parsed.specifiers + ",<2")))
    index = "libtpu-tf-releases";
  if (parsed.name == "libtpu-nightly") index = "libtpu-releases";
  return ShellQuote(requirement) +
         (index.empty()
              ? ""
              : Format(" -f https://storage.googleapis.com/{}/index.html",
                       index));
}

std::string Words(const Strings& requirements) {
  Strings words;
  for (const std::string& requirement : requirements)
    words.push_back(WithIndex(requirement));
  return Join(words, " ");
}

}  // namespace

std::string Installer::Pip(const std::string& verb,
                           const std::string& interpreter) const {
  if (python_.made_by_uv)
    return Format("uv pip {} --python {}", verb, ShellQuote(interpreter));
  return Format("{} -m pip {}{}", ShellQuote(interpreter), verb,
                verb == "uninstall" ? " -y" : "");
}

std::string Installer::Install(const Strings& requirements) const {
  return Format("{} {}", Pip("install", python_.interpreter),
                Words(requirements));
}

std::string Installer::Uninstall(const Strings& names) const {
  Strings installed = names;
  std::erase_if(installed,
                [&](const std::string& name) { return !python_.Has(name); });
  if (installed.empty()) return "";
  return Format("{} {}", Pip("uninstall", python_.interpreter),
                Join(installed, " "));
}

std::string Installer::InstallApart(const std::string& folder,
                                    const Strings& requirements) const {
  return InTurn(
      {python_.made_by_uv
           ? "uv venv " + folder
           : Format("{} -m venv {}", ShellQuote(python_.interpreter), folder),
       Format("{} {}", Pip("install", folder + "/bin/python"),
              Words(requirements))});
}

Strings FrameworkRequirements(const PythonEnvironment& python,
                              const std::string& name, bool same_version) {
  const std::string version = PublicVersion(python.Find(name)->version);
  const bool has_extra =
      name == "jax" || name == "torch-xla" || name == "maxtext";
  Strings requirements = {Format("{}{}{}", name, has_extra ? "[tpu]" : "",
                                 same_version ? "==" + version : "")};
  // Its record does not ask for torch, and 2.9 is its last series.
  if (name == "torch-xla")
    requirements.push_back(
        Format("torch=={}.*", same_version ? MinorSeries(version) : "2.9"));
  if (name == "torch-xla" && !same_version) requirements.front() += "==2.9.*";
  return requirements;
}

std::string InTurn(Strings steps) {
  std::erase(steps, "");
  return Join(steps, " && ");
}

}  // namespace tpuresolve::inline v1
