// Lowers OpenCL's work-group and sub-group functions.
//
// They arrive as instructions of our own, where SCOPE is work_group or sub_group and TYPE has 32 or 64 bits:
//
//   SCOPE.broadcast.TYPE d, a, x[, y[, z]];
//   SCOPE.{reduce,inclusive,exclusive}.{add,min,max}.TYPE d, a;
//   SCOPE.{any,all}.u32 d, a;
#pragma once

#include <memory>
#include <string_view>

#include "ptx/passes/pass.h"

namespace heddle::ptx::work_group {

inline constexpr std::string_view kName = "work_group";

/// By the function's own code.
bool is_used_in(const ir::Function& function);
bool is_needed_by(const ir::Function& kernel, const ir::Module& module);

/// `lowering` is "beignet", "shuffle" or "tuned".
std::shared_ptr<Pass> make_pass(std::string_view lowering);

}  // namespace heddle::ptx::work_group
