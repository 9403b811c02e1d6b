#include "credentials/google_api.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <span>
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
  if (reply.status != 200) {
    const Json error =
        Member(ParseJsonObject(reply.body).value_or(Json()), "error");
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
    return absl::OkStatus();
  }
  if (const absl::Status syntax = ParseJsonObject(reply.body).status();
      !syntax.ok())
    return Error(Code::kDataLoss, "sent a reply that {}", Message(syntax));
  if (keep) reply.body = keep(reply.body);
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
  // A quota that has run out is the server's trouble, as a 503 is.
  return absl::IsResourceExhausted(refusal) ? Cause::kServerError
                                            : CauseOf(refusal);
}

// A token goes only to the universe that it is from.
std::string InUniverse(std::string url, const std::string& universe) {
  const auto parsed = ParseUrl(url);
  const std::string usual = Format(".{}", kGoogleUniverse);
  if (parsed.ok() && parsed->address.host.ends_with(usual) &&
      Contains(url, usual))
    url.replace(url.find(usual), usual.size(), "." + universe);
  return url;
}

absl::StatusOr<std::vector<HttpRequest>> Authorize(
    const Session& session, std::span<const ApiRequest> apis, Seconds timeout) {
  std::string token;
  std::string universe = kGoogleUniverse;
  Strings headers;
  const auto authorize = [&](System&) -> absl::StatusOr<std::string> {
    ASSIGN_OR_RETURN(const Credentials credentials, FindCredentials(session));
    ASSIGN_OR_RETURN(token, GetToken(session, credentials, timeout));
    universe = credentials.universe;
    headers = {"Authorization: Bearer " + token};
    if (!credentials.quota_project.empty())
      headers.push_back("x-goog-user-project: " + credentials.quota_project);
    return "";
  };
  RETURN_IF_ERROR(session.system.Privately("credentials", authorize).status());
  std::vector<HttpRequest> requests;
  requests.reserve(apis.size());
  for (const ApiRequest& api : apis) {
    HttpRequest& request =
        requests.emplace_back(HttpRequest{.url = InUniverse(api.url, universe),
                                          .headers = headers,
                                          .use_proxy = true,
                                          .secret = true,
                                          .capture_key = api.capture_key});
    request.reduce = [keep = api.keep, token](HttpResponse& reply) {
      return ReduceApiReply(reply, keep, token);
    };
    if (!api.post) continue;
    request.body = "";
    // libcurl would call the empty body a form.
    request.headers.emplace_back("Content-Type: application/json");
  }
  return requests;
}

absl::StatusOr<std::string> BodyOfReply(const std::string& service,
                                        const HttpRequest& request,
                                        absl::StatusOr<HttpResponse>&& reply) {
  if (reply.ok() && reply->status == 200) return std::move(reply->body);
  const auto url = ParseUrl(request.url);
  const std::string subject =
      service + (url.ok() ? " at " + url->address.host : "'s address");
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

std::vector<absl::StatusOr<std::string>> SendWave(
    const Session& session, std::span<const ApiRequest> requests,
    Seconds timeout) {
  System& system = session.system;
  const Seconds end = system.Now() + timeout;
  std::vector<absl::StatusOr<HttpResponse>> replies;
  std::vector<HttpRequest> sent;
  for (int attempt = 0; attempt < 2; ++attempt) {
    auto authorized = Authorize(session, requests, end - system.Now());
    if (!authorized.ok()) return {requests.size(), authorized.status()};
    sent = *std::move(authorized);
    replies = FetchAllWithRetry(system, sent, end - system.Now());
    if (std::ranges::none_of(replies, [](const auto& reply) {
          return reply.ok() && reply->status == 401;
        }))
      break;
    DiscardToken(session);
  }
  std::vector<absl::StatusOr<std::string>> bodies;
  bodies.reserve(requests.size());
  for (size_t i = 0; i < requests.size(); ++i)
    bodies.push_back(
        BodyOfReply(requests[i].service, sent[i], std::move(replies[i])));
  return bodies;
}

}  // namespace

absl::StatusOr<std::string> GetFromGoogleApi(const Session& session,
                                             const ApiRequest& request,
                                             Seconds timeout) {
  return std::move(SendWave(session, {&request, 1}, timeout).front());
}

std::vector<absl::StatusOr<std::string>> GetAllFromGoogleApi(
    const Session& session, const std::vector<ApiRequest>& requests,
    Seconds timeout) {
  constexpr size_t kWave = 32;
  std::vector<absl::StatusOr<std::string>> bodies;
  while (bodies.size() < requests.size()) {
    const auto rest = std::span(requests).subspan(bodies.size());
    auto wave =
        SendWave(session, rest.first(std::min(kWave, rest.size())), timeout);
    const bool silent = std::ranges::all_of(wave, [](const auto& body) {
      return absl::IsDeadlineExceeded(body.status());
    });
    const absl::Status last = wave.back().status();
    std::ranges::move(wave, std::back_inserter(bodies));
    if (silent) bodies.resize(requests.size(), last);
  }
  return bodies;
}

bool IsTooLarge(const absl::Status& failure) {
  return absl::IsResourceExhausted(failure) &&
         CauseOf(failure) != Cause::kServerError;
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
