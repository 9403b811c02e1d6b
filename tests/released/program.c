#include <stdio.h>
#include <string.h>

#include "tpuresolve/c_api.h"

static int Expect(int (*call)(const char*, char**), const char* options,
                  int code, const char* text) {
  char* json = NULL;
  const int failed = call(options, &json) != code || strstr(json, text) == NULL;
  if (failed) fprintf(stderr, "%s gave %s\n", options, json);
  tpuresolve_free(json);
  return failed;
}

int main(void) {
  return (tpuresolve_abi_version() < TPURESOLVE_ABI_VERSION) +
         Expect(tpuresolve_resolve,
                "{\"simulate\": \"v5e-16\", \"timeout\": 3}", 0,
                "\"topology\": \"4x4\"") +
         Expect(tpuresolve_topology,
                "{\"type\": \"v6e-8\", \"topology\": \"4x2\"}", 0,
                "\"coords\": [3, 1, 0]") +
         Expect(tpuresolve_doctor,
                "{\"simulate\": \"v4-32\", \"slice\": true, \"port\": 9}", 0,
                "workers-up") +
         Expect(tpuresolve_resolve, "{\"zoen\": 1}", 3, "INVALID_ARGUMENT");
}
