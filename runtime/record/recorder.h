// The runtime's end of a run: it takes the command's settings, and records what happens.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "model/inspect/host_counter.h"
#include "model/inspect/profile.h"
#include "model/sm/occupancy.h"
#include "model/system/launch.h"
#include "ptx/code/program.h"
#include "runtime/record/settings.h"
#include "runtime/record/status.h"

namespace heddle::record {

enum class KernelId : uint32_t {};

struct LaunchInfo {
  KernelId kernel{};
  uint64_t number = 0;  ///< a later submission has a greater one
  uint32_t stream = 0;  ///< 0 is the default stream; others count up in order of creation
  bool functional = false;
  ptx::LaunchShape shape;
  model::Occupancy occupancy;
  bool others_running = false;  ///< timed launches that are recorded later may overlap this one
};

/// One for each process, used from one thread at a time. Every call has reached the command when it
/// returns, so nothing needs flushing and a crash loses nothing.
class Recorder {
 public:
  /// Joins the run that the environment names. Outside `heddle run` the settings are the defaults
  /// and nothing is recorded. Throws std::runtime_error if the run cannot be joined.
  Recorder();
  ~Recorder();

  const Settings& settings() const;

  /// Announces one variant of a kernel, before its first launch. `name` is demangled.
  KernelId add_kernel(std::string_view name, const ptx::Program& program, const std::string& compiler = {});

  /// Records a launch that has ended, whatever its outcome.
  void add_launch(const LaunchInfo& launch, const model::LaunchProfile& profile);

  /// Call a few times a second while a launch runs; further calls cost only a look at the clock.
  /// It also ends this process if the command has been killed.
  void report_progress(const LaunchInfo& launch, const model::LaunchProgress& progress);

  /// Call whenever any has changed: after a launch, a copy or a fill. The last values count.
  void checkpoint(uint64_t elapsed_cycles, uint64_t output_digest, const model::HostCounters& counters = {});

  /// The first failure becomes the run's status, and the command prints its diagnosis. Outside
  /// `heddle run` the diagnosis goes to standard error.
  void fail(Status status, std::string_view diagnosis);

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace heddle::record
