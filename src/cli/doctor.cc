
#include <memory>
#include <string>
#include <utility>

#include "base/address.h"
#include "cli/subcommands.h"
#include "node_arch/gcloud_lines.h"
#include "system/files.h"

namespace tpuresolve::inline v1 {
namespace {

struct DoctorFlags {
  DoctorOptions doctor;
  bool use_ssh = false;
  SshOptions ssh;
};

// A login without a terminal activates no virtual environment. Workers are set
// up alike, so this program's own folder is the best place to look.
std::string UsualRemoteCommand() {
  const auto self = ReadLiveLink("/proc/self/exe");
  if (!self) return SshOptions().remote_command;
  const std::string folder = self->substr(0, self->rfind('/'));
  const std::string prefix = folder.substr(0, folder.rfind('/'));
  return Format("{}PATH={}:\"$PATH\" tpu-info",
                StatLiveFile(prefix + "/pyvenv.cfg").ok()
                    ? Format("VIRTUAL_ENV={} ", ShellQuote(prefix))
                    : "",
                ShellQuote(folder));
}

absl::StatusOr<Tpu> Survey(Tpu tpu, SshOptions ssh, const Options& options) {
  if (ssh.remote_command == SshOptions().remote_command)
    ssh.remote_command = tpu.local ? UsualRemoteCommand() : kTpuInfoOverSsh;
  ProgressLine line;
  ssh.progress = [&](int done, int total) {
    line.Show(Format("{} {}/{} hosts", ProgressBar(done, total), done, total));
  };
  return SurveyOverSsh(std::move(tpu), ssh, options);
}

Outcome RunDoctor(const DoctorFlags& flags, const Common& common) {
  ASSIGN_OR_RETURN(Tpu tpu, Doctor(common.options, flags.doctor));
  if (flags.use_ssh) {
    ASSIGN_OR_RETURN(tpu, Survey(std::move(tpu), flags.ssh, common.options));
    RETURN_IF_ERROR(Judge(flags.doctor, tpu));
  }
  RETURN_IF_ERROR(Print(common.json ? ToJson(tpu) + "\n"
                                    : ToDiagnosis(tpu, OutputStyle())));
  return *tpu.passed ? kAnswered : kFailed;
}

absl::StatusOr<Strings> ParseSshCommand(std::string_view text) {
  const auto words = SplitList(text, " ");
  return words.empty() ? SshOptions().ssh : Strings(words.begin(), words.end());
}

}  // namespace

Action DeclareDoctor(CLI::App& app) {
  const auto flags = std::make_shared<DoctorFlags>();
  AddParsed(app, "--for", "ENGINE", flags->doctor.engine, ParseEngine,
            "Judge only this engine's packages, one of\n" +
                Join(EngineNames(), "\n"));
  AddIgnore(app, flags->doctor.ignore,
            "Findings that are not to count, such as memlock-low");
  AddFlag(app, "--strict", flags->doctor.strict, "Fail on warnings too");
  CLI::Option* slice = AddFlag(app, "--slice", flags->doctor.slice,
                               "Also check that every other host answers");
  AddParsed(app, "--port", "PORT", flags->doctor.port, ParsePort,
            "The port to try on each (default: JAX's own)")
      ->each([flags](const std::string&) { flags->doctor.exact_port = true; });
  CLI::Option* ssh =
      AddFlag(app, "--ssh", flags->use_ssh,
              "With --slice: run doctor on each host, and compare")
          ->needs(slice);
  AddParsed(app, "--ssh-command", "WORDS", flags->ssh.ssh, ParseSshCommand,
            "In place of ssh: \"ssh -i key -l me\", or gcloud")
      ->needs(ssh);
  AddText(app, "--remote-command", "LINE", flags->ssh.remote_command,
          "What starts tpu-info on the other hosts")
      ->needs(ssh);
  AddParsed(app, "--parallel", "N", flags->ssh.parallelism, ParseCount,
            "How many ssh connections at once (default 32)")
      ->needs(ssh);
  return Bind(RunDoctor, flags);
}

}  // namespace tpuresolve::inline v1
