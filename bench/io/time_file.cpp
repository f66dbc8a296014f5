// Times one load or save in a fresh process. compare.py compares the result with OpenCV.

#include <chrono>
#include <fstream>
#include <iostream>
#include <print>

#include "app/export/export.hpp"
#include "app/io/image_file.hpp"
#include "gpu/ops/operators.hpp"

namespace {

using namespace limen;

/// Returns the field `key` of /proc/self/status, in bytes.
double read_memory_usage(std::string_view key) {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != key) continue;
  double kilobytes = 0;
  status >> kilobytes;
  return kilobytes * 1024;
}

/// Prints the duration of `operation` in milliseconds and the increase in peak resident memory in bytes.
void measure_operation(auto&& operation) {
  const double initial_rss = read_memory_usage("VmRSS:");
  const auto start = std::chrono::steady_clock::now();
  operation();
  const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
  std::println("{} {}", elapsed.count(), read_memory_usage("VmHWM:") - initial_rss);
}

void save_mask(const char* input_path, const char* output_path) {
  const ImageFile file(input_path);
  StepResult step_result;
  step_result.mask = Mask(file.decode_plane(0).channels[0] > 0);
  measure_operation([&] { export_plane(OutputKind::mask, output_path, step_result, file.get_info(), {}); });
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc == 2) {
    measure_operation([&] { ImageFile(argv[1]).decode_plane(0); });
  } else if (argc == 3) {
    save_mask(argv[1], argv[2]);
  } else {
    throw Error("usage: bench_io IMAGE, or bench_io MASK OUTPUT; bench/io/compare.py prints the whole table");
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
