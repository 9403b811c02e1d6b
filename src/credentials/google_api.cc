#include "credentials/google_api.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "base/json.h"
#include "base/status.h"
#include "credentials/tokens.h"
#include "net/retry.h"

namespace tpuresolve::inline v1 {
namespace {

// Leaves of an error only its message, with any echo of the token removed.
absl::Status ReduceApiReply(HttpResponse& reply, const Filter& keep,
                            const std::string& token) {
  for (size_t at = 0;
       !token.empty() && (at = reply.body.find(token, at)) != std::string::npos;
       at += token.size()) {
    std::fill_n(reply.body.begin() + static_cast<ptrdiff_t>(at), token.size(),
                '*');
  }
  const auto json = ParseJsonObject(reply.body);
  if (reply.status != 200) {
    const Json error = json.ok() ? Member(*json, "error") : Json();
    Json details = Json::array();
    // The older APIs list their reasons under "errors".
    for (const char* list : {"details", "errors"}) {
      for (const Json& detail : Member(error, list)) {
        if (const std::string reason = TextAt(detail, "reason");
            IsWord(reason, "_"))
          details.push_back({{"reason", Excerpt(reason)}});
      }
    }
    reply.body =
        Dump(Json{{"error",
                   {{"message", TextAt(error, "message").substr(0, 400)},
                    {"details", details}}}});
  } else if (!json.ok()) {
    return Error(Code::kDataLoss, "sent a reply that {}",
                 Message(json.status()));
  } else if (keep) {
    reply.body = keep(reply.body);
  }
  return absl::OkStatus();
}

Cause CauseOfRefusal(const Json& error, const absl::Status& refusal) {
  for (const Json& detail : Member(error, "details")) {
    const std::string reason = TextAt(detail, "reason");
    if (reason == "required" && absl::IsInvalidArgument(refusal))
      return Cause::kMissingParameter;
    if (reason == "SERVICE_DISABLED" || reason == "accessNotConfigured")
      return Cause::kApiDisabled;
    if (reason == "ACCESS_TOKEN_SCOPE_INSUFFICIENT") return Cause::kScope;
  }
  return CauseOf(refusal);
}

absl::StatusOr<HttpRequest> Authorize(const Session& session,
                                      const ApiRequest& api, Seconds timeout) {
  HttpRequest request{.url = api.url,
                      .use_proxy = true,
                      .secret = true,
                      .capture_key = api.capture_key};
  std::string token;
  const auto authorize = [&](System&) -> absl::StatusOr<std::string> {
    ASSIGN_OR_RETURN(const Credentials credentials, FindCredentials(session));
    ASSIGN_OR_RETURN(token, GetToken(session, credentials, timeout));
    request.headers = {"Authorization: Bearer " + token};
    if (!credentials.quota_project.empty())
      request.headers.push_back("x-goog-user-project: " +
                                credentials.quota_project);
    return "";
  };
  RETURN_IF_ERROR(session.system.Privately("credentials", authorize).status());
  request.reduce = [keep = api.keep, token](HttpResponse& reply) {
    return ReduceApiReply(reply, keep, token);
  };
  return request;
}

}  // namespace

absl::StatusOr<std::string> GetFromGoogleApi(const Session& session,
                                             const ApiRequest& request,
                                             Seconds timeout) {
  System& system = session.system;
  const Seconds end = system.Now() + timeout;
  absl::StatusOr<HttpResponse> reply;
  for (int attempt = 0; attempt < 2; ++attempt) {
    ASSIGN_OR_RETURN(const HttpRequest authorized,
                     Authorize(session, request, end - system.Now()));
    reply = FetchWithRetry(system, authorized, end - system.Now());
    if (!reply.ok() || reply->status != 401) break;
    DiscardToken(session);
  }
  if (reply.ok() && reply->status == 200) return std::move(reply->body);
  const auto url = ParseUrl(request.url);
  const std::string subject =
      request.service + (url.ok() ? " at " + url->address.host : "'s address");
  if (!reply.ok()) return About(subject, reply.status());
  const absl::Status refusal = About(subject, HttpError(reply->status));
  const Json error =
      Member(ParseJsonObject(reply->body).value_or(Json()), "error");
  const std::string message = TextAt(error, "message");
  return WithCause(CauseOfRefusal(error, refusal),
                   message.empty() ? refusal
                                   : Error(refusal.code(), "{} (\"{}\")",
                                           Message(refusal), message));
}

std::string ApiRoot(System& system, Variable variable, std::string_view usual) {
  std::string root = system.Env(variable);
  if (root.empty()) return std::string(usual);
  if (!Contains(root, "://")) {
    const auto address = ParseAddress(Cut(root, "/").first, 0);
    root =
        (address.ok() && IsLoopback(address->host) ? "http://" : "https://") +
        root;
  }
  while (root.ends_with('/')) root.pop_back();
  return root;
}

}  // namespace tpuresolve::inline v1
