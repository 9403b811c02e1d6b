#include "doctor/explain.h"

#include <random>
#include <string>
#include <vector>

#include "unit/support.h"

namespace tpuresolve::inline v1 {

namespace {

Explanation Explained(std::string log, Capture host) {
  LogReview review;
  LogScanner scanner = review.NewScanner();
  scanner.Feed(log);
  review.Take(scanner, std::nullopt);
  ReplaySystem system(std::move(host));
  return review.Explain({system, {.token_cache = NewTokenCache()}});
}

Verdict VerdictOn(const Explanation& explanation, const std::string& code) {
  REQUIRE_FALSE(explanation.matches.empty());
  const std::vector<PossibleCause>& causes = explanation.matches[0].causes;
  const auto cause = std::ranges::find(causes, code, &PossibleCause::finding);
  REQUIRE(cause != causes.end());
  return cause->verdict;
}

TEST_CASE("Every known text is found, through colours and a pod's prefix") {
  for (const Signature& signature : Signatures()) {
    for (const std::string_view text : SplitList(signature.texts, "|")) {
      INFO(text);
      const Explanation explanation = Explained(
          Format("step 1\r\n[pod/w-0/train] \x1b[1;31m{}\x1b[0m{}.\r\n",
                 text.substr(0, 5), Lower(text.substr(5))),
          {});
      const auto match =
          std::ranges::find(explanation.matches, text, &LogMatch::text);
      REQUIRE(match != explanation.matches.end());
      CHECK(match->line == 2);
      CHECK_FALSE(match->causes.empty());
    }
  }
}

TEST_CASE("The troubleshooting page lists the known texts, and no others") {
  std::string table =
      "| Text in the log | Findings that confirm a cause, or the usual cause "
      "|\n| --- | --- |\n";
  for (const Signature& signature : Signatures()) {
    Strings texts;
    for (const std::string_view text : SplitList(signature.texts, "|"))
      texts.push_back(Format("`{}`", text));
    Strings codes;
    for (const KnownCause& cause : signature.causes) {
      if (cause.evidence.finding)
        codes.push_back(Format("`{}`", cause.evidence.finding->kind().code));
    }
    codes.erase(std::unique(codes.begin(), codes.end()), codes.end());
    table += Format("| {} | {} |\n", Join(texts),
                    codes.empty() ? std::string(signature.causes[0].description)
                                  : Join(codes));
  }
  const std::string page = ReadTestFile("../docs/troubleshooting.md");
  CHECK(Cut(Cut(page, "## Known error texts\n\n").second, "\n\n").first ==
        Trim(table));
}

TEST_CASE(
    "The scanner finds what a plain search does, however the log is cut") {
  const Strings texts = {"abababab", "aabbaabba", "bbbbbbbbbbbb"};
  std::mt19937 random(6);
  int64_t found = 0;
  for (int round = 0; round < 200; ++round) {
    std::string plain;
    std::string coloured;
    while (plain.size() < 400) {
      const std::string word =
          Strings{"ab", "ab", "aabb", "bbbb", "a", "\n"}[random() % 6];
      plain += word;
      coloured += word;
      if (random() % 9 == 0) coloured += "\x1b[0;1m";
    }
    LogScanner scanner(texts);
    for (size_t at = 0; at < coloured.size();) {
      std::string piece = coloured.substr(at, 1 + random() % 30);
      at += piece.size();
      scanner.Feed(piece);
    }
    for (size_t index = 0; index < texts.size(); ++index) {
      std::set<int64_t> lines;
      for (size_t at = 0;
           (at = plain.find(texts[index], at)) != std::string::npos; ++at)
        lines.insert(1 + std::ranges::count(plain.substr(0, at), '\n'));
      CHECK(scanner.hits()[index].lines == std::ssize(lines));
      CHECK(scanner.hits()[index].first_line ==
            (lines.empty() ? 0 : *lines.begin()));
      found += std::ssize(lines);
    }
  }
  CHECK(found > 500);
}

TEST_CASE("A paste with no-break spaces is read like the log itself") {
  CHECK(Explained("Barrier\u00a0timed\u00a0out", {}).matches.size() == 1);
}

TEST_CASE("The first real failure leads, ahead of notices and after-effects") {
  const Explanation explanation = Explained(
      "Transparent hugepages are not "
      "enabled\nSLICE_FAILURE_SW_INJECT_ERROR\nError allocating device "
      "buffer\nBarrier timed out\nError allocating device buffer\n",
      {});
  std::vector<int64_t> lines;
  lines.reserve(explanation.matches.size());
  for (const LogMatch& match : explanation.matches) lines.push_back(match.line);
  REQUIRE(lines == std::vector<int64_t>{3, 4, 2, 1});
  CHECK(explanation.matches[0].count == 2);
}

TEST_CASE("The host confirms one cause and rules another out") {
  const std::string log = "RuntimeError: Failed to get global TPU topology.";
  Capture host = HostOf("v6e-4");
  host.stats.erase("/dev/vfio/2");
  const Explanation explanation = Explained(log, host);
  CHECK(VerdictOn(explanation, "device-nodes-missing") == Verdict::kHolds);
  CHECK(VerdictOn(explanation, "driver-unbound") == Verdict::kRuledOut);
  CHECK(Alarms(explanation.findings) == Codes{"device-nodes-missing"});

  // A laptop, or a capture that lacks evidence, rules nothing out.
  CHECK(VerdictOn(Explained(log, {}), "driver-unbound") == Verdict::kUnknown);
  host.evidence_level = 1;
  CHECK(VerdictOn(Explained(log, host), "driver-unbound") == Verdict::kUnknown);
}

TEST_CASE(
    "A holder that has gone, or a variable of the job alone, is not ruled "
    "out") {
  CHECK(VerdictOn(Explained("Device or resource busy", HostOf("v6e-4")),
                  "tpu-busy") == Verdict::kUnknown);
  CHECK(VerdictOn(Explained("Unknown flag in XLA_FLAGS", HostOf("v6e-4")),
                  "env-invalid") == Verdict::kUnknown);
}

}  // namespace

}  // namespace tpuresolve::inline v1
