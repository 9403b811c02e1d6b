// gcloud's folder, and what `gcloud config set` keeps there.

#ifndef TPURESOLVE_CREDENTIALS_GCLOUD_CONFIG_H_
#define TPURESOLVE_CREDENTIALS_GCLOUD_CONFIG_H_

#include <string>
#include <string_view>

#include "metadata/hints.h"
#include "system/system.h"

namespace tpuresolve::inline v1 {

std::string GcloudFolder(System& system);

// The value of a property in a configuration's text; empty if it is not set.
std::string ParseGcloudProperty(std::string_view text, std::string_view section,
                                std::string_view key);

// A project or a zone from the active configuration. A capture gets only that.
Hint GcloudPlace(System& system, std::string_view section,
                 std::string_view key);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_CREDENTIALS_GCLOUD_CONFIG_H_
