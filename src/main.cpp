#include <string>
#include <vector>

#include "cli/program.hpp"
#include "host/local.hpp"

int main(int argc, char** argv) {
  const std::vector<std::string> arguments =
      cuready::local_arguments({argv, static_cast<std::size_t>(argc)});
  if (arguments.size() == 1 && arguments.front() == cuready::driver_query_argument) {
    return cuready::run_driver_query();
  }
  return cuready::cli::run_program(arguments, *cuready::open_local_host(),
                                   *cuready::open_local_console());
}
