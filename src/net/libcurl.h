#ifndef TPURESOLVE_NET_LIBCURL_H_
#define TPURESOLVE_NET_LIBCURL_H_

#include <curl/curl.h>

#include "absl/status/statusor.h"
#include "system/shared_library.h"

namespace tpuresolve::inline v1 {

struct Libcurl {
  SharedLibrary library{"libcurl.so.4", "libcurl-gnutls.so.4"};
  TPURESOLVE_IMPORT(global_init, curl_global_init);
  TPURESOLVE_IMPORT(version_info, curl_version_info);
  TPURESOLVE_IMPORT(easy_init, curl_easy_init);
  TPURESOLVE_IMPORT(easy_setopt, curl_easy_setopt);
  TPURESOLVE_IMPORT(easy_getinfo, curl_easy_getinfo);
  TPURESOLVE_IMPORT(easy_strerror, curl_easy_strerror);
  TPURESOLVE_IMPORT(easy_cleanup, curl_easy_cleanup);
  TPURESOLVE_IMPORT(slist_append, curl_slist_append);
  TPURESOLVE_IMPORT(slist_free_all, curl_slist_free_all);
  TPURESOLVE_IMPORT(multi_init, curl_multi_init);
  TPURESOLVE_IMPORT(multi_setopt, curl_multi_setopt);
  TPURESOLVE_IMPORT(multi_add_handle, curl_multi_add_handle);
  TPURESOLVE_IMPORT(multi_remove_handle, curl_multi_remove_handle);
  TPURESOLVE_IMPORT(multi_perform, curl_multi_perform);
  TPURESOLVE_IMPORT(multi_poll, curl_multi_poll);
  TPURESOLVE_IMPORT(multi_info_read, curl_multi_info_read);
  TPURESOLVE_IMPORT(multi_cleanup, curl_multi_cleanup);
  bool usable =
      library.complete() && global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
  // The copy found at run time need not be the one compiled against.
  bool has_http2 = usable && (version_info(CURLVERSION_FIRST)->features &
                              CURL_VERSION_HTTP2) != 0;
};

// The error names the package to install.
absl::StatusOr<const Libcurl*> LoadLibcurl(const LoadGuard& guard);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_NET_LIBCURL_H_
