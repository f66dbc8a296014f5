#include "app/export/opencv_code.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>
#include <string_view>

#include "gpu/core/error.hpp"
#include "gpu/core/formatting.hpp"
#include "gpu/filters/filter.hpp"
#include "gpu/recipe/levels.hpp"
#include "gpu/recipe/step_text.hpp"

namespace limen {
namespace {

/// The code templates of one output language.
struct Dialect {
  std::string_view preamble;
  std::string_view disk_helper;
  std::string_view keep_helper;
  std::string_view typical_area_helper;
  std::string_view function_prologue;
  std::string_view function_epilogue;
  std::string_view comment;
  std::string_view statement;
  /// Arguments: the name and the value of a floating-point constant.
  std::string_view constant;
  /// Argument: a number to round to float and convert back to double.
  std::string_view as_float;
  std::string_view to_hsv;
  /// Arguments: the image, three lower bounds and three upper bounds.
  std::string_view in_range;
  std::string_view square;
  std::string_view morph;
  /// Arguments: the mask, its connectivity and a condition.
  std::string_view keep_call;
  std::string_view conjunction;
  std::string_view negation;
};

constexpr Dialect python_dialect{"import cv2\nimport numpy as np\n\n\n",
                                 R"(def disk(radius):
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    return (x * x + y * y <= radius * radius).astype(np.uint8)

)",
                                 R"(def keep(mask, connectivity, is_kept):
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=connectivity)
    x, y, width, height, area = stats.T
    cut_off = (x == 0) | (y == 0) | (x + width == mask.shape[1]) | (y + height == mask.shape[0])
    shades = np.where(is_kept(area, cut_off), 255, 0).astype(np.uint8)
    shades[0] = 0
    return shades[labels]

)",
                                 R"(def compute_typical_area(mask, connectivity):
    stats = cv2.connectedComponentsWithStats(mask, connectivity=connectivity)[2]
    if len(stats) == 1:
        return 0
    areas, counts = np.unique(stats[1:, cv2.CC_STAT_AREA], return_counts=True)
    weights = np.cumsum(np.sqrt(areas) * counts)
    return int(areas[np.searchsorted(weights, weights[-1] / 2)])

)",
                                 "def limen_mask(bgr):\n    \"\"\"Takes an 8-bit image as cv2.imread returns it; "
                                 "selected pixels become 255.\"\"\"\n",
                                 "    return mask\n",
                                 "    # {}\n",
                                 "    {}\n",
                                 "{} = {}",
                                 "float(np.float32({}))",
                                 "hsv = cv2.cvtColor(bgr, cv2.COLOR_BGR2HSV)",
                                 "cv2.inRange({}, ({}, {}, {}), ({}, {}, {}))",
                                 "np.ones(({0}, {0}), np.uint8)",
                                 "mask = cv2.morphologyEx(mask, cv2.MORPH_{}, {})",
                                 "keep({}, {}, lambda area, cut_off: {})",
                                 "({}) & ({})",
                                 "~({})"};

constexpr Dialect cpp_dialect{
    R"(#include <cmath>
#include <functional>
#include <map>
#include <opencv2/imgproc.hpp>
#include <ranges>
#include <vector>

static cv::Mat in_range(const cv::Mat& image, cv::Scalar low, cv::Scalar high) {
  cv::Mat mask;
  cv::inRange(image, low, high, mask);
  return mask;
}

)",
    R"(static cv::Mat disk(int radius) {
  cv::Mat_<uchar> shape(2 * radius + 1, 2 * radius + 1);
  for (int y = -radius; y <= radius; ++y) {
    for (int x = -radius; x <= radius; ++x) shape(y + radius, x + radius) = x * x + y * y <= radius * radius;
  }
  return shape;
}

)",
    R"(static cv::Mat keep(const cv::Mat& mask, int connectivity, const std::function<bool(int, bool)>& is_kept) {
  cv::Mat labels, stats, centres;
  std::vector<uchar> shades(cv::connectedComponentsWithStats(mask, labels, stats, centres, connectivity));
  for (int i = 1; i < stats.rows; ++i) {
    const int* box = stats.ptr<int>(i);
    const bool cut_off = box[0] == 0 || box[1] == 0 || box[0] + box[2] == mask.cols || box[1] + box[3] == mask.rows;
    shades[i] = is_kept(box[cv::CC_STAT_AREA], cut_off) ? 255 : 0;
  }
  cv::Mat kept(mask.size(), CV_8U);
  kept.forEach<uchar>([&](uchar& pixel, const int* at) { pixel = shades[labels.at<int>(at)]; });
  return kept;
}

)",
    R"(static double compute_typical_area(const cv::Mat& mask, int connectivity) {
  cv::Mat labels, stats, centres;
  cv::connectedComponentsWithStats(mask, labels, stats, centres, connectivity);
  std::map<int, int> counts;
  for (int i = 1; i < stats.rows; ++i) ++counts[stats.at<int>(i, cv::CC_STAT_AREA)];
  double total = 0, below = 0, typical_area = 0;
  for (const auto& entry : counts) total += std::sqrt(entry.first) * entry.second;
  for (const auto& entry : counts) {
    if (below < total / 2) typical_area = entry.first;
    below += std::sqrt(entry.first) * entry.second;
  }
  return typical_area;
}

)",
    "// Takes an 8-bit image as cv::imread returns it; selected pixels become 255.\n"
    "cv::Mat limen_mask(const cv::Mat& bgr) {\n  cv::Mat hsv, mask;\n",
    "  return mask;\n}\n",
    "  // {}\n",
    "  {};\n",
    "const double {} = {}",
    "double(float({}))",
    "cv::cvtColor(bgr, hsv, cv::COLOR_BGR2HSV)",
    "in_range({}, {{{}, {}, {}}}, {{{}, {}, {}}})",
    "cv::Mat::ones({0}, {0}, CV_8U)",
    "cv::morphologyEx(mask, mask, cv::MORPH_{}, {})",
    "keep({}, {}, [&]([[maybe_unused]] int area, [[maybe_unused]] bool cut_off) {{ return {}; }})",
    "{} && {}",
    "!({})"};

std::string format_code_template(std::string_view pattern, const auto&... values) {
  return std::vformat(pattern, std::make_format_args(values...));
}

/// Returns the range of 8-bit integers within `bounds`. A `low` of 256 or a `high` of -1 denotes an empty range.
ClosedInterval<int> convert_to_byte_bounds(const ChannelBounds& bounds) {
  return {int(std::clamp(std::ceil(bounds.low.value_or(0)), 0.F, 256.F)),
          int(std::clamp(std::floor(bounds.high.value_or(255)), -1.F, 255.F))};
}

class CodeWriter {
 public:
  CodeWriter(const Dialect& dialect, ImageScale scale) : dialect_(&dialect), scale_(std::move(scale)) {}

  void add_step(const Step& step) {
    body_ += format_code_template(dialect_->comment, format_step(step));
    std::visit([&](const auto& concrete) { write_step(concrete); }, step.get_filter());
  }

  std::string get_code() const {
    return std::format("{}{}{}{}{}{}{}", dialect_->preamble, uses_disk_ ? dialect_->disk_helper : "",
                       uses_keep_ ? dialect_->keep_helper : "",
                       area_limit_count_ > 0 ? dialect_->typical_area_helper : "", dialect_->function_prologue, body_,
                       dialect_->function_epilogue);
  }

 private:
  template <class Other>
  void write_step(const Other& /*step*/) {
    throw_unsupported_step(Other::info.title);
  }

  void write_step(const HsvRange& step) {
    const float darkest = std::max(step.value.low.value_or(0), step.min_value_fraction * 255);
    const ClosedInterval<int> value = convert_to_byte_bounds({darkest, step.value.high});
    const auto format_hue_range = [&](int low, int high) {
      return format_code_template(dialect_->in_range, "hsv", low, step.saturation.low, value.low, high,
                                  step.saturation.high, value.high);
    };
    write_statement(dialect_->to_hsv);
    if (step.hue.low <= step.hue.high) return write_assignment(format_hue_range(step.hue.low, step.hue.high));
    body_ += format_code_template(dialect_->comment, "These hues wrap around through red, so they take two ranges.");
    write_assignment(format_hue_range(step.hue.low, hue_count - 1));
    write_statement("mask |= " + format_hue_range(0, step.hue.high));
  }

  void write_step(const RgbRange& step) {
    const ClosedInterval<int> red = convert_to_byte_bounds(step.red);
    const ClosedInterval<int> green = convert_to_byte_bounds(step.green);
    const ClosedInterval<int> blue = convert_to_byte_bounds(step.blue);
    write_assignment(
        format_code_template(dialect_->in_range, "bgr", blue.low, green.low, red.low, blue.high, green.high, red.high));
  }

  void write_step(const Open& step) { write_morphology("OPEN", step.shape, step.radius); }
  void write_step(const Close& step) { write_morphology("CLOSE", step.shape, step.radius); }
  void write_step(const Erode& step) { write_morphology("ERODE", step.shape, step.radius); }
  void write_step(const Dilate& step) { write_morphology("DILATE", step.shape, step.radius); }
  void write_step(const InvertMask& /*step*/) { write_assignment("~mask"); }
  void write_step(const SetConnectivity& step) { connectivity_ = step.connectivity == Connectivity::eight ? 8 : 4; }
  void write_step(const RemoveSmall& step) {
    write_object_filter(
        std::format("area >= {}", int64_t(std::ceil(convert_to_pixels(step.min_area, scale_, "min_area")))));
  }
  void write_step(const ClearBorder& /*step*/) {
    write_object_filter(format_code_template(dialect_->negation, "cut_off"));
  }
  void write_step(const KeepObjects& step) { write_object_filter(format_area_condition(step)); }

  void write_step(const RemoveDebris& step) {
    write_object_filter(std::format("area >= {}", define_area_limit(step.min_area_fraction)));
  }

  void write_step(const DropObjects& step) {
    if (step.min || step.max)
      write_object_filter(format_code_template(dialect_->negation, format_area_condition(step)));
  }

  void write_step(const FillHoles& step) {
    std::string is_hole = format_code_template(dialect_->negation, "cut_off");
    if (step.max_area)
      is_hole = format_code_template(
          dialect_->conjunction, is_hole,
          std::format("area <= {}", int64_t(convert_to_pixels(*step.max_area, scale_, "max_area"))));
    if (step.max_ratio) {
      is_hole = format_code_template(dialect_->conjunction, is_hole,
                                     std::format("area <= {}", define_area_limit(*step.max_ratio)));
    }
    write_statement("mask |= " + format_keep_call("~mask", connectivity_ == 8 ? 4 : 8, is_hole));
  }

  /// Defines a variable as `ratio` times the typical area of the mask's objects, and returns its name.
  std::string define_area_limit(float ratio) {
    std::string name = std::format("area_limit_{}", ++area_limit_count_);
    write_statement(format_code_template(
        dialect_->constant, name,
        std::format("{} * compute_typical_area(mask, {})",
                    format_code_template(dialect_->as_float, format_number(ratio)), connectivity_)));
    return name;
  }

  template <class Range>
  std::string format_area_condition(const Range& step) const {
    if (step.measure != Measure::area && (step.min || step.max)) {
      throw_unsupported_step(std::format("{} by {}", Range::info.title, measure_names.at(size_t(step.measure))));
    }
    // Finds the minimum pixel count whose calibrated area, as a float, satisfies the monotonic `predicate`.
    const auto find_min_pixel_count = [&](auto&& predicate) {
      return *std::ranges::partition_point(std::views::iota(0, INT32_MAX), [&](int pixels) {
        return pixels < INT32_MAX - 1 && !predicate(float(pixels * scale_.pixel.width * scale_.pixel.height));
      });
    };
    const auto get_area = [&](Quantity bound) { return float(convert_quantity(bound, Measure::area, scale_, "area")); };
    std::string lower_condition =
        std::format("area >= {}",
                    find_min_pixel_count([&](float area) { return area >= step.min.transform(get_area).value_or(0); }));
    if (!step.max) return lower_condition;
    return format_code_template(
        dialect_->conjunction, lower_condition,
        std::format("area < {}", find_min_pixel_count([&](float area) { return area > get_area(*step.max); })));
  }

  void write_morphology(std::string_view operation, Shape shape, int radius) {
    uses_disk_ |= shape == Shape::disk;
    write_statement(format_code_template(dialect_->morph, operation,
                                         shape == Shape::disk
                                             ? std::format("disk({})", radius)
                                             : format_code_template(dialect_->square, 2 * radius + 1)));
  }

  std::string format_keep_call(std::string_view mask, int connectivity, std::string_view condition) {
    uses_keep_ = true;
    return format_code_template(dialect_->keep_call, mask, connectivity, condition);
  }

  void write_object_filter(std::string_view condition) {
    write_assignment(format_keep_call("mask", connectivity_, condition));
  }
  void write_assignment(const std::string& value) { write_statement("mask = " + value); }
  void write_statement(std::string_view statement) { body_ += format_code_template(dialect_->statement, statement); }

  [[noreturn]] static void throw_unsupported_step(std::string_view step) {
    throw Error(std::format("OpenCV has no exact match for “{}”. Switch that step off to copy the rest.", step));
  }

  const Dialect* dialect_;
  ImageScale scale_;
  std::string body_;
  int connectivity_ = 8;
  bool uses_disk_ = false;
  bool uses_keep_ = false;
  int area_limit_count_ = 0;
};

}  // namespace

std::string generate_opencv_code(Language language, std::span<const Step> steps, const StepResult& input) {
  const Step* threshold = find_threshold_step(steps);
  if (!threshold || !(threshold->get_if<HsvRange>() || threshold->get_if<RgbRange>())) {
    throw Error("OpenCV code needs an HSV or RGB range. Pick a colour first.");
  }
  if (!std::holds_alternative<Image<uint8_t>>(input.source.channels[0]) || input.source.valid) {
    throw Error("OpenCV gives the same mask only for 8-bit colour without transparent pixels.");
  }
  CodeWriter writer(language == Language::python ? python_dialect : cpp_dialect, input.get_scale());
  for (const Step& step : steps) writer.add_step(step);
  return writer.get_code();
}

}  // namespace limen
