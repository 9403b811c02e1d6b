#include <algorithm>

#include "base/text.h"
#include "bridge.h"
#include "report/gcs_schema.h"
#include "report/schema.h"
#include "survey/digest.h"

namespace tpuresolve::inline v1 {

namespace {

absl::StatusOr<Findings> ReadFinding(std::string_view text) {
  ASSIGN_OR_RETURN(const Finding finding, FromJson<Finding>(text));
  return Findings{finding};
}

void BindCompare(nb::module_& module) {
  module.def("compare_files",
             [](const std::vector<nb::bytes>& names, Keywords keywords) {
               Strings files;
               files.reserve(names.size());
               for (const nb::bytes& name : names)
                 files.emplace_back(name.c_str(), name.size());
               return WithOptions(keywords, [&](const Options& options) {
                 return AsJson(CompareFiles(files, options));
               });
             });
  module.def("compare", [](const Strings& labels, const Strings& reports) {
    return Unlocked([&]() -> absl::StatusOr<std::string> {
      std::vector<HostDigest> hosts;
      for (size_t i = 0; i < std::min(labels.size(), reports.size()); ++i) {
        const absl::StatusOr<Tpu> tpu = TpuFromJson(reports[i]);
        if (!tpu.ok()) return About("The value for " + labels[i], tpu.status());
        hosts.push_back(DigestOf(labels[i], *tpu));
      }
      return ToJson(CompareDigests(hosts));
    });
  });
  BindRenderer(module, "render_comparison", FromJson<Comparison>);
}

}  // namespace

void BindReports(nb::module_& module) {
  BindCompare(module);
  BindRenderer(module, "render_finding", ReadFinding);
  module.def("is_available", [](Keywords keywords) {
    return WithOptions(keywords, [](const Options& options) {
      return absl::StatusOr<bool>(IsAvailable(options));
    });
  });
  module.def("resolve", [](Keywords keywords) {
    return WithOptions(keywords, [](const Options& options) {
      return AsJson(Resolve(options));
    });
  });
  module.def("gcs", [](Text url, Keywords keywords) {
    return WithOptions(keywords, [&](const Options& options) {
      return AsJson(CheckGcs(url, options));
    });
  });
  module.def("capture", [](Keywords keywords) {
    return WithOptions(keywords, CaptureHost);
  });
  BindRenderer(module, "render_report", TpuFromJson);
  BindRenderer(module, "render_gcs", FromJson<GcsAccess>);
}

}  // namespace tpuresolve::inline v1
