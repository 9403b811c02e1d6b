// The command line of tpu-info.

#ifndef TPURESOLVE_CLI_ARGUMENTS_H_
#define TPURESOLVE_CLI_ARGUMENTS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "tpuresolve/tpuresolve.h"

namespace tpuresolve::inline v1 {

struct Arguments {
  enum class Action {
    kHelp,
    kReport,
    kVersion,
    kProcesses,
    kListMetrics,
    kMetrics,
    kTopology,
    kCapture,
    kDoctor,
    kWait,
    kGcs,
    kEnv,
    kCompare
  };

  Action action = Action::kReport;
  Options options;
  bool json = false;
  std::string help;

  std::vector<MetricRequest> metrics;
  bool streaming = false;
  double rate = 1;
  int64_t frames = 0;  // 0: until interrupted.

  std::string type;
  std::string shape;
  bool svg = false;
  bool proto = false;

  DoctorOptions doctor;
  bool use_ssh = false;
  SshOptions ssh;

  Until until = Until::kFree;
  std::string gcs_url;
  LaunchOptions launch;
  std::vector<std::string> files;
};

// Any error is a usage error, and is found before anything is looked at.
absl::StatusOr<Arguments> ParseArguments(std::vector<std::string> words);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_CLI_ARGUMENTS_H_
