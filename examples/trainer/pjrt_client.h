// As little of PJRT's C API as it takes to start a runtime.

#ifndef TRAINER_PJRT_CLIENT_H_
#define TRAINER_PJRT_CLIENT_H_

#include <dlfcn.h>

#include <cstdlib>
#include <iostream>
#include <string>
#include <string_view>

#include "xla/pjrt/c/pjrt_c_api.h"

class PjrtClient {
 public:
  explicit PjrtClient(const std::string& path) {
    void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* entry = library == nullptr ? nullptr : dlsym(library, "GetPjrtApi");
    if (entry == nullptr) Exit(dlerror());
    api_ = reinterpret_cast<const PJRT_Api* (*)()>(entry)();
    if (api_->pjrt_api_version.major_version != PJRT_API_MAJOR)
      Exit("The runtime has another major version of PJRT.");
    PJRT_Plugin_Initialize_Args initialize{
        PJRT_Plugin_Initialize_Args_STRUCT_SIZE};
    Check(api_->PJRT_Plugin_Initialize(&initialize));
    PJRT_Client_Create_Args create{PJRT_Client_Create_Args_STRUCT_SIZE};
    Check(api_->PJRT_Client_Create(&create));
    client_ = create.client;
  }
  PjrtClient(const PjrtClient&) = delete;
  PjrtClient& operator=(const PjrtClient&) = delete;
  ~PjrtClient() {
    PJRT_Client_Destroy_Args destroy{PJRT_Client_Destroy_Args_STRUCT_SIZE,
                                     nullptr, client_};
    Check(api_->PJRT_Client_Destroy(&destroy));
  }

  int LocalDevices() const {
    PJRT_Client_AddressableDevices_Args list{
        PJRT_Client_AddressableDevices_Args_STRUCT_SIZE, nullptr, client_};
    Check(api_->PJRT_Client_AddressableDevices(&list));
    return static_cast<int>(list.num_addressable_devices);
  }

 private:
  [[noreturn]] static void Exit(std::string_view why) {
    std::cerr << why << "\n";
    std::exit(1);
  }

  void Check(PJRT_Error* error) const {
    if (error == nullptr) return;
    PJRT_Error_Message_Args text{PJRT_Error_Message_Args_STRUCT_SIZE, nullptr,
                                 error};
    api_->PJRT_Error_Message(&text);
    Exit({text.message, text.message_size});
  }

  const PJRT_Api* api_ = nullptr;
  PJRT_Client* client_ = nullptr;
};

#endif  // TRAINER_PJRT_CLIENT_H_
