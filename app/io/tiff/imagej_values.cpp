#include "app/io/tiff/imagej_values.hpp"

#include <array>
#include <cmath>
#include <format>

#include "app/base/file_error.hpp"
#include "app/base/text.hpp"
#include "app/io/stream/input_file.hpp"
#include "gpu/cpu/parallel.hpp"
#include "gpu/dispatch/cpu_backend.hpp"

namespace limen {
namespace {

/// The values of ImageJ's `cf` key.
enum class CalibrationFunction {
  line,
  quadratic,
  cubic,
  quartic,
  exponential,
  power,
  logarithm,
  rodbard,
  gamma_variate,
  shifted_logarithm,
  inverse_rodbard,
  exponential_with_offset,
  gaussian,
  exponential_recovery,
  optical_density = 21,
};

using Coefficients = std::array<double, 5>;

double evaluate_function(CalibrationFunction function, const Coefficients& coefficients, double x) {
  const auto [a, b, c, d, e] = coefficients;
  switch (function) {
    case CalibrationFunction::line: return a + b * x;
    case CalibrationFunction::quadratic: return a + x * (b + x * c);
    case CalibrationFunction::cubic: return a + x * (b + x * (c + x * d));
    case CalibrationFunction::quartic: return a + x * (b + x * (c + x * (d + x * e)));
    case CalibrationFunction::exponential: return a * std::exp(b * x);
    case CalibrationFunction::power: return a * std::pow(x, b);
    case CalibrationFunction::logarithm: return x == 0 ? -1000 * a : a * std::log(b * x);
    case CalibrationFunction::rodbard: return d + (a - d) / (1 + std::pow(x / c, b));
    case CalibrationFunction::gamma_variate: return x <= a ? 0 : b * std::pow(x - a, c) * std::exp((a - x) / d);
    case CalibrationFunction::shifted_logarithm: return x <= c ? NAN : a + b * std::log(x - c);
    case CalibrationFunction::inverse_rodbard: return x < a || x >= d ? 0 : c * std::pow((a - x) / (x - d), 1 / b);
    case CalibrationFunction::exponential_with_offset: return a * std::exp(-b * x) + c;
    case CalibrationFunction::gaussian: return a + (b - a) * std::exp(-(x - c) * (x - c) / (2 * d * d));
    case CalibrationFunction::exponential_recovery: return a * (1 - std::exp(-b * x)) + c;
    case CalibrationFunction::optical_density: return std::log10(255 / std::max(x, 0.5));
  }
  return x;
}

}  // namespace

std::optional<ValueCalibration> ValueCalibration::parse_calibration(std::string_view description,
                                                                    const ImageInfo& stored, bool is_inverted) {
  const bool is_signed = stored.sample_kind == SampleKind::signed_integer;
  const bool has_supported_depth = is_signed ? stored.bits_per_sample == 16
                                             : stored.sample_kind == SampleKind::unsigned_integer &&
                                                   stored.bits_per_sample >= 8 && stored.bits_per_sample <= 16;
  const double code = parse_leading_number(find_line_value(description, "cf")).value_or(-1);
  const bool is_density = code == double(CalibrationFunction::optical_density) && stored.bits_per_sample == 8;
  const bool is_fitted = code >= 0 && code <= double(CalibrationFunction::exponential_recovery);
  if (!has_supported_depth || stored.is_rgb || !(is_density || is_fitted)) return {};

  const auto function = CalibrationFunction(int(code));
  Coefficients coefficients{};
  for (size_t i = 0; i < coefficients.size(); ++i) {
    const std::optional<double> value = parse_leading_number(find_line_value(description, std::format("c{}", i)));
    if (!value && i < 2 && is_fitted) return {};
    coefficients.at(i) = value.value_or(0);
  }
  const bool clips_at_zero = find_line_value(description, "zeroclip") == "true";
  if (function == CalibrationFunction::line && coefficients[0] == 0 && coefficients[1] == 1 && !is_signed) return {};

  ValueCalibration calibration;
  calibration.unit_ = escape_non_printable(find_line_value(description, "vunit"));
  calibration.table_.resize(stored.bits_per_sample > 8 ? 1 << 16 : 1 << 8);
  for (size_t i = 0; i < calibration.table_.size(); ++i) {
    const double value = evaluate_function(function, coefficients, double(is_density && is_inverted ? 255 - i : i));
    calibration.table_[i] = clips_at_zero && value < 0 ? 0 : float(value);
  }
  return calibration;
}

void ValueCalibration::calibrate_image(MultiChannelImage& image) const {
  const Size size = image.get_size();
  for (AnyImage& channel : image.channels) {
    Image<float> values(get_cpu_backend(), size);
    const auto apply_lookup_table = [&]<class T>(const Image<T>& stored) {
      if ((sizeof(T) == 1) != (table_.size() == 1 << 8)) throw_corrupt_file("its pages differ in depth");
      constexpr float bias = std::is_floating_point_v<T> ? 32768 : 0;
      cpu::parallel_for_chunks(size.height, (1 << 17) / size.width + 1, [&](size_t begin, size_t end) {
        for (int y = int(begin); y < int(end); ++y) {
          std::transform(stored.get_view().get_row(y), stored.get_view().get_row(y) + size.width,
                         values.get_view().get_row(y),
                         [table = table_.data()](T value) { return table[uint16_t(int(value + bias))]; });
        }
      });
    };
    std::visit(apply_lookup_table, channel);
    channel = values;
  }
}

}  // namespace limen
