#include "runtime/device/message.h"

#include <cstdio>
#include <set>

namespace heddle::runtime {

void tell_user(std::string_view text) {
  std::fprintf(stderr, "heddle: %.*s\n", static_cast<int>(text.size()), text.data());
}

void tell_of_failed_call(const std::string& message) {
  constexpr size_t kMostMessages = 20;
  static auto& told = *new std::set<std::string>;  // never destroyed, since static destructors may need it
  if (told.size() == kMostMessages || !told.insert(message).second) return;
  tell_user(message);
  if (told.size() == kMostMessages) tell_user("further failed calls get no message");
}

}  // namespace heddle::runtime
