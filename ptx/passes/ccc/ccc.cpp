#include "ptx/passes/ccc/ccc.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "ptx/analysis/effects.h"
#include "ptx/passes/ccc/collect.h"
#include "ptx/passes/ccc/context.h"
#include "ptx/passes/ccc/legality.h"
#include "ptx/passes/ccc/marks.h"
#include "ptx/passes/ccc/repetition.h"
#include "ptx/passes/ccc/selection.h"
#include "ptx/passes/edits.h"
#include "ptx/passes/effort.h"
#include "ptx/passes/flatten.h"
#include "ptx/passes/footprint.h"

namespace heddle::ptx::ccc {
namespace {

/// A block repeats only if that gives each thread this many tasks.
constexpr uint64_t kLeastRepetitions = 2;
/// Warps do not take turns perfectly, so an SM needs this many times the warps that would hide their latency.
constexpr double kSlack = 2;

/// A barrier ends its block, so that a scope can start right after it. Nothing jumps to the first block.
ir::Function prepared(const ir::Function& original, const ir::Module& module, bool follows_marks) {
  ir::Function kernel = flattened(original, module);
  for (BlockId block = 0; block < kernel.blocks.size(); ++block) {
    std::vector<ir::Instruction>& body = kernel.blocks[block].instructions;
    if (!follows_marks) std::erase_if(body, is_mark);
    const auto barrier = std::ranges::find_if(body, analysis::is_barrier);
    if (barrier == body.end() || body.size() == 1) continue;
    split_block(kernel, {block, std::max<uint32_t>(barrier - body.begin(), 1)});
  }
  prepend_block(kernel);
  return follows_marks ? settle_marks(std::move(kernel)) : kernel;
}

std::vector<Path> marked_paths(const Kernel& kernel) {
  std::vector<Path> paths;
  for (const BlockId entry : kernel.marked_blocks()) {
    std::optional<Path> path = find_path(kernel, entry);
    if (!path) throw Refusal("a path was lost while it was prepared");
    paths.push_back(std::move(*path));
  }
  return paths;
}

/// One way to collect a kernel's paths.
struct Version {
  ir::Function kernel;
  Launch launch;
  bool repeats = false;
  uint32_t resident_blocks = 0;
  uint64_t stack_bytes = 0;
};

/// One launch of one kernel.
class Job {
 public:
  Job(const Settings& settings, const ir::Function& original, const Launch& launch,
      const Pass::Context& context)
      : settings_(settings),
        original_(original),
        launch_(launch),
        context_(context),
        kernel_(prepared(original, context.module, settings.follows_marks)) {}

  std::string run(ir::Function& kernel, Launch& launch) {
    std::vector<Decision> decisions = decide(kernel_, context_.module, settings_, launch_.arguments_overlap);
    if (decisions.empty())
      throw Refusal(settings_.follows_marks ? "it has no mark"
                                            : "no branch depends on data that differs between lanes");
    std::optional<Version> version;
    if (std::ranges::any_of(decisions, is_chosen)) {
      measure_original();
      version = best_version(decisions);
    }
    if (context_.explanation != nullptr) explain(decisions, version);
    if (!version)
      throw Refusal(fmt::format("the path at {} stays, as {}", decisions[0].place, decisions[0].obstacle));
    kernel = std::move(version->kernel);
    launch = std::move(version->launch);
    return describe(decisions, version->repeats);
  }

 private:
  static bool is_chosen(const Decision& decision) { return decision.obstacle.empty(); }

  static std::vector<Path> chosen_paths(const std::vector<Decision>& decisions) {
    std::vector<Path> paths;
    for (const Decision& decision : decisions) {
      if (is_chosen(decision)) paths.push_back(decision.path);
    }
    return paths;
  }

  uint32_t blocks_that_fit(const Program& program) const {
    return resident_blocks(rounded(footprint(program, launch_.shape), context_.target), context_.target);
  }

  void measure_original() {
    const Program program = assemble(original_, context_);
    const Effort effort = effort_of(program, context_.target);
    const double warps =
        std::ceil(static_cast<double>(launch_.shape.block.count()) / context_.target.warp_width);
    original_blocks_ = std::max(blocks_that_fit(program), 1U);
    least_blocks_ = std::clamp<double>(std::ceil(kSlack * effort.latency / effort.busy_cycles / warps), 1,
                                       original_blocks_);
  }

  /// Takes as many of the first paths as gain most, once the occupancy that their stacks cost is counted.
  std::optional<Version> best_version(std::vector<Decision>& decisions) const {
    std::vector<Path> paths = chosen_paths(decisions);
    std::optional<Version> best;
    size_t kept = 0;
    double best_gain = 1;
    std::map<size_t, uint32_t> blocks;  // on an SM, by the count of paths
    for (; !paths.empty(); paths.pop_back()) {
      Version version = build(paths);
      blocks[paths.size()] = version.resident_blocks;
      if (version.resident_blocks == 0) continue;
      // All lanes start a loop together, and may well end it together, so an unmarked one buys no occupancy.
      const bool is_guess = !settings_.follows_marks && std::ranges::any_of(paths, &Path::is_recurrent);
      if (settings_.keeps_occupancy && is_guess && version.resident_blocks < original_blocks_) continue;
      const double loss =
          settings_.keeps_occupancy ? std::max(1.0, 1.0 * least_blocks_ / version.resident_blocks) : 1;
      const double gain = expected_gain(kernel_, paths) / loss;
      if (gain > best_gain || (loss == 1 && !best)) {
        best = std::move(version);
        best_gain = gain;
        kept = paths.size();
      }
      if (loss == 1) break;
    }
    size_t count = 0;
    for (Decision& decision : decisions) {
      if (!is_chosen(decision) || ++count <= kept) continue;
      decision.obstacle =
          blocks.at(count) == 0
              ? "its stack does not fit"
              : fmt::format("its stack would leave an SM {} blocks of {}, which its gain does not repay",
                            blocks.at(count), original_blocks_);
    }
    return best;
  }

  /// A kernel that reads the size of its grid, and has its paths in loops, spreads its work by itself.
  bool should_repeat(const std::vector<Path>& chosen) const {
    const auto reads_grid = [](const ir::Instruction& each) {
      return analysis::reads_special(each, "%nctaid");
    };
    const bool strides =
        kernel_.structure.find(BlockSet(kernel_.structure.graph.size(), true), reads_grid) != nullptr &&
        std::ranges::none_of(chosen, [&](const Path& path) { return loops_around(kernel_, path).empty(); });
    const uint64_t blocks = launch_.shape.grid.count();
    return !strides && blocks >= kLeastRepetitions * original_blocks_ * context_.target.sm_count &&
           blocks <= INT32_MAX && can_repeat(kernel_, context_.module);
  }

  Version build(const std::vector<Path>& chosen) const {
    ir::Function function = kernel_.function;
    for (ir::Block& block : function.blocks) std::erase_if(block.instructions, is_mark);
    for (const Path& path : chosen) {
      std::vector<ir::Instruction>& body = function.blocks[path.entry].instructions;
      body.insert(body.begin(), mark_like(kernel_.first_of(path.entry)));
    }
    Version version{{}, launch_, should_repeat(chosen)};
    version.repeats ? repeat_tasks(function, version.launch) : read_indices_first(function);
    prepend_block(function);

    // Inner paths first, since what they need becomes context of the outer ones.
    for (size_t index = chosen.size(); index-- > 0;) {
      if (settings_.loads_early) {
        const Kernel kernel(std::move(function));
        function = with_early_loads(kernel, marked_paths(kernel).at(index));
      }
      const Kernel kernel(std::move(function));
      const std::vector<Path> paths = marked_paths(kernel);
      function = with_recomputation(kernel, paths.at(index), scope_of(kernel, paths), settings_.compresses);
    }
    const Kernel kernel(std::move(function));
    version.kernel = collect(kernel, marked_paths(kernel), launch_.shape.block, context_.target.warp_width);
    fit(version);
    return version;
  }

  /// With repetition, the launch has as many blocks as the SMs hold.
  void fit(Version& version) const {
    const Target& target = context_.target;
    const uint64_t shared_bytes = variable_bytes(version.kernel, context_.module, ir::StateSpace::kShared);
    version.stack_bytes = version.kernel.variables.back().bytes();
    if (shared_bytes + launch_.shape.dynamic_shared_bytes > target.shared_bytes_per_block) return;
    version.resident_blocks = blocks_that_fit(assemble(version.kernel, context_));
    if (version.repeats)
      version.launch.shape.grid = {static_cast<uint32_t>(
          std::min<uint64_t>(launch_.shape.grid.count(), version.resident_blocks * target.sm_count))};
  }

  static std::string describe(const std::vector<Decision>& decisions, bool repeats) {
    std::string places, left;
    std::set<std::string> said;
    for (const Decision& decision : decisions) {
      if (is_chosen(decision) && said.insert(decision.place).second)
        places += (places.empty() ? "" : ", ") + decision.place;
      if (!is_chosen(decision) && left.empty())
        left = fmt::format("; the path at {} stays, as {}", decision.place, decision.obstacle);
    }
    return fmt::format("collected the path{} at {}{}{}", said.size() > 1 ? "s" : "", places,
                       repeats ? ", with each block doing the work of several" : "", left);
  }

  void explain(const std::vector<Decision>& decisions, const std::optional<Version>& version) const {
    std::vector<std::string>& lines = *context_.explanation;
    for (const Decision& decision : decisions) {
      lines.push_back(
          is_chosen(decision)
              ? fmt::format("{}: collected; {} is about {:.0f} instructions, and collecting it about {:.0f}",
                            decision.place, decision.path.is_recurrent ? "an iteration" : "a task",
                            decision.cost.task, decision.cost.overhead)
              : fmt::format("{}: stays, as {}", decision.place, decision.obstacle));
    }
    if (!version) return;
    lines.push_back(fmt::format("The stacks take {} bytes. An SM holds {} blocks, where it held {}.",
                                version->stack_bytes, version->resident_blocks, original_blocks_));
    lines.emplace_back(
        "The code serves only this block, and takes pointer arguments to reach different memory.");
  }

  const Settings& settings_;
  const ir::Function& original_;
  const Launch& launch_;
  const Pass::Context& context_;
  const Kernel kernel_;
  uint32_t original_blocks_ = 1;  ///< on an SM
  uint32_t least_blocks_ = 1;     ///< that keep it as busy as those do
};

class Collection : public Pass {
 public:
  explicit Collection(const Settings& settings) : settings_(settings) {}

  std::string_view name() const override { return "ccc"; }

  std::string run(ir::Function& kernel, Launch& launch, const Context& context) override {
    return Job(settings_, kernel, launch, context).run(kernel, launch);
  }

 private:
  Settings settings_;
};

}  // namespace

std::shared_ptr<Pass> make_pass(const Settings& settings) { return std::make_shared<Collection>(settings); }

}  // namespace heddle::ptx::ccc
