#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "capture/open_session.h"
#include "metadata/notices.h"
#include "metadata/server.h"
#include "net/live_system.h"
#include "tpuresolve/wait.h"

namespace tpuresolve::inline v1 {

struct PreemptionWatcher::State {
  void Watch(Interruption::Kind kind);
  void Fail(absl::Status reason) {
    const std::lock_guard lock(mutex);
    if (end.ok()) end = std::move(reason);
    stopping = true;
    changed.notify_all();
  }

  const pid_t owner = getpid();
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<Interruption> notices;
  absl::Status health;
  absl::Status end;  // Why no more notices will come.
  std::atomic<bool> preempted = false;
  std::atomic<bool> stopping = false;
  std::vector<std::thread> threads;
};

// Each key has a poll of its own: the server warns of a migration only after
// that very key was read.
void PreemptionWatcher::State::Watch(Interruption::Kind kind) {
  constexpr int kPollSeconds = 60;
  constexpr Seconds kPollSlack(10);
  constexpr Seconds kFirstReplyTimeout(10);
  const bool essential = kind == Interruption::Kind::kPreempted;
  const std::unique_ptr<System> system =
      NewLiveSystem([this] { return stopping.load(); });
  const Seconds started = system->Now();
  std::string etag;
  std::string announced;
  bool ever_answered = false;
  while (!stopping) {
    // With the last ETag, a change between two polls ends the next at once.
    const std::string query =
        etag.empty()
            ? ""
            : Format("?wait_for_change=true&timeout_sec={}&last_etag={}",
                     kPollSeconds, PercentEncode(etag));
    const Seconds asked_at = system->Now();
    const auto reply = AskMetadata(
        *system,
        MetadataRequest(*system, Format("{}{}", NoticePath(kind), query)),
        etag.empty() ? kMetadataTimeout : Seconds(kPollSeconds) + kPollSlack);
    ever_answered |=
        reply.ok() || CauseOf(reply.status()) == Cause::kServerError;
    if (!ever_answered && !stopping &&
        (absl::IsNotFound(reply.status()) ||
         system->Now() - started > kFirstReplyTimeout)) {
      if (essential)
        Fail(About("Preemption cannot be watched here:", reply.status()));
      return;
    }
    const bool news = reply.ok() && reply->Header("etag") != etag;
    if (reply.ok()) etag = reply->Header("etag");
    {
      const std::lock_guard lock(mutex);
      if (essential && !stopping) health = reply.status();
      const auto notice =
          reply.ok() ? ParseNotice(kind, reply->body) : std::nullopt;
      if (notice && notice->detail != announced) {
        if (essential) preempted = true;
        notices.push_back(*notice);
        changed.notify_all();
      }
      if (reply.ok()) announced = notice ? notice->detail : "";
    }
    // A server that is down, or that does not hold polls, is not hammered.
    system->Sleep(asked_at + Seconds(news ? 0.02 : 0.5) - system->Now())
        .IgnoreError();
  }
}

PreemptionWatcher::PreemptionWatcher(const Options& options)
    : state_(std::make_unique<State>()) {
  if (!options.capture_file.empty() || !options.simulate.empty()) {
    state_->Fail(Error(Code::kFailedPrecondition,
                       "Preemption can be watched only on a live host."));
    return;
  }
  try {
    for (const auto kind :
         {Interruption::Kind::kPreempted, Interruption::Kind::kMaintenance}) {
      state_->threads.emplace_back(&State::Watch, state_.get(), kind);
    }
  } catch (const std::system_error& error) {
    state_->Fail(Error(Code::kResourceExhausted,
                       "Preemption cannot be watched: {}", error.what()));
  }
}

PreemptionWatcher::~PreemptionWatcher() {
  if (state_->owner != getpid()) {
    // A forked child has none of the threads, and the mutex may be stuck.
    [[maybe_unused]] const State* const abandoned = state_.release();
    return;
  }
  Cancel();
  for (std::thread& thread : state_->threads) thread.join();
}

bool PreemptionWatcher::preempted() const { return state_->preempted; }

absl::StatusOr<std::optional<Interruption>> PreemptionWatcher::Next(
    Seconds patience) {
  constexpr Seconds kCentury(3e9);  // Much longer would overflow the clock.
  std::unique_lock lock(state_->mutex);
  state_->changed.wait_for(lock, std::min(patience, kCentury), [&] {
    return !state_->notices.empty() || !state_->end.ok();
  });
  if (state_->notices.empty()) {
    RETURN_IF_ERROR(state_->end);
    return std::nullopt;
  }
  Interruption notice = std::move(state_->notices.front());
  state_->notices.pop_front();
  return notice;
}

absl::Status PreemptionWatcher::health() const {
  const std::lock_guard lock(state_->mutex);
  return state_->end.ok() ? state_->health : state_->end;
}

void PreemptionWatcher::Cancel() {
  if (state_->owner == getpid()) state_->Fail(Cancellation());
}

}  // namespace tpuresolve::inline v1
