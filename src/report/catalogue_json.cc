#include <string>

#include "report/catalogue_schema.h"
#include "report/document.h"

namespace tpuresolve::inline v1 {

std::string ToJson(const TypeTable& table) { return Document(Encode(table)); }

}  // namespace tpuresolve::inline v1
