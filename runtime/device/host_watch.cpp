#include "runtime/device/host_watch.h"

#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <string>
#include <thread>

#include "runtime/device/message.h"

namespace heddle::runtime {
namespace {

constexpr std::chrono::seconds kPatience{3};

int thread_count() {
  constexpr std::string_view kField = "Threads:";
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(kField)) return std::stoi(line.substr(kField.size()));
  }
  return 1;
}

}  // namespace

void HostWatch::arm() {
  armed_at_ = Clock::now();
  if (watching_) return;
  // The new thread inherits a full mask, so that it takes none of the program's signals.
  sigset_t all, previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  pthread_t thread{};
  const auto run = [](void* self) -> void* { static_cast<const HostWatch*>(self)->watch(); };
  watching_ = pthread_create(&thread, nullptr, run, this) == 0;
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
}

bool HostWatch::program_has_other_threads() const { return thread_count() > (watching_ ? 2 : 1); }

void HostWatch::watch() const {
  while (armed_at_.load() > Clock::now() - kPatience) std::this_thread::sleep_for(std::chrono::seconds{1});
  tell_user(fmt::format(
      "work has been queued for {} seconds, but the model runs only while the program waits for it "
      "or queries it. If the program polls mapped or managed memory, it will never see a change: "
      "query the stream inside that loop.",
      kPatience.count()));
  // Staying alive keeps the thread count above true.
  for (;;) pause();
}

}  // namespace heddle::runtime
