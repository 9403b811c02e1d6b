// Name service look-ups, with a deadline.

#ifndef TPURESOLVE_NET_LOOKUP_H_
#define TPURESOLVE_NET_LOOKUP_H_

#include <cstdint>
#include <map>
#include <string>

#include "system/deadline.h"
#include "system/system.h"

namespace tpuresolve::inline v1 {

// The IP addresses of each host, IPv4 first; kNotFound where there are none or
// the look-up stalls.
std::map<std::string, absl::StatusOr<Strings>> LookUpHosts(
    const Strings& hosts, const Deadline& deadline);

// The user's name, or failing that the number.
std::string LookUpUser(int64_t uid, const Deadline& deadline);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_NET_LOOKUP_H_
