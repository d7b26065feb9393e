// The state that a program can see, which timed and functional runs share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "model/inspect/loop_detector.h"
#include "model/memory/allocation.h"
#include "model/sm/barriers.h"
#include "model/sm/reconvergence_stack.h"
#include "model/sm/roll_call.h"
#include "model/sm/tile.h"
#include "ptx/code/program.h"

namespace heddle::model {

struct Block {
  ptx::Dim3 index;
  std::span<std::byte> shared;
  Barriers barriers;
  RollCall roll_call{};
  std::vector<Tile> maps{};      ///< of the stash; they do not overlap
  uint32_t unstarted_warps = 0;  ///< of a partial block; its barriers expect them too
};

struct Warp {
  ptx::Frame frame;
  ReconvergenceStack stack;
  Block* block = nullptr;
  uint32_t index_in_block = 0;
  uint32_t sm = 0;
  uint32_t slot = 0;  ///< on its SM
  Address local_memory = 0;

  BarrierMask awaited_barrier = 0;
  uint32_t barrier_pc = 0;
  ptx::LaneMask barrier_lanes = 0;

  std::span<ptx::Row> registers;
  std::vector<ptx::LaneMask> predicates;
  LoopDetector loop;

  void await_barrier(uint32_t number) { awaited_barrier = static_cast<BarrierMask>(1U << number); }
};

}  // namespace heddle::model
