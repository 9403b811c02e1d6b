#include "net/lookup.h"

#include <netdb.h>
#include <pwd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <system_error>
#include <thread>
#include <utility>

#include "base/status.h"

namespace tpuresolve::inline v1 {
namespace {

using Answer = absl::StatusOr<Strings>;

// Shared with threads that may outlive the call.
struct LookupQueue {
  Strings questions;
  std::mutex mutex;
  std::condition_variable finished;
  std::map<std::string, Answer> answers;
  size_t next = 0;
};

void AnswerQuestions(LookupQueue& queue, Answer (*ask)(const std::string&)) {
  std::unique_lock lock(queue.mutex);
  while (queue.next < queue.questions.size()) {
    const std::string& question = queue.questions[queue.next++];
    lock.unlock();
    Answer answer = ask(question);
    lock.lock();
    queue.answers.emplace(question, std::move(answer));
    if (queue.answers.size() == queue.questions.size())
      queue.finished.notify_one();
  }
}

// The answers that arrived in time.
std::map<std::string, Answer> AskOnThreads(
    const std::set<std::string>& questions, Answer (*ask)(const std::string&),
    const Deadline& deadline) {
  constexpr size_t kMostThreads = 64;
  const auto queue = std::make_shared<LookupQueue>();
  queue->questions.assign(questions.begin(), questions.end());
  try {
    for (size_t i = 0; i < std::min(questions.size(), kMostThreads); ++i) {
      std::thread([queue, ask] { AnswerQuestions(*queue, ask); }).detach();
    }
  } catch (const std::system_error&) {
    // The threads that did start take the whole queue.
  }
  while (true) {
    const bool over = deadline.Over();
    std::unique_lock lock(queue->mutex);
    if (over || queue->answers.size() == questions.size()) {
      queue->next = questions.size();
      return queue->answers;
    }
    queue->finished.wait_for(lock,
                             std::chrono::milliseconds(deadline.PollMillis()));
  }
}

Answer AskForHost(const std::string& host) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* list = nullptr;
  if (const int error = getaddrinfo(host.c_str(), nullptr, &hints, &list);
      error != 0) {
    return WithCause(
        Cause::kUnresolved,
        Error(Code::kNotFound, "does not resolve ({})", gai_strerror(error)));
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(list,
                                                                 freeaddrinfo);
  Strings addresses;
  for (const addrinfo* entry = list; entry != nullptr; entry = entry->ai_next) {
    std::array<char, NI_MAXHOST> text{};
    getnameinfo(entry->ai_addr, entry->ai_addrlen, text.data(), text.size(),
                nullptr, 0, NI_NUMERICHOST);
    addresses.emplace_back(text.data());
  }
  std::stable_partition(
      addresses.begin(), addresses.end(),
      [](const std::string& address) { return !Contains(address, ":"); });
  return addresses;
}

Answer AskForUser(const std::string& uid) {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> buffer;
  getpwuid_r(static_cast<uid_t>(ParseInt64(uid).value_or(0)), &entry,
             buffer.data(), buffer.size(), &found);
  return Strings{found == nullptr ? uid : found->pw_name};
}

}  // namespace

std::map<std::string, Answer> LookUpHosts(const Strings& hosts,
                                          const Deadline& deadline) {
  std::set<std::string> names;
  for (const std::string& host : hosts) {
    if (!IsIpAddress(host)) names.insert(host);
  }
  std::map<std::string, Answer> answers =
      AskOnThreads(names, AskForHost, deadline);
  for (const std::string& host : hosts) {
    if (!names.contains(host)) {
      answers.emplace(host, Strings{host});
    } else if (!answers.contains(host)) {
      answers.emplace(host,
                      About("does not resolve: the name look-up",
                            WithCause(Cause::kUnresolved, deadline.Failure())));
    }
  }
  return answers;
}

std::string LookUpUser(int64_t uid, const Deadline& deadline) {
  const std::string number = std::to_string(uid);
  const auto answers = AskOnThreads({number}, AskForUser, deadline);
  return answers.empty() ? number : answers.begin()->second->front();
}

}  // namespace tpuresolve::inline v1
