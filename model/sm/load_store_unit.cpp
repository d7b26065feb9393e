#include "model/sm/load_store_unit.h"

#include <bit>

#include "model/memory/ideal_l1.h"
#include "model/sm/texture_fetch.h"
#include "model/sm/warp_tracer.h"
#include "model/sm/window_access.h"
#include "model/system/registry.h"

namespace heddle::model {

using ptx::LaneMask;
using ptx::OpKind;

LoadStoreUnit::LoadStoreUnit(Chip& chip, NetworkPort& port, Scratchpad& scratchpad, Listener& listener,
                             WarpTracer* tracer)
    : chip_(chip),
      config_(chip.config),
      scratchpad_(scratchpad),
      listener_(listener),
      tracer_(tracer),
      format_(config_.memory),
      caches_all_loads_(config_.l1.global_loads == "all"),
      l1_(make_l1(port)),
      constant_cache_("constant_cache", config_.constant_cache, config_.memory, port,
                      Packet::Client::kConstantCache),
      dma_("dma", chip, *l1_, scratchpad, *this),
      stash_("stash", config_.scratchpad, *l1_),
      plan_(config_),
      coalescer_(config_) {
  caches_all_loads_ = caches_all_loads_ || l1_->owns_words();
}

std::unique_ptr<L1Cache> LoadStoreUnit::make_l1(NetworkPort& port) {
  L1Cache::Client& client = *this;
  if (config_.memory.ideal == "l1") return std::make_unique<IdealL1>(chip_, client);
  return Registry<L1Cache>::create(config_.memory.protocol, {chip_, port, client});
}

LoadStoreUnit::~LoadStoreUnit() = default;

std::optional<Fault> LoadStoreUnit::issue(ResidentWarp& warp, LaneMask lanes, Cycle now) {
  const uint32_t pc = warp.warp.stack.pc();
  const Instruction& instruction = warp.code[pc];
  next_issue_ = now + config_.sm.lsu_interval;
  if (instruction.op.kind == OpKind::kTexture) [[unlikely]]
    return issue_texture(warp, instruction, lanes, now);
  if (instruction.op.kind == OpKind::kTransfer) [[unlikely]]
    return issue_transfer(warp, instruction, lanes, now);
  if (std::optional<Fault> fault = resolved_.resolve(*warp.run, warp.warp, instruction.op, lanes))
    return fault;

  const bool leaves_sm = resolved_.memory_lanes() != 0;
  // A generic access may go both ways, and its result may overwrite its operands: those are read first.
  if (leaves_sm) begin_access(warp, instruction, warp.profile[pc], now);
  if (resolved_.window.lanes != 0) issue_to_window(warp, instruction, warp.profile[pc], now);
  if (leaves_sm) {
    await(*current_);
    current_->last_pass = free_at_ - 1;
    // The stash's hits happen in those passes.
    if (now >= free_at_ || unsent_.front().stashed) send_next(now);
  } else {
    release_unit(free_at_);
  }
  return std::nullopt;
}

void LoadStoreUnit::issue_to_window(ResidentWarp& warp, const Instruction& instruction,
                                    InstructionProfile& profile, Cycle now) {
  const WindowEffect effect = access_window(*warp.run, warp.warp, instruction.op, resolved_,
                                            scratchpad_.arbiter(), profile.counters, arbiter_twin_, now);
  if (effect.changed_memory) chip_.progressed = true;
  free_at_ = now + effect.cost.passes;
  refusal_ = effect.cost.conflicts > 0 && free_at_ > next_issue_ ? Stall::kBankConflict : Stall::kLsuBusy;
  conflicting_ = &profile;

  const bool parameter = instruction.op.memory.space == ptx::Space::kParameter;
  if (stash_.in_use() && !parameter) [[unlikely]]
    vacate_unmapped(warp, access_bytes(instruction.op));
  const Stall level = parameter ? Stall::kDataConstantCache : Stall::kDataScratchpad;
  const Cycle latency = parameter ? config_.constant_latency : config_.scratchpad.latency;
  warp.expect_results(instruction, {free_at_ - 1 + latency, &profile.stalls[level], level});
}

LoadStoreUnit::Access& LoadStoreUnit::spare_access() {
  if (spare_.empty()) {
    spare_.push_back(accesses_.emplace_back(std::make_unique<Access>()).get());
    spare_.back()->index = static_cast<uint32_t>(accesses_.size() - 1);
  }
  return *spare_.back();
}

void LoadStoreUnit::open_access(ResidentWarp& warp, const Instruction& instruction,
                                InstructionProfile& profile, std::span<const Transaction> transactions,
                                Cycle now) {
  Access& access = *spare_.back();
  spare_.pop_back();
  current_ = &access;
  ++accesses_taken_;
  unsent_ = transactions;
  ++warp.outstanding_accesses;

  access.warp = &warp;
  access.instruction = &instruction;
  access.profile = &profile;
  access.stalled_cycles = 0;
  access.stashed = false;
  access.unfinished = static_cast<uint32_t>(transactions.size());
  if (tracer_ != nullptr) [[unlikely]] {
    const Address first_line = transactions.empty() ? 0 : transactions.front().line;
    access.event = WarpTracer::begin_access(warp, access.unfinished, first_line, now);
  }
}

void LoadStoreUnit::begin_access(ResidentWarp& warp, const Instruction& instruction,
                                 InstructionProfile& profile, Cycle now) {
  const ptx::Op& op = instruction.op;
  Access& access = spare_access();
  open_access(warp, instruction, profile, coalescer_.coalesce(op, resolved_, profile.counters), now);
  const bool cached = !op.memory.coherent && (caches_all_loads_ || op.memory.read_only);
  access.path = op.memory.space == ptx::Space::kConstant ? Path::kConstantCache
                : cached                                 ? Path::kL1
                                                         : Path::kL2;
  access.lanes = resolved_.memory_lanes();
  access.stashed = unsent_.front().stashed;
  access.translation = 0;
  access.consecutive = resolved_.pattern == AddressPattern::kConsecutive;
  const auto within_line = static_cast<uint8_t>(format_.bytes() - 1);
  const unsigned words = resolved_.split_lanes != 0 ? access_bytes(op) / kWordBytes : 1;
  for (unsigned word = 0; word < words; ++word) {
    const WarpAccess::Addresses& addresses = resolved_.addresses_of(word);
    LaneOffsets offsets;
    for (unsigned lane = 0; lane < ptx::kMaxLanes; ++lane) offsets[lane] = addresses[lane] & within_line;
    access.offsets[word] = offsets;
  }

  // The warp goes on, and may overwrite the registers before the last transaction leaves.
  if (op.kind == OpKind::kStore) {
    const std::byte* const source = store_source(op, warp.warp.frame, access.lanes, access.buffer);
    if (source != access.buffer.data())
      std::memcpy(access.buffer.data(), source, size_t{ptx::kMaxLanes} * access_bytes(op));
  } else if (op.kind == OpKind::kAtomic) {
    read_atomic_operands(op, warp.warp.frame, atomic_.operation);
    atomic_.offsets = access.offsets[0];
  }
}

LineNumber LoadStoreUnit::translate(const Transaction& transaction) const {
  const Allocation* allocation =
      transaction.local ? &current_->warp->run->local_memory() : resolved_.allocation;
  if (allocation == nullptr) allocation = chip_.memory.first_from(transaction.line);
  return format_.line_of(allocation->physical_of(transaction.line));
}

RequestTag LoadStoreUnit::tag_of(const Transaction& transaction) const {
  return std::bit_cast<RequestTag>(Tag{transaction.lanes, current_->index, transaction.word});
}

void LoadStoreUnit::send_next(Cycle now) {
  const Transaction& transaction = unsent_.front();
  if (transaction.stashed) [[unlikely]]
    return send_stashed(now);
  const LineNumber line = translate(transaction);
  const RequestTag tag = tag_of(transaction);
  const OpKind kind = current_->instruction->op.kind;
  refusal_ = kind == OpKind::kStore    ? send_store(transaction, line, now)
             : kind == OpKind::kAtomic ? send_atomic(transaction, line, tag, now)
                                       : send_load(transaction, line, tag, now);
  if (refusal_ != L1Cache::kAccepted) return;
  refusal_ = Stall::kLsuBusy;
  free_at_ = now + 1;
  unsent_ = unsent_.subspan(1);
  if (unsent_.empty()) release_unit(free_at_);
}

Stall LoadStoreUnit::send_load(const Transaction& transaction, LineNumber line, RequestTag tag, Cycle now) {
  using Kind = LoadReply::Kind;
  const bool constant = current_->path == Path::kConstantCache;
  const bool to_l2 = current_->path == Path::kL2 && !transaction.local;
  L1Cache::Load load{line, transaction.sectors, to_l2, tag};
  if (l1_->owns_words()) [[unlikely]] {
    load.words = words_of(transaction);
    load.wide = to_l2 && current_->instruction->op.memory.element_bytes > kWordBytes;
  }
  const LoadReply reply = constant ? constant_cache_.load(line, tag) : l1_->load(load);
  if (reply.kind == Kind::kRefused) return reply.refusal;

  LineCounters& counters = current_->profile->counters;
  if (!constant) {
    ++counters[reply.kind == Kind::kHit      ? Counter::kL1Hits
               : reply.kind == Kind::kMerged ? Counter::kL1Merges
                                             : Counter::kL1Misses];
  } else if (reply.kind != Kind::kHit) {
    ++counters[Counter::kConstantMisses];
  }
  if (reply.kind == Kind::kHit)
    line_arrived(tag, reply.line, constant ? Stall::kDataConstantCache : Stall::kDataL1, now);
  return L1Cache::kAccepted;
}

WordMask LoadStoreUnit::words_of(const Transaction& transaction) const {
  if (current_->path == Path::kTexture) return words_touched(format_.bytes_of(transaction.sectors));
  const Piece piece = Piece::of(transaction.word, access_bytes(current_->instruction->op));
  const auto one_lane = low_bits<WordMask>(divide_up(piece.bytes, kWordBytes));
  WordMask words = 0;
  for (const unsigned lane : SetBits(transaction.lanes))
    words |= one_lane << current_->offsets_of(transaction.word)[lane] / kWordBytes;
  return words;
}

Stall LoadStoreUnit::send_store(const Transaction& transaction, LineNumber line, Cycle now) {
  Access& access = *current_;
  const ptx::Op& op = access.instruction->op;
  const unsigned stride = access_bytes(op);
  std::array<std::byte, kMaxLineBytes> data;
  const LaneOffsets& offsets = access.offsets_of(transaction.word);
  ByteMask written = 0;
  if (access.consecutive && is_one_run(transaction.lanes)) {
    const unsigned first = std::countr_zero(transaction.lanes);
    const unsigned bytes = std::popcount(transaction.lanes) * stride;
    std::memcpy(&data[offsets[first]], &access.buffer[first * stride], bytes);
    written = byte_range(offsets[first], bytes);
  } else {
    const Piece piece = Piece::of(transaction.word, stride);
    const auto place = [&](unsigned lane) {
      written |= byte_range(offsets[lane], piece.bytes);
      return &data[offsets[lane]];
    };
    copy_lanes(transaction.lanes, piece.bytes, place,
               [&](unsigned lane) { return &access.buffer[lane * stride + piece.first_byte]; });
  }
  // Volatile shared memory concerns only the block.
  const bool coherent = op.memory.coherent && !transaction.local && !transaction.stashed;
  const Stall refusal = l1_->store(
      {line, written, data.data(), coherent, transaction.local, op.memory.element_bytes > kWordBytes,
       transaction.stashed ? L1Cache::Placement::kStash : L1Cache::Placement::kCache},
      now);
  if (refusal == L1Cache::kAccepted) finish_transaction(access, Stall::kDataL1, now);
  return refusal;
}

Stall LoadStoreUnit::send_atomic(const Transaction& transaction, LineNumber line, RequestTag tag, Cycle now) {
  atomic_.lanes = transaction.lanes;
  return l1_->atomic(line, transaction.sectors, atomic_, tag, now);
}

inline void LoadStoreUnit::copy_from_line(Access& access, Tag tag, const std::byte* line) const {
  const ptx::Op& op = access.instruction->op;
  const unsigned stride = access_bytes(op);
  std::byte* const target = load_target(op, access.warp->warp.frame, access.buffer);
  const LaneOffsets& offsets = access.offsets_of(tag.word);
  if (access.consecutive && is_one_run(tag.lanes)) {
    const unsigned first = std::countr_zero(tag.lanes);
    std::memcpy(target + first * stride, line + offsets[first], std::popcount(tag.lanes) * stride);
  } else {
    const Piece piece = Piece::of(tag.word, stride);
    copy_lanes(
        tag.lanes, piece.bytes, [=](unsigned lane) { return target + lane * stride + piece.first_byte; },
        [line, &offsets](unsigned lane) { return line + offsets[lane]; });
  }
}

void LoadStoreUnit::line_arrived(RequestTag request, const std::byte* line, Stall level, Cycle now) {
  if (DmaEngine::is_own(request)) [[unlikely]]
    return dma_.line_arrived(request, line, level, now);
  const auto tag = std::bit_cast<Tag>(request);
  Access& access = *accesses_[tag.access];
  if (access.path == Path::kTexture) [[unlikely]] {
    access.fetch->receive(tag.lanes, tag.word, line);
  } else {
    copy_from_line(access, tag, line);
  }
  if ((level == Stall::kDataMainMemory || level == Stall::kDataLlc) && access.path != Path::kConstantCache &&
      !access.stashed)
    ++access.profile->counters[Counter::kL2LoadMisses];
  finish_transaction(access, level, now);
}

void LoadStoreUnit::constant_line_arrived(const Packet& packet, Cycle now) {
  for (const RequestTag tag : constant_cache_.fill(packet))
    line_arrived(tag, packet.data.data(), packet.level(), now);
}

void LoadStoreUnit::atomic_done(RequestTag request, const AtomicOperation& result, Stall level, Cycle now) {
  const auto tag = std::bit_cast<Tag>(request);
  Access& access = *accesses_[tag.access];
  write_atomic_results(access.instruction->op, access.warp->warp.frame, tag.lanes, result);
  finish_transaction(access, level, now);
}

inline Cycle LoadStoreUnit::finish_access(const Access& access, const ptx::Frame& frame, Cycle now) const {
  if (access.path == Path::kTexture) [[unlikely]]
    return finish_texture(access, frame, now);
  const ptx::Op& op = access.instruction->op;
  if (op.kind == OpKind::kLoad) finish_load(op, frame, access.lanes, access.buffer);
  if (access.stashed) [[unlikely]]
    return std::max(now, access.last_pass) + config_.scratchpad.latency + access.translation;
  return now + (access.path == Path::kConstantCache ? config_.constant_latency : config_.l1.latency);
}

void LoadStoreUnit::finish_transaction(Access& access, Stall level, Cycle now) {
  if (--access.unfinished > 0) return;
  ResidentWarp& warp = *std::exchange(access.warp, nullptr);
  const Cycle ready = finish_access(access, warp.warp.frame, now);

  // The last reply names the level.
  uint64_t& blame = access.profile->stalls[level];
  blame += access.stalled_cycles;
  warp.expect_results(*access.instruction, {ready, &blame, level});
  --warp.outstanding_accesses;
  spare_.push_back(&access);
  if (tracer_ != nullptr) [[unlikely]]
    tracer_->end_access(warp, access.event, &access.stalled_cycles, level, ready);
  listener_.access_done(warp, &access.stalled_cycles, level, now);
}

void LoadStoreUnit::abandon() {
  for (const auto& access : accesses_) {
    if (access->warp != nullptr) access->profile->stalls[kAbandonedLevel] += access->stalled_cycles;
  }
}

}  // namespace heddle::model
