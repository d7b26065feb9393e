// The keys of the memory path, from the scratchpad to DRAM.
#include "model/system/config_section.h"
#include "model/system/policy_names.h"

namespace heddle::model {
namespace {

constexpr Range kEntries{1, 4096};
constexpr Range kWays{1, 64};
constexpr Range kDramTime{1, 1000};

void declare(const Section& s, ScratchpadConfig& c) {
  s.number("bytes", c.bytes, {0, kMebi}, "bytes", "Shared memory of an SM.");
  s.number("granularity", c.granularity, powers_of_two(16, 65536), "bytes",
           "A block's share comes in multiples of this.");
  s.number("banks", c.banks, powers_of_two(1, kMostBanks), "", "Banks, each 4 bytes wide.");
  s.number("latency", c.latency, kLatency, "cycles", "Of an access with no conflict.");
  s.number("block_bytes", c.block_bytes, {0, kMebi}, "bytes",
           "The most for one block. 0 means all of it, or 48 KiB if opt_in is set.");
  s.flag("opt_in", c.opt_in, "A program may raise block_bytes for a kernel, up to all.");
}

void declare(const Section& s, DmaConfig& c) {
  s.number("queue_entries", c.queue_entries, kEntries, "",
           "Warp instructions whose transfers an SM's engine has under way.");
}

void declare(const Section& s, StashConfig& c) {
  s.number("maps", c.maps, {1, 64}, "", "Tiles that a block may have mapped at once.");
  s.number("translation_latency", c.translation_latency, kDelay, "cycles",
           "What a miss takes to find its global address.");
}

void declare(const Section& s, CpuConfig& c) {
  s.flag("tracing", c.tracing,
         "The host program's accesses to pinned, registered and managed memory go through a CPU core, and "
         "take time.");
  s.number("clock_mhz", c.clock_mhz, kClock, "MHz", "That core's clock.");
  s.number("cache_bytes", c.cache_bytes, {0, 4 * kMebi}, "bytes", "Its DeNovo cache, in whole sets.");
  s.number("cache_ways", c.cache_ways, kWays, "", "Lines in a set.");
  s.number("latency", c.latency, kLatency, "CPU cycles", "Of a hit; the core does one access at a time.");
  s.number("store_buffer_entries", c.store_buffer_entries, kEntries, "",
           "Lines of stores that may wait for their ownership.");
}

void declare(const Section& s, L1Config& c) {
  s.number("bytes", c.bytes, {0, 4 * kMebi}, "bytes",
           "Data cache of an SM, in whole sets; with 0, every load goes to the L2.");
  s.number("ways", c.ways, kWays, "", "Lines in a set.");
  s.number("latency", c.latency, kLatency, "cycles", "Of a hit.");
  s.flag("sectored", c.sectored, "A miss fetches only the sectors asked for, not the whole line.");
  s.flag("shares_scratchpad", c.shares_scratchpad,
         "The shared memory that a launch cannot use adds sets to the cache.");
  s.choice("global_loads", c.global_loads, {"all", "read_only"},
           "Under GPU coherence, which loads of global memory it serves; the others go to the L2.");
  s.choice("replacement", c.replacement, replacement_policy_names(), "Which line of a set makes room.");
  s.number("mshr_entries", c.mshr_entries, kEntries, "", "Miss registers: lines that may be in flight.");
  s.number("mshr_merges", c.mshr_merges, kEntries, "", "Requests that one miss register serves.");
  s.number("store_buffer_entries", c.store_buffer_entries, kEntries, "",
           "Lines of stores, each held until the L2 acknowledges it.");
  s.number(
      "store_buffer_hold", c.store_buffer_hold, kDelay, "cycles",
      "Under GPU coherence, how long a buffered line waits for more stores before it is written through.");
  s.number("miss_queue_entries", c.miss_queue_entries, kEntries, "",
           "Packets that may wait to enter the interconnect.");
}

void declare(const Section& s, TextureConfig& c) {
  s.number("latency", c.latency, kDelay, "cycles",
           "Addressing and filtering, added to the time of the texels' load.");
  s.number("lanes_per_cycle", c.lanes_per_cycle, powers_of_two(1, 32), "",
           "Samples that an SM starts in a cycle.");
}

void declare(const Section& s, ReadOnlyCacheConfig& c) {
  s.number("bytes", c.bytes, {32, kMebi}, "bytes", "Capacity in an SM, in whole sets.");
  s.number("ways", c.ways, kWays, "", "Lines in a set.");
  s.number("mshr_entries", c.mshr_entries, kEntries, "", "Lines that may be in flight.");
}

void declare(const Section& s, InterconnectConfig& c) {
  s.choice("topology", c.topology, {"crossbar", "mesh"},
           "Of the two networks, for requests and for replies, between the SMs and the L2.");
  s.number("mesh_columns", c.mesh_columns, {1, 256}, "",
           "Routers in a row of the mesh. SM n and slice n share router n.");
  s.number("hop_latency", c.hop_latency, kLatency, "interconnect cycles",
           "From one router of the mesh to the next.");
  s.number("clock_mhz", c.clock_mhz, kClock, "MHz", "The networks' clock.");
  s.number("link_latency", c.link_latency, kLatency, "interconnect cycles",
           "Into a network, and again out of it.");
  s.number("flit_bytes", c.flit_bytes, {1, 1024}, "bytes", "Data that a link moves in a cycle.");
  s.number("queue_entries", c.queue_entries, kEntries, "",
           "Packets that a link's far end holds, which are the sender's credits.");
}

void declare(const Section& s, L2Config& c) {
  s.number("clock_mhz", c.clock_mhz, kClock, "MHz", "The L2's clock.");
  s.number("bytes", c.bytes, {32, 256 * kMebi}, "bytes", "All slices together; each has whole sets.");
  s.number("slices", c.slices, {1, 256}, "", "Independent banks; a multiple of the DRAM channels.");
  s.number("ways", c.ways, kWays, "", "Lines in a set.");
  s.number("latency", c.latency, kLatency, "L2 cycles", "Of a hit.");
  s.number("bytes_per_cycle", c.bytes_per_cycle, {1, 1024}, "bytes", "The width of a slice's data port.");
  s.choice("replacement", c.replacement, replacement_policy_names(), "Which line of a set makes room.");
  s.number("request_entries", c.request_entries, kEntries, "",
           "Requests that a slice holds, from arrival to reply.");
  s.number("mshr_entries", c.mshr_entries, kEntries, "", "DRAM reads that a slice has in flight.");
  s.number("writeback_entries", c.writeback_entries, kEntries, "", "DRAM writes that a slice has in flight.");
  s.number("dirty_ways", c.dirty_ways, {0, 64}, "",
           "Dirty lines of a set beyond which the oldest is written back early; with 0, none is.");
}

void declare(const Section& s, LlcConfig& c) {
  s.number("bytes", c.bytes, {0, 256 * kMebi}, "bytes",
           "A last-level cache between the L2 and DRAM, which the CPU shares; with 0, there is none.");
  s.number("ways", c.ways, kWays, "", "Lines in a set.");
  s.number("latency", c.latency, kLatency, "L2 cycles",
           "Of a hit or a fill. The links on both its sides take dram.link_latency.");
  s.number("bytes_per_cycle", c.bytes_per_cycle, {1, 4096}, "bytes",
           "What all slices of the L2 together can ask of it in one of their cycles.");
}

void declare_organisation(const Section& s, DramConfig& c) {
  s.number("clock_mhz", c.clock_mhz, kClock, "MHz", "The command clock.");
  s.number("megabytes", c.megabytes, {16, 262144}, "MiB", "Device memory.");
  s.number("channels", c.channels, {1, 256}, "", "Channels, each with its own controller.");
  s.number("bytes_per_cycle", c.bytes_per_cycle, powers_of_two(1, 128), "bytes",
           "What a channel's data bus moves in a cycle; at most a burst.");
  s.number("burst_bytes", c.burst_bytes, powers_of_two(16, 128), "bytes",
           "What one column command moves: from a sector to a line.");
  s.number("banks", c.banks, powers_of_two(1, kMostBanks), "", "Banks of a channel.");
  s.number("bank_groups", c.bank_groups, powers_of_two(1, 64), "", "Groups that the banks form.");
  s.number("row_bytes", c.row_bytes, powers_of_two(32, 65536), "bytes",
           "A bank's row buffer; at least memory.interleave_bytes.");
  s.number("link_latency", c.link_latency, kLatency, "L2 cycles",
           "Each way between a slice and its controller.");
  s.number("queue_entries", c.queue_entries, kEntries, "", "Requests among which a controller chooses.");
  s.choice("scheduler", c.scheduler, dram_scheduler_names(), "How a controller chooses.");
  s.number("write_batch", c.write_batch, kEntries, "",
           "Writes that a controller gathers, in a queue of their own, before it turns the bus round; none "
           "waits over 2048 of its cycles.");
}

void declare_timing(const Section& s, DramConfig& c) {
  const char* const unit = "DRAM cycles";
  s.number("t_ccd", c.t_ccd, kDramTime, unit, "From one column command to the next.");
  s.number("t_ccd_long", c.t_ccd_long, kDramTime, unit,
           "From one column command to the next in the same bank group.");
  s.number("t_rrd", c.t_rrd, kDramTime, unit, "From an activate to one of another bank.");
  s.number("t_rcd", c.t_rcd, kDramTime, unit, "From an activate to a column command.");
  s.number("t_ras", c.t_ras, kDramTime, unit, "From an activate to a precharge.");
  s.number("t_rp", c.t_rp, kDramTime, unit, "From a precharge to an activate.");
  s.number("t_rc", c.t_rc, kDramTime, unit, "From an activate to the next of the same bank.");
  s.number("t_cl", c.t_cl, kDramTime, unit, "From a read command to its data.");
  s.number("t_wl", c.t_wl, kDramTime, unit, "From a write command to its data.");
  s.number("t_wr", c.t_wr, kDramTime, unit, "From the end of write data to a precharge.");
  s.number("t_wtr", c.t_wtr, kDramTime, unit, "From the end of write data to a read command.");
  s.number("t_rtp", c.t_rtp, kDramTime, unit, "From a read command to a precharge.");
  s.number("t_refi", c.t_refi, {0, 1'000'000}, unit,
           "From one refresh of a bank to its next; with 0, there is none.");
  s.number("t_rfc", c.t_rfc, kDramTime, unit, "How long a refresh holds a bank.");
}

void declare(const Section& s, MemoryConfig& c) {
  s.choice("protocol", c.protocol, protocol_names(), "The coherence protocol of the L1s.");
  s.choice("ideal", c.ideal, {"none", "l1", "l2"},
           "Makes that level always hit, which gives an upper bound.");
  s.flag("flush_before_launch", c.flush_before_launch,
         "Starts each launch with cold caches, as a profiler does.");
  s.number("page_walk_latency", c.page_walk_latency, kDelay, "interconnect cycles",
           "After such a flush, how long each 2 MiB page takes to translate when it is first used.");
  s.number("line_bytes", c.line_bytes, powers_of_two(32, 128), "bytes", "A line of every cache.");
  s.number("sector_bytes", c.sector_bytes, powers_of_two(16, 128), "bytes",
           "The part of a line that is fetched as one.");
  s.number("interleave_bytes", c.interleave_bytes, powers_of_two(32, 65536), "bytes",
           "Consecutive addresses in one L2 slice; at least a line.");
  s.flag("hash_addresses", c.hash_addresses,
         "Hashes set, slice and bank indices, so that strides do not pile up.");
  s.flag("copies_fill_l2", c.copies_fill_l2, "A copy to the device leaves its lines in the L2.");
  s.number("copy_bytes_per_cycle", c.copy_bytes_per_cycle, {1, kMebi}, "bytes",
           "The speed of host copies; counts only in elapsed_cycles.");
}

}  // namespace

void declare_memory_keys(std::vector<ConfigKey>& keys, Config& config) {
  declare(Section(keys, "scratchpad"), config.scratchpad);
  declare(Section(keys, "dma"), config.dma);
  declare(Section(keys, "stash"), config.stash);
  declare(Section(keys, "l1"), config.l1);
  declare(Section(keys, "texture"), config.texture);
  declare(Section(keys, "instruction_cache"), config.instruction_cache);
  Section(keys, "instruction_cache")
      .number("prefetch_lines", config.instruction_prefetch_lines, {0, 64}, "",
              "Following lines that a miss also fetches.");
  declare(Section(keys, "constant_cache"), config.constant_cache);
  Section(keys, "constant_cache").number("latency", config.constant_latency, kLatency, "cycles", "Of a hit.");
  declare(Section(keys, "interconnect"), config.interconnect);
  declare(Section(keys, "l2"), config.l2);
  declare(Section(keys, "llc"), config.llc);
  declare_organisation(Section(keys, "dram"), config.dram);
  declare_timing(Section(keys, "dram"), config.dram);
  declare(Section(keys, "memory"), config.memory);
  declare(Section(keys, "cpu"), config.cpu);
}

}  // namespace heddle::model
