#include "backends/all.hpp"
#include "frontends/cli/cli.hpp"

int main(int argc, char** argv) { return handrail::cli::run({argv + 1, argv + argc}, *handrail::make_backends()); }
