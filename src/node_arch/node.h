// A node as the Cloud TPU API describes it, in v1 or v2.

#ifndef TPURESOLVE_NODE_ARCH_NODE_H_
#define TPURESOLVE_NODE_ARCH_NODE_H_

#include <string>
#include <string_view>
#include <vector>

#include "base/address.h"
#include "base/text.h"
#include "tpuresolve/options.h"
#include "tpuresolve/tpu.h"

namespace tpuresolve::inline v1 {

struct Node {
  struct Symptom {
    std::string type;
    Seconds unix_time;
  };

  Architecture architecture = Architecture::kTpuNode;
  // Each is empty where the API leaves it out.
  std::string state;
  std::string health;
  std::string accelerator_type;
  std::string topology;
  std::string planned_maintenance;
  std::string service_account;
  std::vector<Address> endpoints;
  std::vector<Symptom> symptoms;

  bool IsUp() const { return state == "READY"; }
  // A working node may have no health at all.
  bool IsUnhealthy() const {
    return !health.empty() && health != "HEALTHY" &&
           health != "HEALTH_UNSPECIFIED";
  }
  // False once preempted or terminated, or shortly after a `fatal` symptom.
  bool IsRecoverable(Seconds unix_time, const Strings& fatal) const;
};

absl::StatusOr<Node> ParseNode(std::string_view json);

// Whether a node in `state` may become ready with nobody's help.
bool CanBecomeReady(std::string_view state);

// What ParseNode reads. The rest of a node includes ssh keys and scripts.
std::string KeepNodeFacts(std::string_view json);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_NODE_ARCH_NODE_H_
