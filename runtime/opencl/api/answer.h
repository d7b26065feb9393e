#pragma once

#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "runtime/opencl/refusal.h"

namespace heddle::opencl {

/// The last three arguments of every query.
struct Answer {
  size_t room;
  void* place;
  size_t* size;

  void bytes(const void* data, size_t count) const {
    require(place == nullptr || room >= count, "the answer does not fit");
    if (place != nullptr && count > 0) std::memcpy(place, data, count);
    if (size != nullptr) *size = count;
  }

  /// The type is always named, since it decides the answer's size.
  template <typename T>
  void as(std::type_identity_t<T> value) const {
    bytes(static_cast<const void*>(&value),
          sizeof(T));  // NOLINT(bugprone-sizeof-expression): handles are pointers
  }

  template <typename T>
  void list(const std::vector<T>& values) const {
    bytes(static_cast<const void*>(values.data()),
          values.size() * sizeof(T));  // NOLINT(bugprone-sizeof-expression)
  }

  void text(const std::string& value) const { bytes(value.c_str(), value.size() + 1); }

  /// Programs try the queries of extensions, so this is no news to the user.
  [[noreturn]] static void unknown() { throw Refusal(CL_INVALID_VALUE); }
};

inline cl_name_version name_and_version(const char* name, cl_version version) {
  cl_name_version entry{version, {}};
  std::strncpy(entry.name, name, sizeof entry.name - 1);
  return entry;
}

}  // namespace heddle::opencl
