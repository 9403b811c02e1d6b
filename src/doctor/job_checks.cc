// The variables with which a framework or a launcher shapes the job.
#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/format.h"
#include "doctor/checks.h"
#include "launch/chip_subset.h"
#include "packages/libtpu_demands.h"

namespace tpuresolve::inline v1 {
namespace {

// A variable is meant for the framework unless only others are installed.
bool MayUse(const Host& host, const std::string& framework) {
  return !host.python || host.python->Has(framework) ||
         DemandsOn(*host.python).empty();
}

bool Lists(const Hint& backends, std::string_view name) {
  return std::ranges::count(SplitList(Lower(backends.value)), name) > 0;
}

Finding Disabled(const Hint& hint, std::string_view whom) {
  return MakeFinding(
      "tpu-disabled", Format("{} keeps {} off the TPU.", hint.Quoted(), whom),
      {"unset " + hint.source,
       "Leave it set if this process is meant to stay off the TPU."},
      hint.source);
}

}  // namespace

Findings CheckTpuIsEnabled(const Exam& exam) {
  Findings findings;
  if (const Hint jax = HintFromVariables(
          exam.system, {"JAX_PLATFORMS", "JAX_PLATFORM_NAME"});
      jax && !Lists(jax, "tpu") && MayUse(exam.host, "jax"))
    findings.push_back(Disabled(jax, "JAX"));
  if (const Hint xla = HintFromVariables(exam.system, {"PJRT_DEVICE"});
      xla && !Lists(xla, "tpu") && MayUse(exam.host, "torch-xla"))
    findings.push_back(Disabled(xla, "torch_xla"));
  if (const Hint load = HintFromVariables(exam.system, {"TPU_LOAD_LIBRARY"});
      load.value == "0")
    findings.push_back(Disabled(load, "every framework"));
  return findings;
}

Findings CheckTpuIsThere(const Exam& exam) {
  const Hint jax = HintFromVariables(exam.system, {"JAX_PLATFORMS"});
  // Compiling for a TPU ahead of time takes its settings, and no chips.
  if (jax && Lower(jax.value) != "tpu" && !Lists(jax, "tpu")) return {};
  Hint sign = HintFromVariables(
      exam.system, {"TPU_ACCELERATOR_TYPE", "TPU_CHIPS_PER_HOST_BOUNDS",
                    "ISTPUVM", "COLAB_TPU_1VM"});
  if (const Hint xla = HintFromVariables(exam.system, {"PJRT_DEVICE"});
      !sign && Lists(xla, "tpu"))
    sign = xla;
  if (!sign && Lists(jax, "tpu")) sign = jax;
  if (!sign) return {};
  return {MakeFinding(
      "tpu-expected",
      Format("{} is set as on a TPU host, but this machine has no TPU chips. A "
             "framework will fail, or fall back to the CPU.",
             sign.source),
      Advice(HowToGetATpu(exam.host.platform)), sign.source)};
}

Findings CheckXlaFlags(const Exam& exam) {
  const std::string flags = exam.system.Env("XLA_FLAGS");
  Strings misplaced;
  for (const std::string_view flag : SplitList(flags, " ")) {
    if (flag.starts_with("--xla_tpu_")) misplaced.emplace_back(flag);
  }
  if (misplaced.empty()) return {};
  const Finding finding = MakeFinding(
      "env-invalid",
      Format("XLA_FLAGS has {}. JAX aborts on a TPU flag there; it belongs in "
             "LIBTPU_INIT_ARGS.",
             JoinSome(misplaced, 3)),
      {R"sh(export LIBTPU_INIT_ARGS="$LIBTPU_INIT_ARGS $(echo "$XLA_FLAGS" | xargs -n1 | grep -e --xla_tpu_ | xargs)" )sh"
       R"sh(XLA_FLAGS="$(echo "$XLA_FLAGS" | xargs -n1 | grep -ve --xla_tpu_ | xargs)")sh",
       "That moves the flags in this shell. Move them where they are set, "
       "too."},
      "XLA_FLAGS");
  return {MayUse(exam.host, "jax") ? finding : AsWarning(finding)};
}

Findings CheckAddressList(const Exam& exam) {
  const Host& host = exam.host;
  Findings findings;
  if (const Hint file =
          HintFromVariables(exam.system, {"TPU_PROCESS_ADDRESSES_PATH"});
      file &&
      !host.variables.process_addresses.IsFrom("TPU_PROCESS_ADDRESSES_PATH"))
    findings.push_back(
        AsWarning(InvalidHint(file, "the file is empty or cannot be read")));
  if (HasLocalAsAddressList(exam.system) && host.Accelerators() > 1 &&
      host.python &&
      (host.python->Has("torch-xla") || host.python->Has("torch-tpu"))) {
    findings.push_back(AsWarning(MakeFinding(
        "env-invalid",
        "TPU_PROCESS_ADDRESSES is the word \"local\", as Kaggle sets it. One "
        "process runs with that, but PyTorch's launch of one process per chip "
        "fails.",
        {"unset TPU_PROCESS_ADDRESSES",
         "In a notebook: os.environ.pop(\"TPU_PROCESS_ADDRESSES\")"},
        "TPU_PROCESS_ADDRESSES")));
  }
  return findings;
}

// Any numbering works as long as it is one, so these are only risks.
Findings CheckLauncherRank(const Exam& exam) {
  const Launch& launch = exam.host.launch;
  Findings findings;
  const auto compare = [&](Variable variable, std::optional<int> ours,
                           std::string_view what) {
    const Hint hint = HintFromVariables(exam.system, {variable});
    if (!ours || !ParseInt(hint.value) || ParseInt(hint.value) == ours) return;
    findings.push_back(AsWarning(MakeFinding(
        "env-inconsistent",
        Format(
            "{}, but by the slice's own settings {} is {}.{} If two processes "
            "claim one number, the job hangs as it starts.",
            hint.Quoted(), what, *ours,
            exam.host.num_slices > 1
                ? " A Kubernetes job's index starts again at 0 in each slice."
                : ""),
        {Format("export {}={}", hint.source, *ours)}, hint.source)));
  };
  compare("JAX_PROCESS_ID", launch.rank, "this process's rank");
  compare("JAX_NUM_PROCESSES", launch.world_size, "the number of processes");
  return findings;
}

Findings CheckVisibleChips(const Exam& exam) {
  const LocalChips& local = exam.host.local;
  if (!local.narrowed_by) return {};
  std::vector<int> chips;
  for (int chip = 0; chip < local.Total(); ++chip) {
    if (local.chips[static_cast<size_t>(chip)].Available())
      chips.push_back(chip);
  }
  return SubsetRisks(exam.host, chips);
}

Findings CheckTpuEnv(const Exam& exam) {
  if (!exam.host.lacks_tpu_env) return {};
  return {MakeFinding(
      "tpu-env-missing",
      "This VM's metadata has no tpu-env, from which libtpu reads its "
      "settings. libtpu has been seen to keep asking for minutes.",
      {Format("eval \"$(tpu-info env{})\"",
              exam.host.launch.rank ? "" : " --this-host"),
       "That sets TPU_SKIP_MDS_QUERY and the settings themselves."})};
}

}  // namespace tpuresolve::inline v1
