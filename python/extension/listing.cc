#include "tpuresolve/listing.h"

#include "bridge.h"
#include "report/listing_schema.h"

namespace tpuresolve::inline v1 {

void BindListing(nb::module_& module) {
  module.def("list_tpus", [](Keywords keywords) {
    return WithOptions(keywords, [](const Options& options) {
      return AsJson(ListTpus(options));
    });
  });
  BindRenderer(module, "render_tpu_list", FromJson<TpuList>);
}

}  // namespace tpuresolve::inline v1
