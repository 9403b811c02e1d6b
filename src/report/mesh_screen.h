// A mesh as a table of its axes.

#ifndef TPURESOLVE_REPORT_MESH_SCREEN_H_
#define TPURESOLVE_REPORT_MESH_SCREEN_H_

#include <string>

#include "report/page.h"
#include "tpuresolve/mesh.h"

namespace tpuresolve::inline v1 {

std::string MeshHeadline(const MeshPlan& plan);
void Draw(const MeshPlan& plan, Page& page);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_REPORT_MESH_SCREEN_H_
