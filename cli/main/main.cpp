#include "cli/command_line.h"

int main(int argc, char** argv) { return heddle::cli::execute({argv, argv + argc}); }
