// Times Limen's own codecs beside the libraries that could replace them. `compare.py --codecs` generates the inputs.

#include <tbb/global_control.h>

#include <cmath>
#include <cstring>
#include <ctime>
#include <iostream>
#include <print>

#include "app/io/detect.hpp"
#include "app/io/png/png_writer.hpp"
#include "app/io/tiff/tiff_writer.hpp"
#include "bench/io/library_codecs.hpp"

namespace limen::bench {
namespace {

template <class Signature>
struct Codec {
  std::string_view name;
  Signature* function;
};

using Reader = Codec<MultiChannelImage(const InputFile&)>;
using Writer = Codec<void(OutputFile&, const Raster&)>;

MultiChannelImage read_with_limen(const InputFile& file) { return open_decoder(file)->read_plane(file, 0); }

void write_png_with_limen(OutputFile& file, const Raster& raster) { write_png(file, raster, {}, {}, ""); }

void write_tiff_with_limen(OutputFile& file, const Raster& raster) { TiffWriter(file, 0, "").add_page(raster, {}); }

/// The minimum CPU time of each codec in milliseconds, over interleaved rounds.
template <class CodecType>
std::vector<double> measure_cpu_times(const std::vector<CodecType>& codecs, auto&& run_codec) {
  constexpr int min_round_count = 7;
  std::vector<double> times(codecs.size(), INFINITY);
  const std::clock_t deadline = std::clock() + CLOCKS_PER_SEC / 4;
  for (int round = 0; round < min_round_count || std::clock() < deadline; ++round) {
    for (size_t i = 0; i < codecs.size(); ++i) {
      const std::clock_t start = std::clock();
      run_codec(codecs[i]);
      times[i] = std::min(times[i], 1000.0 * double(std::clock() - start) / CLOCKS_PER_SEC);
    }
  }
  return times;
}

std::span<const std::byte> get_row_bytes(const AnyImage& channel, int y) {
  return std::visit(
      [&](const auto& image) { return std::as_bytes(std::span(image.get_view().get_row(y), image.get_size().width)); },
      channel);
}

void require_equal_pixels(const MultiChannelImage& expected, const MultiChannelImage& actual,
                          std::string_view codec_name) {
  bool is_equal = expected.get_size() == actual.get_size() && expected.channels.size() == actual.channels.size();
  for (size_t c = 0; is_equal && c < expected.channels.size(); ++c) {
    for (int y = 0; is_equal && y < expected.get_size().height; ++y) {
      is_equal = std::ranges::equal(get_row_bytes(expected.channels[c], y), get_row_bytes(actual.channels[c], y));
    }
  }
  if (!is_equal) throw Error(std::format("the pixels from {} differ from the expected pixels", codec_name));
}

std::vector<Reader> list_readers(const InputFile& file) {
  const Reader limen{"Limen", read_with_limen};
  const std::string format = open_decoder(file)->get_info().format;
  if (format == "GIF") return {limen, {"giflib", read_with_giflib}};
  if (format == "PNG") return {limen, {"libpng", read_with_libpng}, {"libspng", read_with_libspng}};
  if (!format.contains("TIFF")) throw Error(std::format("no library is compared for {} files", format));
  if (read_with_libtiff_scanlines(file).channels.empty()) return {limen, {"libtiff", read_with_libtiff}};
  return {limen, {"libtiff", read_with_libtiff}, {"libtiff by rows", read_with_libtiff_scanlines}};
}

void compare_readers(const InputFile& file) {
  const std::vector<Reader> readers = list_readers(file);
  const MultiChannelImage expected = read_with_limen(file);
  const std::vector times = measure_cpu_times(readers, [&](const Reader& reader) { reader.function(file); });
  for (size_t i = 1; i < readers.size(); ++i) {
    require_equal_pixels(expected, readers[i].function(file), readers[i].name);
    std::println("| {} | {:.2f} | {} | {:.2f} | {:.2f} |", file.get_path().filename().string(), times[0],
                 readers[i].name, times[i], times[i] / times[0]);
  }
}

/// Writes the first channel of `file`, which must have 8 or 16 bits.
void compare_writers(const InputFile& file, const std::vector<Writer>& writers) {
  const MultiChannelImage gray{{read_with_limen(file).channels[0]}, false, {}};
  const auto fill_row = [&](int y, uint8_t* row) {
    const std::span bytes = get_row_bytes(gray.channels[0], y);
    std::memcpy(row, bytes.data(), bytes.size());
  };
  const int bits = 8 * int(get_row_bytes(gray.channels[0], 0).size()) / gray.get_size().width;
  if (bits > 16) throw Error(std::format("--write needs samples of 8 or 16 bits, not {}", bits));
  const Raster raster{.size = gray.get_size(), .bits_per_sample = bits, .fill_row = fill_row};
  // No output is committed, so the path is never created.
  const std::filesystem::path path = std::filesystem::temp_directory_path() / "bench_codecs_output";
  const std::vector times = measure_cpu_times(writers, [&](const Writer& writer) {
    OutputFile output(path);
    writer.function(output, raster);
  });
  std::vector<double> sizes;
  for (size_t i = 0; i < writers.size(); ++i) {
    OutputFile output(path);
    writers[i].function(output, raster);
    const InputFile written(output.get_temporary_path());
    require_equal_pixels(gray, read_with_limen(written), writers[i].name);
    sizes.push_back(double(written.get_size()));
    if (i == 0) continue;
    std::println("| {} | {:.2f} | {} | {:.2f} | {:.2f} | {:.2f} |", file.get_path().filename().string(), times[0],
                 writers[i].name, times[i], times[i] / times[0], sizes[0] / sizes[i]);
  }
}

void compare_codecs(std::span<char* const> arguments) {
  const std::string_view mode = arguments.empty() ? "" : arguments[0];
  if (mode != "--read" && mode != "--write") throw Error("usage: bench_codecs --read|--write IMAGE...");
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  std::println("\n| {} | Limen, ms | Library | Library, ms | Times as fast |{}", mode == "--read" ? "Read" : "Write",
               mode == "--read" ? "\n|---|---|---|---|---|" : " File size / library's |\n|---|---|---|---|---|---|");
  for (const char* path : arguments.subspan(1)) {
    const InputFile file(path);
    if (mode == "--read") {
      compare_readers(file);
      continue;
    }
    compare_writers(file,
                    {{"Limen", write_png_with_limen}, {"libpng", write_with_libpng}, {"libspng", write_with_libspng}});
    compare_writers(file, {{"Limen", write_tiff_with_limen}, {"libtiff", write_with_libtiff}});
  }
}

}  // namespace
}  // namespace limen::bench

int main(int argc, char** argv) try {
  limen::bench::compare_codecs({argv + 1, argv + argc});
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
