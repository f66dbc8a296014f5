// Benchmarks the steps on one backend. compare.py compares the results with other libraries.

#include <CLI/CLI.hpp>
#include <format>
#include <iostream>
#include <map>
#include <print>

#include "bench/compute/dump.hpp"
#include "bench/compute/timing.hpp"
#include "gpu/core/error.hpp"
#include "gpu/core/formatting.hpp"
#include "gpu/dispatch/backends.hpp"

namespace limen::bench {
namespace {

/// Writes the scenes to `directory`, so that the other libraries process identical pixels.
void dump_scenes(const Scenes& scenes, const std::filesystem::path& directory) {
  std::filesystem::create_directories(directory);
  dump_result(scenes.nuclei, directory / "u16");
  dump_result(scenes.make_spot_image(), directory / "spots");
  dump_result(scenes.page, directory / "u8");
  dump_result(scenes.make_float_image(), directory / "float");
  for (size_t channel = 0; channel < 3; ++channel)
    dump_result(scenes.photo.channels[channel], directory / std::string(1, "rgb"[channel]));
  for (const char* name : Scenes::mask_names) dump_result(scenes.make_mask(name), directory / name);
  dump_result(scenes.make_block_mask(), directory / "blocks");
}

/// Prints tab-separated columns, which compare.py parses.
void report_row(const BenchmarkRow& row, Backend& backend, double seconds, double bandwidth, bool has_target) {
  const double time = measure_median_milliseconds(row.run_workload, backend, seconds);
  const size_t initial_bytes = backend.get_bytes_in_use();
  backend.exchange_peak_bytes();
  const auto transferred_bytes = double(row.input_bytes + get_result_byte_count(row.run_workload()));
  std::println("{:9.3f}\t{:>6}\t{:8.0f}%\t{:7.0f}", time, has_target ? format_number(row.target_milliseconds) : "",
               100 * transferred_bytes / time / bandwidth, double(backend.exchange_peak_bytes() - initial_bytes) / 1e6);
}

int run_benchmarks(int argc, char** argv) {
  Tiles tiles;
  std::string backend_name = "auto";
  std::string suite_name = "headline";
  std::string name_filter;
  std::filesystem::path results_directory;
  const std::map<std::string, decltype(&make_headline_rows)> suites{
      {"headline", make_headline_rows}, {"further", make_extended_rows}, {"steps", make_step_rows},
      {"region", make_region_rows},     {"radii", make_radius_rows},     {"masks", make_worst_case_mask_rows},
      {"labels", make_label_rows},      {"cells", make_cell_rows},       {"stains", make_stain_rows}};
  Size size;
  double seconds = 0.3;
  CLI::App app("Times Limen's steps on scenes that are mirrored out from tiles");
  app.add_option("--nuclei", tiles.nuclei, "The tile of the 16-bit scene and of the mask");
  app.add_option("--page", tiles.page, "The tile of the 8-bit scene");
  app.add_option("--photo", tiles.photo, "The tile of the colour scene");
  app.add_option("--backend", backend_name)->check(CLI::IsMember({"auto", "cuda", "cpu"}));
  app.add_option("--width", size.width, "Default: 8192 on CUDA, 4096 on the CPU")->check(CLI::Range(1, max_side));
  app.add_option("--height", size.height, "Default: the width")->check(CLI::Range(1, max_side));
  app.add_option("--rows", suite_name)->check(CLI::IsMember(suites));
  app.add_option("--only", name_filter, "Only the rows whose names contain this");
  app.add_option("--seconds", seconds, "How long to repeat each row");
  app.add_option("--results", results_directory, "A folder for the scenes and each row's result")
      ->check(CLI::ExistingDirectory);
  CLI11_PARSE(app, argc, argv);

  Backend& backend = choose_backend(backend_name == "auto"   ? BackendChoice::automatic
                                    : backend_name == "cuda" ? BackendChoice::cuda
                                                             : BackendChoice::cpu);
  if (size.width == 0) size.width = backend.is_host() ? 4096 : 8192;
  if (size.height == 0) size.height = size.width;
  const Scenes scenes(tiles, size, backend);
  if (!results_directory.empty()) dump_scenes(scenes, results_directory / "scenes");
  const bool has_targets = !backend.is_host() && size == Size{8192, 8192} && suite_name == "headline";

  const double bandwidth = measure_memory_bandwidth(backend);
  const std::string title =
      std::format("{}, {} x {}", backend.is_host() ? "CPU" : get_cuda_status().detail, size.width, size.height);
  std::println("{:<48}\t{:>9}\ttarget\t{:4.0f} GB/s\tpeak MB", title, "ms", bandwidth / 1e6);
  for (const BenchmarkRow& row : suites.at(suite_name)(scenes)) {
    if (!row.name.contains(name_filter)) continue;
    std::print("{:<48}\t", row.name);
    try {
      report_row(row, backend, seconds, bandwidth, has_targets);
      if (!results_directory.empty()) dump_result(row.run_workload(), results_directory / row.name);
    } catch (const StepError& error) {
      std::println("{}", error.what());
    }
    std::fflush(stdout);
  }
  return 0;
}

}  // namespace
}  // namespace limen::bench

int main(int argc, char** argv) try {
  return limen::bench::run_benchmarks(argc, argv);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
