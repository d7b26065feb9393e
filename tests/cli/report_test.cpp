// `heddle report`, and the reader of results behind it.
#include "tests/cli/command_test.h"

namespace heddle::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using Report = CommandTest;

TEST_F(Report, RepeatsTheSummaryEvenAfterTheSourceHasChanged) {
  const std::string summary = call(stand_in("launch 2")).err;
  write("k.cu", "");
  EXPECT_EQ("\n" + call({"report", "heddle-out"}).out, summary);
  EXPECT_EQ(call({"report", "heddle-out/result.json", "-o", "report.txt"}).out, "");
  EXPECT_EQ("\n" + read("report.txt"), summary);
}

TEST_F(Report, SetsResultsSideBySide) {
  call(stand_in("launch 4", "-o slow"));
  call(stand_in("launch 1", "-o fast -s l1.ways=8"));
  call(stand_in("launch 1", "-o untimed --functional"));
  const std::string text = call({"report", "slow", "fast/result.json", "untimed"}).out;
  for (const char* row : {"^ +slow +fast +untimed\n", "\nl1.ways +4 +8 +4\n", "\noutput +same +same\n",
                          "\ncycles +400 +100 +-\n", "\nspeed-up +1.00x +4.00x +-\n",
                          "\n  main_memory +90.0% +90.0% +-\n", "\ngather<int> +400 +100 +-\n"}) {
    EXPECT_THAT(text, ContainsRegex(row));
  }
  EXPECT_THAT(text, Not(HasSubstr("l2.ways")));
}

TEST_F(Report, OfASweepsFolderPointsToItsPageAndItsPoints) {
  write("sweep.json", R"({"sweep_format": 1})");
  EXPECT_THAT(refusal({"report", "."}),
              AllOf(HasSubstr("folder of a sweep"), HasSubstr("report.html"), HasSubstr("points/")));
}

TEST_F(Report, TakesItsFormatFromTheEnding) {
  call(stand_in("launch 1"));
  for (const auto& [name, start] : {std::pair{"r.html", "<!doctype html>"},
                                    {"r.HTM", "<!doctype html>"},
                                    {"r.CSV", "result,program,"},
                                    {"r", "The SMs"}}) {
    EXPECT_EQ(call({"report", "heddle-out", "-o", name}).exit_code, 0);
    EXPECT_THAT(read(name), StartsWith(start));
  }
  EXPECT_EQ(read("r.html"), read("heddle-out/report.html"));
  EXPECT_THAT(refusal({"report", "heddle-out", "-o", "heddle-out/result.json"}),
              HasSubstr("cannot be .json"));
  EXPECT_THAT(refusal({"report", "heddle-out", "-o", "heddle-out"}), HasSubstr("not a regular file"));
}

TEST_F(Report, APageOrATableReplacesOnlyItsOwnKind) {
  call(stand_in("launch 1"));
  call(stand_in("launch 1001", "-o many"));
  for (const char* name : {"r.html", "r.csv"}) {
    write(name, "");
    EXPECT_EQ(call({"report", "heddle-out", "-o", name}).exit_code, 0) << name;
    EXPECT_EQ(call({"report", "heddle-out", "heddle-out", "-o", name}).exit_code, 0) << name;
    EXPECT_EQ(call({"report", "heddle-out", "-o", name}).exit_code, 0) << name;
    write(name, "workload,status\n");
    EXPECT_THAT(refusal({"report", "heddle-out", "-o", name}), HasSubstr("that file exists"));
    EXPECT_EQ(read(name), "workload,status\n");
  }
  EXPECT_THAT(refusal({"report", "heddle-out", "-o", "many/launches.csv"}), HasSubstr("not a CSV report"));
}

TEST_F(Report, TextReplacesAnyFile) {
  call(stand_in("launch 1"));
  for (const char* name : {"r.txt", "r.log", "r"}) {
    write(name, "The log of an earlier job\n");
    EXPECT_EQ(call({"report", "heddle-out", "-o", name}).exit_code, 0) << name;
    EXPECT_THAT(read(name), StartsWith("The SMs")) << name;
  }
}

TEST_F(Report, ARunNamesItsPageAndReplacesNoOtherOne) {
  EXPECT_THAT(call(stand_in("launch 1")).err, HasSubstr("heddle-out/report.html"));
  write("heddle-out/report.html", "<!doctype html>\nMy notes");
  EXPECT_THAT(refusal(stand_in("launch 1")), HasSubstr("holds report.html"));
  EXPECT_THAT(call({"report", "heddle-out"}).out, Not(HasSubstr("report.html")));
}

TEST_F(Report, RefusesWhatIsNotAResult) {
  const json good = call(stand_in("launch 1")).result;
  const auto with = [&](const char* place, const json& value) {
    json changed = good;
    changed[json::json_pointer(place)] = value;
    return changed.dump();
  };
  const std::pair<std::string, std::string> cases[] = {
      {"", "r.json:1: the JSON is cut short"},
      {"{\n\"format\": 1,\nnonsense}", "r.json:3: not valid JSON"},
      {"[1e999]", "too large"},
      {std::string(100'000, '['), "nested deeper than the limit of 32"},
      {"[" + std::string(1 << 25, ','), "more values than the limit of 33554432"},
      {R"(["\")" + std::string(40, '[') + R"(\\"])", "the document must be an object"},
      {"[]", "the document must be an object"},
      {"{\"format\": 1}", ".status is missing"},
      {with("/format", 2), "its format is 2"},
      {with("/status", "fine"), ".status must be a known status"},
      {with("/total/cycles", -1), ".total.cycles must be a whole number"},
      {with("/config/gpu/sm_count", "many"), ".config.gpu.sm_count must be"},
      {with("/kernels/0/lines/0/stalls", 5), ".kernels[0].lines[0].stalls must be an object"},
      {with("/launches/0/grid", {1, 2}), ".launches[0].grid must be three numbers"},
  };
  for (const auto& [text, expected] : cases) {
    write("r.json", text);
    EXPECT_THAT(refusal({"report", "r.json"}), HasSubstr(expected));
  }
  EXPECT_THAT(refusal({"report", "gone"}), HasSubstr("cannot read gone"));
}

TEST_F(Report, TakesAResultOfAnotherBuild) {
  json result = call(stand_in("launch 1")).result;
  result["total"]["energy_joules"] = 0.5;
  result["total"]["counters"].erase("l1.hits");
  result["config"]["sm"]["scheduler"] = "somebodys_own";
  result["config"].erase("dram");
  EXPECT_THAT(call({"report", write("r.json", result.dump())}).out, HasSubstr("100 cycles"));
}

}  // namespace
}  // namespace heddle::test
