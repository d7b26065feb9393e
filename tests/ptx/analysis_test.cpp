// Control flow, dominators, reconvergence and liveness.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "ptx/analysis/dominators.h"
#include "ptx/analysis/function_analysis.h"
#include "ptx/analysis/loops.h"
#include "ptx/analysis/reconvergence.h"
#include "ptx/ir/parser.h"
#include "tests/ptx/kernel.h"

namespace heddle::ptx::analysis {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

/// Blocks without successors exit.
FlowGraph graph_of(const std::vector<std::vector<BlockId>>& successors) {
  FlowGraph graph(successors.size());
  for (BlockId block = 0; block < graph.size(); ++block) {
    for (const BlockId next : successors[block]) graph.add_edge(block, next);
    graph.nodes[block].exits = successors[block].empty();
  }
  return graph;
}

ir::Function function_of(const std::string& body) {
  const std::string head = ".func (.reg .b32 result) f(.reg .b32 input) { .reg .b32 a, b; .reg .pred p;";
  return ir::parse(test::kHeader + head + body + "}", "t").functions.at(0);
}

std::vector<std::string> live_into(const ir::Function& function, BlockId block) {
  const Liveness live = liveness(function, flow_graph(function));
  std::vector<std::string> names;
  for (const RegisterId id : live.live_in.at(block)) names.push_back(function.registers[id].name);
  return names;
}

TEST(FlowGraph, FollowsEveryKindOfJump) {
  const FlowGraph graph = flow_graph(
      function_of("@p bra x; @p ret; t: .branchtargets x, y; brx.idx a, t; x: trap; y: bar.sync 0;"));
  ASSERT_EQ(graph.size(), 5);
  EXPECT_THAT(graph[0].successors, ElementsAre(3, 1));
  EXPECT_THAT(graph[1].successors, ElementsAre(2));
  EXPECT_THAT(graph[2].successors, ElementsAre(3, 4));
  EXPECT_THAT(graph[3].successors, IsEmpty());
  EXPECT_TRUE(graph[1].exits && graph[3].traps && graph[4].exits && graph[4].synchronizes);
}

TEST(FlowGraph, OnlyABlocksBarrierSynchronizes) {
  EXPECT_FALSE(flow_graph(function_of("bar.warp.sync -1;"))[0].synchronizes) << "other warps may be anywhere";
}

TEST(Dominators, AgreeWithTheDefinitionOnRandomGraphs) {
  constexpr BlockId kSize = 12;
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    FlowGraph graph(kSize);
    for (int edge = 0; edge < 20; ++edge) graph.add_edge(random() % kSize, random() % kSize);
    const DominatorTree tree(graph);
    const std::vector<BlockId> reached = graph.reverse_postorder();
    for (BlockId removed = 1; removed < kSize; ++removed) {
      std::vector<bool> excluded(kSize);
      excluded[removed] = true;
      const std::vector<BlockId> remaining = graph.reverse_postorder(0, excluded);
      for (const BlockId block : reached) {
        ASSERT_EQ(tree.dominates(removed, block), std::ranges::count(remaining, block) == 0);
      }
    }
  }
}

TEST(Dominators, GivePostDominatorsAndLoopDepths) {
  const FlowGraph graph = graph_of({{1}, {2, 3}, {2, 4}, {4}, {1, 5}, {}});
  EXPECT_THAT(reconvergence_points(graph), ElementsAre(1, 4, 4, 4, 5, kNoBlock));
  EXPECT_THAT(loop_depths(graph), ElementsAre(0, 1, 2, 1, 1, 0));
}

TEST(Reconvergence, IgnoresAPathThatOnlyExits) {
  // if (a) { if (b) { 4: return; } 2: work; } 3: rest;
  const FlowGraph graph = graph_of({{1, 3}, {2, 4}, {3}, {}, {}});
  EXPECT_THAT(reconvergence_points(graph), ElementsAre(3, 2, 3, kNoBlock, kNoBlock));
}

TEST(Reconvergence, PrefersTheExitAfterABarrierToOneWithMoreJoins) {
  FlowGraph graph = graph_of({{1, 3}, {2, 4}, {3}, {}, {5, 6}, {6}, {7, 8}, {8}, {}});
  graph.nodes[3].synchronizes = true;
  const std::vector<BlockId> points = reconvergence_points(graph);
  EXPECT_EQ(points[0], 3);
  EXPECT_EQ(points[4], 6);
}

TEST(Reconvergence, KeepsAJoinInALoopWithTwoExits) {
  // while (0: more) { if (1) { if (2) { 6: return; } 3: work; } 4: rest; } 5: done;
  const std::vector<BlockId> points =
      reconvergence_points(graph_of({{1, 5}, {2, 4}, {3, 6}, {4}, {0}, {}, {}}));
  EXPECT_EQ(points[0], 5);
  EXPECT_EQ(points[1], 4);
}

TEST(Liveness, AGuardedWriteDoesNotEndALife) {
  const std::string start = "mov.b32 a, 1; mov.b32 b, 2; setp.eq.u32 p, input, 0; x: ";
  const std::string end = " mov.b32 a, 3; mov.b32 b, 4; add.s32 result, a, b;";
  EXPECT_THAT(live_into(function_of(start + "@p" + end), 1), UnorderedElementsAre("a", "p"));
  EXPECT_THAT(live_into(function_of(start + end), 1), IsEmpty());
}

TEST(Liveness, ARegisterIsNotLiveBeforeItsFirstWrite) {
  const ir::Function function = function_of("setp.eq.u32 p, input, 0; x: @p mov.b32 result, 1; y: ret;");
  EXPECT_THAT(live_into(function, 0), ElementsAre("input"));
  EXPECT_THAT(live_into(function, 1), ElementsAre("p"));
  EXPECT_THAT(live_into(function, 2), ElementsAre("result"));
}

TEST(Liveness, GoesRoundLoops) {
  const ir::Function function =
      function_of("mov.b32 a, 0; x: st.u32 [a], input; y: setp.eq.u32 p, 1, 0; @p bra x; mov.b32 result, 0;");
  EXPECT_THAT(live_into(function, 2), UnorderedElementsAre("a", "input"));
  EXPECT_THAT(live_into(function, 3), IsEmpty());
}

}  // namespace
}  // namespace heddle::ptx::analysis
