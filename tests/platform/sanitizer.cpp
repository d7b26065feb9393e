// SystemC 2.3.4 tells ASan of its switches between threads, but gives it wrong bounds for the main stack.
#ifdef __SANITIZE_ADDRESS__

#include <dlfcn.h>
#include <pthread.h>

#include <cstddef>

/// The leak checker would scan those bounds, or those of a thread that has ended.
extern "C" [[gnu::visibility("default")]] const char* __asan_default_options() { return "detect_leaks=0"; }

extern "C" [[gnu::visibility("default")]] void __sanitizer_start_switch_fiber(void** saved,
                                                                              const void* bottom,
                                                                              size_t bytes) {
  static const auto real = reinterpret_cast<decltype(&__sanitizer_start_switch_fiber)>(
      dlsym(RTLD_NEXT, "__sanitizer_start_switch_fiber"));
  static void* main_bottom = nullptr;
  static size_t main_bytes = 0;
  if (pthread_attr_t own; main_bytes == 0 && pthread_getattr_np(pthread_self(), &own) == 0) {
    pthread_attr_getstack(&own, &main_bottom, &main_bytes);
    pthread_attr_destroy(&own);
  }
  const bool is_main = bottom == nullptr || bytes == 0;
  real(saved, is_main ? main_bottom : bottom, is_main ? main_bytes : bytes);
}

#endif
