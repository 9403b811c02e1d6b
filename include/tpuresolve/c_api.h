/* The C ABI of libtpuresolve.so.1: options in, JSON out.
 *
 *   char* report = NULL;
 *   int code = tpuresolve_resolve("{\"timeout\": 3}", &report);
 *   puts(report);
 *   tpuresolve_free(report);
 *
 * `options` is NULL or a UTF-8 JSON object with any of these keys:
 *
 *   all calls   target, zone, project, job_name, capture_file, simulate,
 *               python (strings); timeout (seconds)
 *   query       fields (strings)
 *   doctor      slice, strict (booleans), port (number), ignore (strings)
 *   explain     log (the text) or file (a path); with neither, libtpu's logs
 *   launch      engine (string), chips (numbers), this_host (boolean), port
 *   topology    type, topology (strings), twisted, links (booleans), slices
 *               (number); with no type, this host's slice
 *   mesh        those but links; axes ("data=-1,model=4"), bytes ("64MiB")
 *   types       generation, min_hbm ("840GB"), num_chips (number)
 *
 * A call returns 0, or a canonical gRPC status code. Either way `*json` is the
 * document that `tpu-info --json` prints, to be released with tpuresolve_free;
 * it is NULL only if memory ran out. Calls are thread-safe and throw nothing.
 */

#ifndef TPURESOLVE_C_API_H_
#define TPURESOLVE_C_API_H_

#include "tpuresolve/version.h"

/* Grows when a function or an option is added. Nothing is ever removed. */
#define TPURESOLVE_ABI_VERSION 2

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* The TPURESOLVE_ABI_VERSION that the loaded library was built with. */
int tpuresolve_abi_version(void);

int tpuresolve_resolve(const char* options, char** json);
int tpuresolve_topology(const char* options, char** json);
int tpuresolve_doctor(const char* options, char** json);

/* Since version 2. */
int tpuresolve_inspect(const char* options, char** json); /* With holders. */
int tpuresolve_query(const char* options, char** json);
int tpuresolve_explain(const char* options, char** json);
int tpuresolve_launch(const char* options, char** json); /* `tpu-info env` */
int tpuresolve_types(const char* options, char** json);
int tpuresolve_mesh(const char* options, char** json);
int tpuresolve_list(const char* options, char** json);

void tpuresolve_free(char* json);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif /* TPURESOLVE_C_API_H_ */
