#include "tests/ptx/semantics/harness.h"

#include <gtest/gtest.h>

#include <cstring>
#include <stdexcept>

#include "tests/ptx/semantics/random_values.h"

namespace heddle::ptx::testing {
namespace {

constexpr unsigned kTrials = 24;
constexpr uint16_t kPlaces = 9;  // one for each operand that an Op can have

/// An instruction with the storage that it runs on. Each operand has a place: a pair of rows, or a predicate.
class Rig {
 public:
  explicit Rig(const std::string& mnemonic) {
    const std::optional<Semantics> semantics = find_semantics(mnemonic);
    if (!semantics) throw std::invalid_argument(mnemonic + " is unknown");
    op_.execute = semantics->execute;
    op_.variant = semantics->variant;
    sources_ = semantics->sources;
    results_ = semantics->results;
    if (semantics->reads_carry) sources_.push_back(ValueType::kPredicate);
    if (semantics->writes_carry) results_.push_back(ValueType::kPredicate);
    // `cvt` extends a narrow result over its whole register.
    if (mnemonic.starts_with("cvt") && width_of(results_[0]) < 32) results_[0] = ValueType::kInt32;
    for (size_t i = 0; i < sources_.size(); ++i) op_.src[i] = operand(sources_[i], i);
    for (size_t i = 0; i < results_.size(); ++i) op_.dst[i] = operand(results_[i], sources_.size() + i);
  }

  /// Fills all storage with noise, makes some sources constants or negated, and lays results over sources.
  void scramble(RandomValues& random) {
    for (Row& row : rows_) {
      for (uint32_t& lane : row.lanes) lane = random.bits();
    }
    for (LaneMask& predicate : predicates_) predicate = random.bits();
    for (size_t i = 0; i < sources_.size(); ++i) {
      Operand& source = op_.src[i];
      if (source.kind == Operand::Kind::kPredicate) source.negated = random.one_in(2);
      if (source.kind == Operand::Kind::kRegister && random.one_in(4)) source.kind = Operand::Kind::kConstant;
      if (source.kind == Operand::Kind::kRegister && !source.wide) source.index += random.below(2);
    }
    const size_t first_place = random.below(sources_.size() + 1);
    for (size_t i = 0; i < results_.size(); ++i) op_.dst[i] = operand(results_[i], first_place + i);
  }

  Warp random_warp(RandomValues& random) const {
    Warp warp{};
    warp.width = random.one_in(2) ? kMaxLanes : 8U << random.below(2);
    const LaneMask all = ~LaneMask{0} >> (kMaxLanes - warp.width);
    warp.active = random.one_in(2) ? all : (random.bits() & all) | 1U << random.below(warp.width);
    for (Sources& lane : warp.lanes) {
      for (size_t i = 0; i < sources_.size(); ++i) {
        const bool repeat = i > 0 && sources_[i] == sources_[i - 1] && random.one_in(8);
        lane[i] = repeat ? lane[i - 1] : random.value(sources_[i]);
      }
    }
    return warp;
  }

  void load(const Warp& warp) {
    for (unsigned lane = 0; lane < kMaxLanes; ++lane) {
      for (size_t i = 0; i < sources_.size(); ++i) write(op_.src[i], sources_[i], lane, warp.lanes[lane][i]);
    }
  }

  void execute(const Warp& warp) { op_.execute(op_, frame(warp.width), warp.active); }

  uint64_t result(size_t index, unsigned lane) { return read(op_.dst[index], lane) & ones(results_[index]); }

  /// Compares a lane's results with the oracle's, and copies their registers into `expected`.
  bool agrees(unsigned lane, const Results& wanted, Rig& expected) {
    for (size_t i = 0; i < results_.size(); ++i) {
      if (result(i, lane) != (wanted.bits[i] & ones(results_[i]))) return false;
      const ValueType whole =
          op_.dst[i].wide || results_[i] == ValueType::kPredicate ? results_[i] : ValueType::kInt32;
      expected.write(op_.dst[i], whole, lane, read(op_.dst[i], lane));
    }
    return true;
  }

  bool same_storage(const Rig& other) const {
    return std::memcmp(rows_.data(), other.rows_.data(), sizeof(rows_)) == 0 &&
           predicates_ == other.predicates_;
  }

 private:
  static uint64_t ones(ValueType type) { return UINT64_MAX >> (64 - width_of(type)); }

  static Operand operand(ValueType type, size_t place) {
    if (type == ValueType::kPredicate) return {static_cast<uint16_t>(place + 1), Operand::Kind::kPredicate};
    return {static_cast<uint16_t>(2 * place), Operand::Kind::kRegister, width_of(type) == 64};
  }

  Frame frame(unsigned width = kMaxLanes) {
    return {{rows_.data(), &rows_[2 * kPlaces]}, predicates_.data(), width};
  }

  uint64_t read(Operand from, unsigned lane) {
    if (from.kind == Operand::Kind::kPredicate) return bit(frame().predicate(from), lane);
    return from.wide ? frame().lanes<uint64_t>(from)[lane] : frame().lanes<uint32_t>(from)[lane];
  }

  /// Leaves the noise above a narrow value in place.
  void write(Operand to, ValueType type, unsigned lane, uint64_t value) {
    const uint64_t change = (read(to, lane) ^ value) & ones(type);
    if (to.kind == Operand::Kind::kPredicate) {
      predicates_[to.index] ^= change << lane;
    } else if (to.wide) {
      frame().lanes<uint64_t>(to)[lane] ^= change;
    } else {
      frame().lanes<uint32_t>(to)[lane] ^= change;
    }
  }

  std::array<Row, 4 * kPlaces> rows_{};  // the registers, then the constants
  std::array<LaneMask, kPlaces + 1> predicates_{};
  Op op_;
  std::vector<ValueType> sources_;
  std::vector<ValueType> results_;
};

void run_trials(const std::string& mnemonic, const WarpOracle& oracle,
                const std::function<void(Warp&)>& prepare) {
  RandomValues random(mnemonic);
  const Rig blank(mnemonic);
  for (unsigned trial = 0; trial < kTrials; ++trial) {
    Rig rig = blank;
    rig.scramble(random);
    Warp warp = rig.random_warp(random);
    if (prepare) prepare(warp);
    rig.load(warp);
    Rig expected = rig;
    rig.execute(warp);
    for (unsigned lane = 0; lane < kMaxLanes; ++lane) {
      if (!bit(warp.active, lane)) continue;
      const Results wanted = oracle(warp, lane);
      const Sources& in = warp.lanes[lane];
      ASSERT_TRUE(rig.agrees(lane, wanted, expected))
          << (std::ostringstream() << std::hex << "lane " << lane << " gave " << rig.result(0, lane)
                                   << ", not " << wanted.bits[0] << ", for " << in[0] << ' ' << in[1] << ' '
                                   << in[2] << ' ' << in[3])
                 .str();
    }
    ASSERT_TRUE(rig.same_storage(expected)) << "trial " << trial << " changed more than its active results";
  }
}

void on_each_target(const std::string& mnemonic, const std::function<void()>& test) {
  for (const std::string& target : vector_targets()) {
    SCOPED_TRACE(::testing::Message() << mnemonic << " on " << target);
    ASSERT_TRUE(select_vector_target(target));
    test();
  }
  select_vector_target("auto");
}

}  // namespace

void check_warp(const std::string& mnemonic, const WarpOracle& oracle,
                const std::function<void(Warp&)>& prepare) {
  on_each_target(mnemonic, [&] { run_trials(mnemonic, oracle, prepare); });
}

void check(const std::string& mnemonic, const LaneOracle& oracle) {
  check_warp(mnemonic, [&](const Warp& warp, unsigned lane) { return oracle(warp.lanes[lane]); });
}

std::array<uint64_t, kMaxLanes> run_warp(const std::string& mnemonic, const Warp& warp) {
  Rig rig(mnemonic);
  rig.load(warp);
  rig.execute(warp);
  std::array<uint64_t, kMaxLanes> results{};
  for (unsigned lane = 0; lane < kMaxLanes; ++lane) results[lane] = rig.result(0, lane);
  return results;
}

uint64_t run(const std::string& mnemonic, const Sources& sources) {
  return run_warp(mnemonic, {.lanes = {sources}, .active = 1, .width = kMaxLanes})[0];
}

void check_examples(std::initializer_list<Example> examples) {
  for (const Example& example : examples) {
    on_each_target(example.mnemonic,
                   [&] { EXPECT_EQ(run(example.mnemonic, example.sources), example.result); });
  }
}

std::vector<IntegerType> integer_types(const std::string& letters, std::initializer_list<unsigned> sizes) {
  std::vector<IntegerType> types;
  for (const char letter : letters) {
    for (const unsigned size : sizes)
      types.push_back({std::string{'.', letter} + std::to_string(size), size, letter == 's'});
  }
  return types;
}

}  // namespace heddle::ptx::testing
