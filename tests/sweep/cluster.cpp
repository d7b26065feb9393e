#include "tests/sweep/cluster.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <net/if.h>
#include <pwd.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include <cstring>
#include <fstream>
#include <random>

#include "runtime/host/files.h"
#include "tests/sweep/sweep_test.h"

namespace heddle::test {
namespace {

constexpr const char* kConfig = R"(ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={root}/munge.socket
StateSaveLocation={root}/state
SlurmdSpoolDir={root}/spool
SlurmctldPidFile={root}/slurmctld.pid
SlurmdPidFile={root}/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MaxArraySize={max_array_size}
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=16 RealMemory=4096
PartitionName=small Nodes=node State=DOWN
)";

/// Daemons are not on an ordinary user's PATH.
std::optional<std::string> locate(const std::string& name) {
  if (is_regular_file("/usr/sbin/" + name)) return "/usr/sbin/" + name;
  return find_program(name);
}

/// One who is not root gets the right to from a user namespace, and stays who they are.
bool unshare_network() {
  if (unshare(CLONE_NEWNET) == 0) return true;
  const std::string user = fmt::format("{0} {0} 1", getuid()), group = fmt::format("{0} {0} 1", getgid());
  return unshare(CLONE_NEWUSER | CLONE_NEWNET) == 0 &&
         std::ofstream("/proc/self/setgroups") << "deny" << std::flush &&
         std::ofstream("/proc/self/uid_map") << user << std::flush &&
         std::ofstream("/proc/self/gid_map") << group << std::flush;
}

/// With no address but 127.0.0.1, getaddrinfo would take the host to have no IPv4.
bool start_loopback() {
  const Descriptor control(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  ifreq up{}, alias{};
  std::memcpy(up.ifr_name, "lo", sizeof "lo");
  up.ifr_flags = IFF_UP;
  std::memcpy(alias.ifr_name, "lo:1", sizeof "lo:1");
  const sockaddr_in address{
      .sin_family = AF_INET, .sin_port = 0, .sin_addr = {htonl(INADDR_LOOPBACK + 1)}, .sin_zero = {}};
  std::memcpy(&alias.ifr_addr, &address, sizeof address);
  return ioctl(control.number(), SIOCSIFFLAGS, &up) == 0 && ioctl(control.number(), SIOCSIFADDR, &alias) == 0;
}

std::string random_key() {
  std::random_device random;
  std::string key;
  while (key.size() < 64) key += std::to_string(random());
  return key;
}

}  // namespace

std::optional<std::string> enter_private_network() {
  if (unshare_network() && start_loopback()) return std::nullopt;
  return std::string("this process may not have a network namespace: ") + std::strerror(errno);
}

std::optional<std::string> Cluster::missing_program() {
  for (const char* name : {"munged", "slurmctld", "slurmd", "sbatch"}) {
    if (!locate(name)) return name;
  }
  return std::nullopt;
}

Cluster::Cluster(int max_array_size) {
  files_.write("log", "");
  files_.write("state/.keep", "");
  files_.write("spool/.keep", "");
  files_.write("slurm.conf",
               fmt::format(fmt::runtime(kConfig), fmt::arg("user", getpwuid(getuid())->pw_name),
                           fmt::arg("root", files_.root()), fmt::arg("max_array_size", max_array_size)));
  const std::string key = files_.write("munge.key", random_key());
  chmod(key.c_str(), S_IRUSR);
  chmod(files_.root().c_str(), 0711);  // munged wants its socket within everybody's reach
  start_daemon({"munged", "--foreground", "--key-file=" + key, "--socket=" + files_.path("munge.socket"),
                "--pid-file=" + files_.path("munge.pid"), "--seed-file=" + files_.path("munge.seed"),
                "--force"});
  EXPECT_TRUE(eventually([&] { return files_.exists("munge.socket"); })) << logs();
  start_daemon({"slurmctld", "-D"});
  start_daemon({"slurmd", "-D", "-N", "node"});
  EXPECT_TRUE(eventually([&] { return ask({"sinfo", "--noheader", "--format=%T"}) == "idle\n"; }, 100))
      << logs();
}

std::string Cluster::ask(const std::vector<std::string>& command) const {
  return run_captured({.arguments = command, .environment = {{"SLURM_CONF", config()}}}).output;
}

void Cluster::start_daemon(std::vector<std::string> command) {
  command[0] = locate(command[0]).value();
  const Descriptor log(open(files_.path("log").c_str(), O_RDWR | O_APPEND | O_CLOEXEC));
  daemons_.emplace_back(Command{.arguments = command, .environment = {{"SLURM_CONF", config()}}},
                        Process::Streams{log.number(), log.number(), log.number()});
}

}  // namespace heddle::test
