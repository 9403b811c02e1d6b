#include "node_arch/tpu_api.h"

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "base/json.h"
#include "base/status.h"
#include "credentials/credentials.h"
#include "credentials/google_api.h"
#include "credentials/own_place.h"
#include "net/retry.h"
#include "node_arch/node.h"
#include "node_arch/target.h"

namespace tpuresolve::inline v1 {
namespace {

absl::StatusOr<std::string> TpuApiRoot(const Session& session,
                                       std::string discovery_url,
                                       Seconds timeout) {
  System& system = session.system;
  constexpr Variable kOverride = "CLOUDSDK_API_ENDPOINT_OVERRIDES_TPU";
  if (std::string url = system.Env("TPU_API_DISCOVERY_URL"); !url.empty())
    discovery_url = std::move(url);
  if (discovery_url.empty() || !system.Env(kOverride).empty())
    return ApiRoot(system, kOverride, "https://tpu.googleapis.com");

  for (const auto& [placeholder, value] :
       {std::pair<std::string_view, std::string_view>{"{api}", "tpu"},
        {"{apiVersion}", "v1"}}) {
    if (const size_t at = discovery_url.find(placeholder);
        at != std::string::npos)
      discovery_url.replace(at, placeholder.size(), value);
  }
  constexpr std::string_view kSubject = "the TPU API's discovery URL";
  const auto keep_root = [](HttpResponse& reply) {
    reply.body = Dump(Json{
        {"rootUrl",
         Admit(Form::kUrl, TextAt(ParseJsonObject(reply.body).value_or(Json()),
                                  "rootUrl"))}});
    return absl::OkStatus();
  };
  const auto reply = FetchWithRetry(system,
                                    {.url = discovery_url,
                                     .use_proxy = true,
                                     .reduce = keep_root,
                                     .capture_key = "tpu-api discovery"},
                                    timeout);
  if (!reply.ok()) return About(kSubject, reply.status());
  std::string root =
      TextAt(ParseJsonObject(reply->body).value_or(Json()), "rootUrl");
  if (root.empty())
    return Error(Code::kUnavailable, "{} gave no rootUrl (HTTP {})", kSubject,
                 reply->status);
  if (root.ends_with('/')) root.pop_back();
  return root;
}

absl::Status ExplainLookupFailure(const Target& target,
                                  const absl::Status& failure) {
  const std::string place =
      Format("in zone {} of project {}", target.zone, target.project);
  if (absl::IsNotFound(failure)) {
    return Error(
        Code::kNotFound,
        "{}: there is no TPU of that name {}. List them with `gcloud compute "
        "tpus tpu-vm list --zone {}`, or give another zone or project.",
        Describe(target), place, target.zone);
  }
  std::string_view advice;
  if (absl::IsPermissionDenied(failure)) {
    advice = CauseOf(failure) == Cause::kScope
                 ? " The VM needs the access scope cloud-platform; or run "
                   "`gcloud auth application-default login`."
                 : " The account needs roles/tpu.viewer, and a VM also the "
                   "access scope cloud-platform.";
  }
  const std::string cause = Message(failure);
  return Error(failure.code(), "{} could not be looked up {}: {}{}{}",
               Describe(target), place, cause, cause.ends_with('.') ? "" : ".",
               advice);
}

}  // namespace

absl::Status LocateNode(const Session& session, Target& target,
                        std::map<std::string, std::string>& sources) {
  // The zone goes first: nothing but the metadata server can supply it, so a
  // silent server is waited for only once.
  for (auto [key, value] :
       {std::pair{"zone", &target.zone}, {"project", &target.project}}) {
    Hint place{*value, target.source};
    if (!place) {
      const auto own =
          value == &target.zone ? OwnZone(session) : OwnProject(session);
      if (!own.ok()) {
        const Code code = absl::IsNotFound(own.status()) ? Code::kUnavailable
                                                         : own.status().code();
        return Error(code,
                     "{} is a node name, and its {} is not known: {}. Give the "
                     "zone and the project (--zone, --project).",
                     Describe(target), key, Message(own.status()));
      }
      place = *own;
    }
    *value = Lower(Basename(place.value));
    if (!IsWord(*value, "-_.:") || value->starts_with('.'))
      return Invalid("\"{}\" (from {}) is not a {}.", Excerpt(place.value),
                     place.source, key);
    sources[key] = place.source;
  }
  return absl::OkStatus();
}

std::string ResourceName(const Target& target) {
  return Format("projects/{}/locations/{}/nodes/{}", target.project,
                target.zone, target.name);
}

absl::StatusOr<std::string> FetchNode(const Session& session,
                                      const Target& target,
                                      const NodeQuery& query) {
  const Seconds timeout = session.Timeout(kGoogleApiTimeout);
  const Seconds end = session.system.Now() + timeout;
  const auto root = TpuApiRoot(session, query.discovery_url, timeout);
  if (!root.ok()) return ExplainLookupFailure(target, root.status());
  const auto ask = [&](std::string_view version) {
    const std::string path = Format("{}/{}", version, ResourceName(target));
    ApiRequest request{.service = "the TPU API",
                       .url = Format("{}/{}", *root, path)};
    if (!query.whole) {
      request.capture_key = "tpu-api " + path;
      request.keep = KeepNodeFacts;
    }
    return GetFromGoogleApi(session, request, end - session.system.Now());
  };
  absl::StatusOr<std::string> node = ask("v2");
  // v1 alone may know a TPU Node. It is being retired, so its refusals say
  // less than those of v2.
  if (absl::IsNotFound(node.status()) ||
      absl::IsInvalidArgument(node.status()) ||
      absl::IsUnimplemented(node.status())) {
    if (auto old = ask("v1"); old.ok() || absl::IsUnavailable(old.status()) ||
                              absl::IsDeadlineExceeded(old.status()))
      node = std::move(old);
  }
  return node.ok() ? node : ExplainLookupFailure(target, node.status());
}

}  // namespace tpuresolve::inline v1
