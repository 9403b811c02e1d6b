// The forms in which a look at a host can be printed. A new one is a file of
// this folder and a line of the list.

#ifndef TPURESOLVE_REPORT_FORMATS_H_
#define TPURESOLVE_REPORT_FORMATS_H_

#include <string>
#include <string_view>

#include "base/text.h"
#include "tpuresolve/report.h"

namespace tpuresolve::inline v1 {

// One look, and how it is to be shown.
struct Frame {
  const Snapshot& snapshot;
  TextStyle style;
  bool streaming = false;
};

#define TPURESOLVE_FORMATS(X) \
  X("text", TextFrame)        \
  X("json", JsonFrame)        \
  X("processes", ProcessFrame)

#define TPURESOLVE_DECLARE(name, render) std::string render(const Frame& frame);
TPURESOLVE_FORMATS(TPURESOLVE_DECLARE)
#undef TPURESOLVE_DECLARE

using Renderer = std::string (*)(const Frame&);

Strings FormatNames();
absl::StatusOr<Renderer> ParseFormat(std::string_view name);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_REPORT_FORMATS_H_
