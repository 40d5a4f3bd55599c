#include "bench/doctor/driver.hpp"

#include <dlfcn.h>

#include <array>

namespace assay::doctor {
namespace {

template <class... Args>
int call_driver(void* library, const char* name, Args... args) {
  constexpr int not_found = 500;
  const auto function = reinterpret_cast<int (*)(Args...)>(dlsym(library, name));
  return function == nullptr ? not_found : function(args...);
}

Device ask_device(void* library, int index) {
  constexpr int major_attribute = 75;
  constexpr int minor_attribute = 76;
  int handle = 0;
  int major = 0;
  int minor = 0;
  std::array<char, 256> name{};
  call_driver(library, "cuDeviceGet", &handle, index);
  call_driver(library, "cuDeviceGetName", name.data(), static_cast<int>(name.size()) - 1, handle);
  call_driver(library, "cuDeviceGetAttribute", &major, major_attribute, handle);
  call_driver(library, "cuDeviceGetAttribute", &minor, minor_attribute, handle);
  return {name.data(), (10 * major) + minor};
}

}  // namespace

Driver ask_driver() {
  void* library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  Dl_info place{};
  if (library == nullptr || dladdr(dlsym(library, "cuInit"), &place) == 0) return {};
  Driver driver{.path = place.dli_fname, .status = call_driver(library, "cuInit", 0U)};
  call_driver(library, "cuDriverGetVersion", &driver.version);
  int count = 0;
  if (driver.status == 0) call_driver(library, "cuDeviceGetCount", &count);
  for (int index = 0; index < count; ++index) driver.devices.push_back(ask_device(library, index));
  return driver;
}

}  // namespace assay::doctor
