// Who has a place on the interconnect.
#pragma once

#include "model/memory/denovo/message.h"
#include "model/system/config.h"

namespace heddle::model {

/// Whether L1s may answer one another and the L2, which takes more ports in the network of replies. Any
/// protocol but "gpu" gets those.
inline bool has_owners(const Config& config) {
  return (config.memory.protocol != "gpu" || config.cpu.tracing) && config.memory.ideal != "l1";
}

inline Node cpu_node(const Config& config) { return config.gpu.sm_count + config.l2.slices; }

}  // namespace heddle::model
