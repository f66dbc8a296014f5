#include "bench/compute/dump.hpp"

#include <fstream>

#include "gpu/core/type_list.hpp"
#include "gpu/ops/pixel_ops.hpp"

namespace limen::bench {

void dump_result(const Result& result, const std::filesystem::path& stem) {
  const auto write_values = [&]<class T>(const std::string& type, const std::vector<T>& values) {
    std::ofstream file(stem.string() + "." + type, std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.write(reinterpret_cast<const char*>(values.data()), std::streamsize(values.size() * sizeof(T)));
  };
  const auto write_image = [&]<class T>(const Image<T>& image) {
    write_values((std::is_floating_point_v<T> ? "float" : "uint") + std::to_string(8 * sizeof(T)),
                 image.copy_to_vector());
  };
  const auto write_mask = [&](const BitMask& mask) {
    PixelOps& pixels = mask.get_backend().get_pixel_ops();
    write_values("bool",
                 std::get<Image<uint8_t>>(pixels.apply_unary_op(pixels.convert_to_image(mask), Convert<uint8_t>{}))
                     .copy_to_vector());
  };
  const auto write_counts = [&](const Histogram& histogram) {
    std::vector<uint64_t> counts(size_t(histogram.get_max_value()) + 1);
    for (int bin = 0; bin < histogram.get_bin_count(); ++bin)
      counts[size_t(histogram.get_bin_value(bin))] = histogram.counts[bin];
    write_values("uint64", counts);
  };
  const auto write_areas = [&](const Array<double>& areas) {
    if (areas) write_values("float64", areas.copy_to_vector());
  };
  std::visit(Overloaded{write_image, [&](const AnyImage& image) { std::visit(write_image, image); }, write_mask,
                        write_counts, write_areas},
             result);
}

}  // namespace limen::bench
