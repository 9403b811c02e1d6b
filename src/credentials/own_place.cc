#include "credentials/own_place.h"

#include <initializer_list>
#include <string>
#include <string_view>

#include "base/status.h"
#include "credentials/credentials.h"
#include "metadata/server.h"

namespace tpuresolve::inline v1 {
namespace {

absl::StatusOr<Hint> OwnPlace(const Session& session,
                              std::initializer_list<Variable> variables,
                              std::string_view metadata_path) {
  if (Hint stated = HintFromVariables(session.system, variables)) return stated;
  ASSIGN_OR_RETURN(
      const std::string value,
      ReadMetadata(session.system, metadata_path, MetadataTimeout(session)));
  return Hint{value, Format("metadata {}", Basename(metadata_path))};
}

}  // namespace

absl::StatusOr<Hint> OwnZone(const Session& session) {
  return OwnPlace(session, {"CLOUDSDK_COMPUTE_ZONE"}, "instance/zone");
}

absl::StatusOr<Hint> OwnProject(const Session& session) {
  auto project = OwnPlace(
      session,
      {"GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT", "CLOUDSDK_CORE_PROJECT"},
      "project/project-id");
  if (project.ok()) return project;
  const auto in_key_file = session.system.Privately(
      "project of the credentials",
      [&](System&) -> absl::StatusOr<std::string> {
        return Admit(Form::kName,
                     FindCredentials(session).value_or(Credentials{}).project);
      });
  if (in_key_file.ok() && !in_key_file->empty())
    return Hint{*in_key_file, "the credentials file"};
  return project;
}

}  // namespace tpuresolve::inline v1
