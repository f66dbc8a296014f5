#include "gpu/filters/sample/bands.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace limen {
namespace {

/// A line counts as constant if at least this fraction of it has one value.
constexpr double constant_fraction = 0.9;
/// At least this fraction of a line of text is background.
constexpr double min_background_fraction = 0.35;
/// The side of a JPEG block with subsampled colour.
constexpr int max_ringing_length = 16;

/// Evenly spaced samples of the lines parallel to one side, outermost line first.
class EdgeLines {
 public:
  EdgeLines(const AnyImage& image, const ContentBounds& bounds, Side side, int line_count)
      : line_length_(std::min(bounds.get_length(side), 128)) {
    std::vector<uint32_t> indices;
    for (int depth = 0; depth < line_count; ++depth)
      bounds.append_line(indices, image.get_size(), side, depth, line_length_);
    values_ = gather_values(image, indices).copy_to_vector();
  }

  int get_line_count() const { return int(values_.size()) / line_length_; }
  std::span<const float> get_lines(int depth, int line_count = 1) const {
    return std::span(values_).subspan(size_t(depth) * line_length_, size_t(line_count) * line_length_);
  }

 private:
  int line_length_;
  std::vector<float> values_;
};

/// The number of leading lines that are constant or contain text, if the last is constant and a sharp edge follows it;
/// otherwise 0.
int count_frame_lines(const EdgeLines& lines, float tolerance) {
  std::set<float> backgrounds{find_majority(lines.get_lines(0))};
  int thickness = 0;
  int ringing_length = 0;
  for (int depth = 0; depth < lines.get_line_count(); ++depth) {
    const std::span<const float> line = lines.get_lines(depth);
    if (const float value = find_majority(line); compute_fraction_near(line, value) >= constant_fraction) {
      if (std::ranges::none_of(backgrounds, [&](float other) { return std::abs(other - value) <= tolerance; })) {
        backgrounds.insert(value);
      }
      // Many constant lines of different values are a ramp.
      if (backgrounds.size() > 4) return 0;
      thickness = depth + 1;
      ringing_length = 0;
      continue;
    }
    double fraction = 0;
    for (const float value : backgrounds) fraction = std::max(fraction, compute_fraction_near(line, value, tolerance));
    // One line may be blended by resampling.
    if (fraction < min_background_fraction) return thickness > 0 && depth <= thickness + 1 ? depth : 0;
    ringing_length = fraction >= constant_fraction ? ringing_length + 1 : 0;
    if (ringing_length > max_ringing_length) return 0;
    if (ringing_length > 0 && thickness > 0) thickness = depth + 1;
  }
  return 0;
}

int measure_frame(const AnyImage& image, const ContentBounds& bounds, Side side, BorderSample& sample) {
  const float value = find_majority(sample.get_edge(side));
  if (compute_fraction_near(sample.get_edge(side), value) < 0.6 || !sample.can_be_padding(value)) return 0;
  const EdgeLines lines(image, bounds, side, bounds.get_depth(side) * 2 / 3);
  return std::max(count_frame_lines(lines, 0),
                  count_frame_lines(lines, max_ringing_amplitude * sample.get_contrast(value)));
}

/// The thickness of a text bar at the bottom, whose background is the median of `reference_line`. Unlike a frame it
/// requires no constant line, since dense text and compression may leave none.
int measure_data_bar(const AnyImage& image, const ContentBounds& bounds, std::span<const float> reference_line,
                     BorderSample& sample) {
  const float background = find_median({reference_line.begin(), reference_line.end()});
  const float contrast = sample.get_contrast(background);
  const float tolerance = max_ringing_amplitude * contrast;
  const auto has_flat_background = [&](std::span<const float> values) {
    return compute_fraction_near(values, background, 0.03F * contrast) >= 0.3;
  };
  if (!has_flat_background(reference_line) || !sample.can_be_padding(background)) return 0;

  const EdgeLines lines(image, bounds, Side::bottom, bounds.get_depth(Side::bottom) / 4 + 2);
  std::vector<double> fractions(lines.get_line_count());
  for (int depth = 0; depth < std::ssize(fractions); ++depth) {
    fractions[depth] = compute_fraction_near(lines.get_lines(depth), background, tolerance);
  }
  constexpr int min_thickness = 8;
  for (int depth = lines.get_line_count() - 2; depth >= min_thickness; --depth) {
    const bool is_edge = std::max(fractions[depth], fractions[depth + 1]) < 0.2 && fractions[depth - 1] >= 0.2 &&
                         std::ranges::max(std::span(fractions).subspan(depth - 3, 3)) >= 0.6;
    if (!is_edge) continue;
    const std::span<const float> bar = lines.get_lines(0, depth);
    const bool has_text = compute_fraction_near(bar, background, contrast / 2) <= 0.99;
    if (has_text && has_flat_background(bar) && compute_fraction_near(bar, background, tolerance) >= 0.5) return depth;
  }
  return 0;
}

}  // namespace

int measure_band(const AnyImage& image, const ContentBounds& bounds, Side side, BorderSample& sample) {
  const int frame = measure_frame(image, bounds, side, sample);
  if (side != Side::bottom) return frame;
  return std::max({frame, measure_data_bar(image, bounds, sample.get_edge(side), sample),
                   measure_data_bar(image, bounds, sample.get_inset_line(), sample)});
}

}  // namespace limen
