/* Prints the report through the C ABI. Usage: report ['{"simulate": "v5e-16"}']
 *
 *   cc report.c $(pkg-config --cflags --libs tpuresolve)
 */

#include <stdio.h>
#include <tpuresolve/c_api.h>

int main(int argc, char** argv) {
  char* json = NULL;
  const int code = tpuresolve_resolve(argc > 1 ? argv[1] : NULL, &json);
  if (json != NULL) puts(json);
  tpuresolve_free(json);
  return code;
}
