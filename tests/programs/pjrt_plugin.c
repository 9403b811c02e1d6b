/* Stands in for libtpu. Like it, it needs the slice described before it loads.
 * It has as many devices as PLUGIN_DEVICES says. */

#include <stdlib.h>
#include <string.h>

#include "xla/pjrt/c/pjrt_c_api.h"

static char token;
static PJRT_Device* devices[8];

static void message(PJRT_Error_Message_Args* args) {
  args->message = "TPU_ACCELERATOR_TYPE is not set";
  args->message_size = strlen(args->message);
}

static PJRT_Error* initialize(PJRT_Plugin_Initialize_Args* args) {
  const int ok = args->struct_size == PJRT_Plugin_Initialize_Args_STRUCT_SIZE &&
                 getenv("TPU_ACCELERATOR_TYPE") != NULL;
  return ok ? NULL : (PJRT_Error*)&token;
}

static PJRT_Error* create(PJRT_Client_Create_Args* args) {
  args->client = (PJRT_Client*)&token;
  return NULL;
}

static PJRT_Error* destroy(PJRT_Client_Destroy_Args* args) {
  return args->client == (PJRT_Client*)&token ? NULL : (PJRT_Error*)&token;
}

static PJRT_Error* list_devices(PJRT_Client_AddressableDevices_Args* args) {
  const char* count = getenv("PLUGIN_DEVICES");
  args->addressable_devices = devices;
  args->num_addressable_devices = count == NULL ? 4 : strtoul(count, NULL, 10);
  return NULL;
}

const PJRT_Api* GetPjrtApi(void) {
  static const PJRT_Api api = {
      .struct_size = PJRT_Api_STRUCT_SIZE,
      .pjrt_api_version = {.major_version = PJRT_API_MAJOR,
                           .minor_version = PJRT_API_MINOR},
      .PJRT_Error_Message = message,
      .PJRT_Plugin_Initialize = initialize,
      .PJRT_Client_Create = create,
      .PJRT_Client_Destroy = destroy,
      .PJRT_Client_AddressableDevices = list_devices};
  return &api;
}
