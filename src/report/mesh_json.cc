#include <string>

#include "report/document.h"
#include "report/mesh_schema.h"

namespace tpuresolve::inline v1 {

std::string ToJson(const MeshPlan& plan) { return Document(Encode(plan)); }

}  // namespace tpuresolve::inline v1
