#ifndef TPURESOLVE_REPORT_DOCUMENT_H_
#define TPURESOLVE_REPORT_DOCUMENT_H_

#include <string>

#include "base/json.h"
#include "tpuresolve/report.h"

namespace tpuresolve::inline v1 {

inline constexpr int kSchema = 1;

// The text of a JSON document: the schema's version, then `members`.
std::string Document(OrderedJson members,
                     JsonLayout layout = JsonLayout::kIndented);

// TpuFromJson(), of a document that is already parsed. kAborted if it is that
// of a failed run.
absl::StatusOr<Tpu> DecodeReport(const Json& report);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_REPORT_DOCUMENT_H_
