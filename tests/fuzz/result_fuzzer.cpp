// Any file is either refused with a std::runtime_error that names it, or is a result that every report can
// show.
#include <sys/mman.h>
#include <unistd.h>

#include <stdexcept>

#include "cli/report/page_data.h"
#include "cli/report/summary.h"
#include "cli/result/result_json.h"
#include "tests/fuzz/require.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using heddle::require;
  namespace cli = heddle::cli;
  static const int file = memfd_create("result", 0);
  static const std::string path = "/proc/self/fd/" + std::to_string(file);
  require(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == static_cast<ssize_t>(size),
          "the file is written");
  cli::Result result;
  try {
    result = cli::read_result(path);
  } catch (const std::runtime_error& error) {
    require(std::string_view(error.what()).find(path) != std::string_view::npos, "errors name the file");
    return 0;
  }
  require(!cli::summarize(result, path, {}, "").empty(), "it has a summary");
  require(!cli::indented(cli::run_data(result).text()).empty(), "its page's data are JSON");
  require(!cli::to_json(result).empty(), "it can be written again");
  return 0;
}
