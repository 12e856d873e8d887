#include "backends/all.hpp"
#include "frontends/cli/cli.hpp"

int main(int argc, char** argv) {
  return argc < 1 ? 2 : handrail::cli::run(argv[0], {argv + 1, argv + argc}, *handrail::make_backends());
}
