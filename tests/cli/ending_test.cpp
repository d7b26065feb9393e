// Exit statuses, crashes and signals.
#include <fcntl.h>
#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>

#include "runtime/host/descriptor.h"
#include "tests/cli/command_test.h"

namespace heddle::test {
namespace {

class Ending : public CommandTest {
 protected:
  /// Waits for the stand-in's step `hang`, and returns its process id.
  pid_t hanging_program(Process& command) const {
    while (!exists("ready") && !command.poll()) usleep(2000);
    return std::stoi(read("ready"));
  }

  void expect_program_to_end_with_command(const Arguments& arguments) const {
    const auto command = start(arguments);
    const Descriptor program(static_cast<int>(syscall(SYS_pidfd_open, hanging_program(*command), 0)));
    ASSERT_TRUE(program);
    command->send(SIGKILL);
    pollfd end{.fd = program.number(), .events = POLLIN, .revents = 0};
    EXPECT_EQ(poll(&end, 1, 60'000), 1);
  }
};

TEST_F(Ending, TheStatusIsTheProgramsOwn) {
  Outcome run = call(stand_in("launch 1 exit 7"));
  EXPECT_EQ(run.exit_code, 7);
  EXPECT_EQ(run.result["status"], "ok");
  EXPECT_EQ(run.result["exit_code"], 7);
  EXPECT_THAT(run.err, HasSubstr("exited with status 7"));
}

TEST_F(Ending, TheFirstFailureOnTheDeviceGivesStatusThree) {
  for (const auto& [number, status] : {std::pair{"1", "fault"}, {"2", "deadlock"}, {"3", "limit"}}) {
    Outcome run = call(stand_in(std::string("launch 1 fail ") + number + " k.cu:2 fail 1 later raise 6"));
    EXPECT_EQ(run.exit_code, 3);
    EXPECT_EQ(run.result["status"], status);
    EXPECT_EQ(run.result["diagnosis"], "k.cu:2");
    EXPECT_THAT(run.err, StartsWith(std::string("\n") + status + ": k.cu:2\n"));
  }
}

TEST_F(Ending, ACrashKeepsWhatHadFinished) {
  Outcome run = call(stand_in("launch 2 tear raise 6"));
  EXPECT_EQ(run.exit_code, 128 + SIGABRT);
  EXPECT_EQ(run.result["status"], "crashed");
  EXPECT_EQ(run.result["total"]["cycles"], 200);
  EXPECT_THAT(run.err, HasSubstr("signal 6"));
}

TEST_F(Ending, ASignalToTheCommandStopsTheProgram) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    unlink(path("ready").c_str());
    const auto command = start(stand_in("launch 2 hang"));
    hanging_program(*command);
    command->send(signal);
    Outcome run = finish(*command);
    EXPECT_EQ(run.exit_code, 128 + signal);
    EXPECT_EQ(run.result["status"], "interrupted");
    EXPECT_EQ(run.result["launches"].size(), 2);
    EXPECT_THAT(list("heddle-out"), ElementsAre("report.html", "result.json"));
  }
}

TEST_F(Ending, AProgramThatIgnoresTheSignalIsKilled) {
  const auto command = start(stand_in("launch 1 ignore 15 hang"));
  hanging_program(*command);
  command->send(SIGTERM);
  Outcome run = finish(*command);
  EXPECT_EQ(run.exit_code, 128 + SIGKILL);
  EXPECT_EQ(run.result["status"], "interrupted");
}

TEST_F(Ending, AKillOfTheProgramGivesAResult) {
  Outcome run = call(stand_in("launch 1 raise 9"));
  EXPECT_EQ(run.exit_code, 128 + SIGKILL);
  EXPECT_EQ(run.result["status"], "interrupted");
  EXPECT_EQ(run.result["total"]["cycles"], 100);
}

TEST_F(Ending, TheProgramDoesNotOutliveAKilledCommand) {
  write_script("sleep.sh", "echo $$ >draft; mv draft ready; exec sleep 100");
  expect_program_to_end_with_command({"run", "sleep.sh"});
}

TEST_F(Ending, NorDoesOneThatAScriptStarted) {
  write_script("start.sh", R"("$1" kernel k k.cu hang; echo done)");
  expect_program_to_end_with_command({"run", "start.sh", "--", HEDDLE_STAND_IN});
}

TEST_F(Ending, UntilThenATerminalShowsProgress) {
  const Descriptor screen(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
  ASSERT_TRUE(screen && unlockpt(screen.number()) == 0);
  write_script("on-terminal.sh", R"(terminal=$1; shift; exec "$@" 2>"$terminal")");
  Arguments words = stand_in("launch 1 hang");
  words.insert(words.begin(), {ptsname(screen.number()), std::exchange(executable, "./on-terminal.sh")});
  environment["TERM"] = "xterm";
  const auto command = start(words);
  hanging_program(*command);

  std::string shown;
  while (shown.find("cycles") == std::string::npos && screen.read_more(shown) > 0) {
  }
  EXPECT_THAT(shown, HasSubstr("launch 2: gather<int> 25% done"));
}

}  // namespace
}  // namespace heddle::test
