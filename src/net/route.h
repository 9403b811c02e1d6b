// Decides how a request may travel.

#ifndef TPURESOLVE_NET_ROUTE_H_
#define TPURESOLVE_NET_ROUTE_H_

#include <string>

#include "system/system.h"

namespace tpuresolve::inline v1 {

struct Route {
  Url url;
  std::string proxy;  // Empty for a direct connection.
  Address first_hop;  // The proxy or the server: the one name to look up.
  std::string ca_file;
};

// Follows https_proxy, http_proxy, all_proxy and no_proxy where the request
// allows a proxy. Refuses to send a secret in the clear.
absl::StatusOr<Route> PlanRoute(System& system, const HttpRequest& request);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_NET_ROUTE_H_
