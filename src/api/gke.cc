#include "tpuresolve/gke.h"

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "base/status.h"
#include "base/text.h"
#include "gke/lint.h"
#include "system/chunks.h"

namespace tpuresolve::inline v1 {

namespace {

absl::Status LintPath(const std::string& path, const Options& options,
                      Linter& linter) {
  ASSIGN_OR_RETURN(std::vector<FoundFile> files,
                   FindFiles(path, /*depth=*/1, options));
  std::erase_if(files, [](const FoundFile& file) {
    const std::string name = Lower(file.path);
    return file.in_folder && !name.ends_with(".yaml") &&
           !name.ends_with(".yml") && !name.ends_with(".json");
  });
  if (files.empty())
    return Error(Code::kNotFound,
                 "is a folder with no .yaml, .yml or .json file");
  for (const FoundFile& file : files) {
    const auto text = ReadWhole(file.path, options);
    if (!text.ok())
      return file.in_folder
                 ? About(Format("has {}, which", Basename(file.path)),
                         text.status())
                 : text.status();
    // A `helm template` that has failed prints nothing, and that must not pass.
    if (path == "-" && Trim(*text).empty()) return Invalid("is empty");
    RETURN_IF_ERROR(linter.Read(file.path, *text));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<LintReport> Lint(std::string_view manifests,
                                const LintOptions& lint,
                                const Options& options) {
  if (manifests.size() > kMaxInputBytes)
    return Invalid("The text is larger than the limit of {} MiB.",
                   kMaxInputBytes >> 20);
  Linter linter(options.while_loading);
  if (const absl::Status read = linter.Read("-", manifests); !read.ok())
    return About("The text", read);
  return std::move(linter).Judge(lint);
}

absl::StatusOr<LintReport> LintFiles(const std::vector<std::string>& paths,
                                     const LintOptions& lint,
                                     const Options& options) {
  if (paths.empty())
    return WithCause(Cause::kArgument,
                     Invalid("Name a manifest, or - for standard input."));
  Linter linter(options.while_loading);
  for (const std::string& path : paths) {
    if (const absl::Status read = LintPath(path, options, linter); !read.ok())
      return About(path == "-" ? "Standard input" : "The file " + path, read);
  }
  return std::move(linter).Judge(lint);
}

}  // namespace tpuresolve::inline v1
