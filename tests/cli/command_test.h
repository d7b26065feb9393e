#pragma once

#include <gmock/gmock.h>

#include <string>

#include "model/system/wording.h"
#include "tests/support/heddle.h"

namespace heddle::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class CommandTest : public testing::Test, protected Heddle {
 protected:
  CommandTest() { write("k.cu", "// first\n\t sum += table[index[i]];\r\n"); }

  /// The words of `heddle run` for stand_in/main.cpp, which starts with the kernel gather.
  static Arguments stand_in(const std::string& steps, const std::string& options = "") {
    Arguments words = model::split("run " + options, ' ');
    words.insert(words.end(), {HEDDLE_STAND_IN, "--", "kernel", "void gather<int>(int*)", "k.cu"});
    for (const std::string& word : model::split(steps, ' ')) words.push_back(word);
    return words;
  }

  /// The message of a call that must end with status 2.
  std::string refusal(const Arguments& arguments) const {
    const Outcome outcome = call(arguments);
    EXPECT_EQ(outcome.exit_code, 2) << outcome;
    EXPECT_EQ(outcome.out, "");
    return outcome.err;
  }
};

}  // namespace heddle::test
