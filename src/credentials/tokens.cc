#include "credentials/tokens.h"

#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "credentials/token_exchange.h"
#include "system/fork_safe_mutex.h"

namespace tpuresolve::inline v1 {

class TokenCache {
 public:
  struct Entry {
    std::string owner;  // The credentials that it stands for.
    std::string token;
    Seconds expires_at{0};
  };

  Entry Get() const {
    const std::lock_guard lock(mutex_);
    return entry_ == nullptr ? Entry() : *entry_;
  }

  void Put(Entry entry) {
    auto other = std::make_unique<Entry>(std::move(entry));
    const std::lock_guard lock(mutex_);
    entry_.swap(other);
  }

 private:
  mutable ForkSafeMutex mutex_;
  std::unique_ptr<Entry> entry_;
};

std::shared_ptr<TokenCache> NewTokenCache() {
  return std::make_shared<TokenCache>();
}

absl::StatusOr<std::string> GetToken(const Session& session,
                                     const Credentials& credentials,
                                     Seconds timeout) {
  constexpr Seconds kRenewalMargin(225);
  if (credentials.source == Credentials::Source::kToken)
    return session.options.access_token;
  TokenCache& cache = *session.options.token_cache;
  // Wall time, since the monotonic clock stops while a machine is suspended.
  const Seconds now = session.system.UnixTime();
  const TokenCache::Entry cached = cache.Get();
  const Seconds left =
      cached.owner == credentials.json ? cached.expires_at - now : Seconds(0);
  if (left > kRenewalMargin) return cached.token;

  const absl::StatusOr<AccessToken> fresh =
      ExchangeForToken(session, credentials, timeout);
  if (fresh.ok()) {
    cache.Put({credentials.json, fresh->value, now + fresh->lifetime});
    return fresh->value;
  }
  if (left > session.system.UnixTime() - now) return cached.token;
  return fresh.status();
}

void DiscardToken(const Session& session) {
  session.options.token_cache->Put({});
}

}  // namespace tpuresolve::inline v1
