#include "survey/ssh.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "base/findings.h"
#include "base/status.h"
#include "survey/digest.h"
#include "survey/saved_reports.h"

namespace tpuresolve::inline v1 {
namespace {

Command DoctorOverSsh(const SshOptions& ssh, const std::string& host,
                      Seconds timeout) {
  Command command{ssh.ssh};
  // No prompt can be answered for many hosts at once. The user's own -o
  // options come first, and so win.
  command.arguments.insert(command.arguments.end(),
                           {"-o", "BatchMode=yes", "-o",
                            Format("ConnectTimeout={:.0f}",
                                   std::clamp(timeout.count() / 2, 1.0, 600.0)),
                            "--", host, ssh.remote_command + " doctor --json"});
  return command;
}

Tpu ReportOverSsh(const std::string& host,
                  const absl::StatusOr<CommandResult>& result) {
  constexpr int kCommandNotFound = 127;
  constexpr int kSshFailed = 255;
  if (result.ok()) {
    if (auto reports = ExtractReports(result->output); reports.ok())
      return std::move(reports->front());
  }
  std::string cause = "ssh " + Message(result.status());
  if (result.ok()) {
    const auto lines = SplitList(result->errors, "\n");
    // Other statuses are the remote command's, which may print anything.
    const int status = result->exit_status.value_or(0);
    const bool own_words =
        !lines.empty() && (status == kSshFailed || status == kCommandNotFound);
    cause = Format(
        "ssh ended with {}no report{}",
        result->exit_status ? Format("status {} and ", *result->exit_status)
                            : "",
        own_words ? Format(" ({})", Excerpt(lines.back(), 200)) : "");
  }
  const bool not_installed =
      result.ok() && result->exit_status == kCommandNotFound;
  return {
      .findings = {
          not_installed
              ? MakeFinding("report-failed", cause + ".",
                            Advice("Install tpuresolve on every worker, or "
                                   "name its path with --remote-command."))
              : MakeFinding("worker-unreachable", cause + ".",
                            {Format("ssh {} true", ShellQuote(host)),
                             "Run it here: it must work without a prompt."})}};
}

}  // namespace

absl::StatusOr<Comparison> CompareOverSsh(const Session& session,
                                          const Strings& hosts,
                                          const SshOptions& ssh) {
  if (session.system.OffRecord() == nullptr || hosts.empty())
    return Error(Code::kFailedPrecondition,
                 "There are no live workers to ssh to.");
  const Seconds timeout = session.Timeout(kSshTimeout);
  std::vector<Command> commands;
  for (const std::string& host : hosts)
    commands.push_back(DoctorOverSsh(ssh, host, timeout));
  const auto results =
      session.system.Run(commands, {timeout, ssh.parallelism, ssh.progress});
  if (absl::IsNotFound(results.front().status()))
    return About(ssh.ssh.front(), results.front().status());
  std::vector<HostDigest> digests;
  digests.reserve(results.size());
  for (size_t i = 0; i < results.size(); ++i)
    digests.push_back(DigestOf(hosts[i], ReportOverSsh(hosts[i], results[i])));
  return CompareDigests(digests);
}

}  // namespace tpuresolve::inline v1
