#include "runtime/host/process.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "model/system/wording.h"
#include "runtime/host/descriptor.h"
#include "runtime/host/files.h"

namespace heddle {
namespace {

struct Pipe {
  Descriptor from, to;
};

Pipe make_pipe() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) throw_errno("cannot make a pipe");
  return {.from = Descriptor(ends[0]), .to = Descriptor(ends[1])};
}

/// Closes our writing end, and reads until the child has closed its own.
std::string drain(Pipe pipe) {
  pipe.to = Descriptor();
  std::string bytes;
  while (pipe.from.read_more(bytes) > 0) {
  }
  return bytes;
}

/// Runs in the forked child, and returns only if the program could not take its place.
void become(const Command& command, Process::Streams streams, pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) return;  // it died before the request above
  if (command.leads_group) setpgid(0, 0);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  dup2(streams.input, STDIN_FILENO);
  dup2(streams.output, STDOUT_FILENO);
  dup2(streams.error, STDERR_FILENO);
  for (const auto& [name, value] : command.environment) setenv(name.c_str(), value.c_str(), 1);

  std::vector<char*> arguments;
  arguments.reserve(command.arguments.size() + 1);
  for (const std::string& argument : command.arguments)
    arguments.push_back(const_cast<char*>(argument.c_str()));
  arguments.push_back(nullptr);
  execvp(arguments[0], arguments.data());
}

/// Kills our children, and returns whether one was ours to kill.
bool kill_children() {
  DIR* const processes = opendir("/proc");
  if (processes == nullptr) return false;
  bool killed = false;
  while (const dirent* const entry = readdir(processes)) {
    const auto pid = static_cast<pid_t>(std::strtol(entry->d_name, nullptr, 10));
    siginfo_t unused{};
    const bool is_child = pid > 0 && waitid(P_PID, pid, &unused, WEXITED | WNOHANG | WNOWAIT) == 0;
    killed |= is_child && kill(pid, SIGKILL) == 0;
  }
  closedir(processes);
  return killed;
}

/// The driver runs in the user's program. If that ignores SIGCHLD, or reaps in a handler, we could not learn
/// how our child has ended.
class ChildrenKept {
 public:
  ChildrenKept() {
    const struct sigaction by_default{};
    sigaction(SIGCHLD, nullptr, &saved_);
    if (interferes()) sigaction(SIGCHLD, &by_default, nullptr);
  }
  ChildrenKept(const ChildrenKept&) = delete;
  ChildrenKept& operator=(const ChildrenKept&) = delete;
  ~ChildrenKept() {
    if (!interferes()) return;
    sigaction(SIGCHLD, &saved_, nullptr);
    // Its own children may have ended meanwhile.
    while (wants_no_zombies() && waitpid(-1, nullptr, WNOHANG) > 0) {
    }
    if (siginfo_t ended{}; waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid != 0)
      kill(getpid(), SIGCHLD);
  }

 private:
  bool wants_no_zombies() const {
    return saved_.sa_handler == SIG_IGN || (saved_.sa_flags & SA_NOCLDWAIT) != 0;
  }
  bool interferes() const { return saved_.sa_handler != SIG_DFL || wants_no_zombies(); }

  struct sigaction saved_{};
};

double seconds(timeval time) { return static_cast<double>(time.tv_sec * 1'000'000 + time.tv_usec) / 1e6; }

}  // namespace

Process::Process(const Command& command, Streams streams) : leads_group_(command.leads_group) {
  const std::string failure = "cannot run " + command.arguments.at(0);
  Pipe errors = make_pipe();  // a successful exec closes it unwritten
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ < 0) throw_errno(failure);
  if (pid_ == 0) {
    become(command, streams, parent);
    _exit(errors.to.write_all(std::to_string(errno)) ? 126 : 127);
  }
  if (const std::string error = drain(std::move(errors)); !error.empty()) {
    wait();
    errno = std::stoi(error);
    throw_errno(failure);
  }
}

Process::~Process() {
  if (exit_) return;
  kill(leads_group_ ? -pid_ : pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Process::send(int signal) const {
  if (!exit_) kill(pid_, signal);
}

Exit Process::wait() { return *reap(0); }

std::optional<Exit> Process::poll() { return reap(WNOHANG); }

std::optional<Exit> Process::reap(int options) {
  if (exit_) return exit_;
  int status = 0;
  rusage usage{};
  const auto reaped = TEMP_FAILURE_RETRY(wait4(pid_, &status, options, &usage));
  if (reaped < 0) throw_errno("cannot wait for a child process");
  if (reaped == 0) return std::nullopt;
  if (leads_group_) kill(-pid_, SIGKILL);
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  exit_ = Exit{.code = signal != 0 ? 128 + signal : WEXITSTATUS(status),
               .signal = signal,
               .cpu_seconds = seconds(usage.ru_utime) + seconds(usage.ru_stime),
               .peak_rss_bytes = static_cast<uint64_t>(usage.ru_maxrss) * 1024};
  return exit_;
}

Captured run_captured(const Command& command) {
  const ChildrenKept kept;
  const Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
  Pipe pipe = make_pipe();
  Process tool(command, {.input = nothing.number(), .output = pipe.to.number(), .error = pipe.to.number()});
  std::string output = drain(std::move(pipe));
  return {.exit = tool.wait(), .output = std::move(output)};
}

Reaper::Reaper() { prctl(PR_SET_CHILD_SUBREAPER, 1); }

Reaper::~Reaper() {
  // Each death hands us the next generation.
  while (true) {
    const pid_t ended = waitpid(-1, nullptr, WNOHANG);
    if (ended < 0 || (ended == 0 && !kill_children())) break;
    if (ended == 0) waitpid(-1, nullptr, 0);
  }
  prctl(PR_SET_CHILD_SUBREAPER, 0);
}

std::string_view environment_variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string own_binary() {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&own_binary), &self);
  return std::filesystem::canonical(self.dli_fname);
}

std::optional<std::string> find_program(const std::string& name) {
  const std::string_view path = environment_variable("PATH");
  for (const std::string& folder : model::split(path.empty() ? "/bin:/usr/bin" : path, ':')) {
    std::string file = (folder.empty() ? "." : folder) + "/" + name;
    if (is_regular_file(file) && access(file.c_str(), X_OK) == 0) return file;
  }
  return std::nullopt;
}

}  // namespace heddle
