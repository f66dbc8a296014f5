// Times the labelling of a mask and the tracing of its objects. compare_outlines.py compares them with OpenCV.

#include <chrono>
#include <iostream>
#include <print>

#include "app/io/image_file.hpp"
#include "gpu/analysis/outline_tracer.hpp"
#include "gpu/analysis/step_result.hpp"
#include "gpu/ops/operators.hpp"

namespace {

double measure_best_milliseconds(auto&& operation) {
  std::chrono::duration<double, std::milli> best = std::chrono::hours(1);
  for (int repeat = 0; repeat < 15; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    operation();
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
  }
  return best.count();
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace limen;
  if (argc != 2) throw Error("usage: bench_outlines MASK; bench/io/compare_outlines.py prints the whole table");
  const AnyImage image = ImageFile(argv[1]).decode_plane(0).channels[0];
  LabelMap objects;
  const double labelling_time = measure_best_milliseconds([&] { objects = Mask(image > 0).get_label_map(); });
  size_t ring_count = 0;
  const double tracing_time = measure_best_milliseconds([&] {
    OutlineTracer tracer(objects);
    ring_count = 0;
    for (uint32_t index = 0; index < objects.count; ++index) ring_count += tracer.trace_object(index).rings.size();
  });
  std::println("{} {} {} {}", labelling_time, tracing_time, objects.count, ring_count);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
