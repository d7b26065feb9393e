#include "cli/command_line.h"

int main(int argc, char** argv) { return heddle::cli::execute({argv, argv + argc}); }

// The policies bring in SystemC's library, which refers to this. The command never simulates.
extern "C" [[gnu::visibility("default")]] int sc_main(int, char**) { return 1; }
