#include "cli/commands/commands.h"
#include "cli/report/reference.h"
#include "cli/resources.h"
#include "cli/terminal.h"
#include "model/system/config_printer.h"

namespace heddle::cli {

void config_command(const ConfigOptions& options) {
  print(options.reference ? reference_page()
                          : model::to_toml(model::load_config(options.config, machine_directory())));
}

}  // namespace heddle::cli
