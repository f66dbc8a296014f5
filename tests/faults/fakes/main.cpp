#include "app/program.hpp"
#include "gpu/dispatch/backends.hpp"
#include "tests/faults/fakes/driver.hpp"

int main(int argc, char** argv) {
  limen::set_cuda_driver(limen::faults::get_fake_driver());
  return limen::run_program(argc, argv);
}
