#include <set>

#include "gpu/filters/manual/correction.hpp"
#include "gpu/filters/manual/corrections.hpp"
#include "tests/compute/reference/labels.hpp"
#include "tests/compute/reference/objects.hpp"
#include "tests/compute/reference/reference.hpp"

namespace limen::test {
namespace {

bool is_under_stroke(const Correction& correction, int x, int y) {
  for (size_t i = 0; i < correction.points.size(); ++i) {
    const Point a = correction.points[i > 0 ? i - 1 : 0];
    const Point b = correction.points[i];
    const double projection = (x + 0.5 - a.x) * (b.x - a.x) + (y + 0.5 - a.y) * (b.y - a.y);
    const double fraction = i == 0 ? 0 : std::clamp(projection / std::pow(std::hypot(b.x - a.x, b.y - a.y), 2), 0., 1.);
    const double distance =
        std::hypot(x + 0.5 - std::lerp(a.x, b.x, fraction), y + 0.5 - std::lerp(a.y, b.y, fraction));
    if (distance < (correction.uses_brush() ? correction.radius : 0.5) ||
        (std::floor(b.x) == x && std::floor(b.y) == y))
      return true;
  }
  return false;
}

}  // namespace

// Cuts are checked by their properties, in corrections_test.cpp.
ReferenceOutput compute_reference(const Corrections& filter, const ReferenceInput& input) {
  LabelGrid labels = label_by_flood_fill(input.mask);
  auto next_label = uint32_t(labels.size.get_area());
  for (const Correction& correction : parse_corrections(filter.edits)) {
    if (correction.plane > 0) continue;
    std::set<uint32_t> touched;
    for_each_pixel(labels.size, [&](int x, int y) {
      if (labels(x, y) != 0 && is_under_stroke(correction, x, y)) touched.insert(labels(x, y));
    });
    const auto first_x = int(std::floor(correction.points[0].x));
    const auto first_y = int(std::floor(correction.points[0].y));
    const bool starts_in_object = labels.size.contains_point(first_x, first_y) && labels(first_x, first_y) != 0;
    const uint32_t painted = starts_in_object ? labels(first_x, first_y) : ++next_label;
    labels = generate_grid<uint32_t>(labels.size, [&](int x, int y) -> uint32_t {
      const uint32_t label = labels(x, y);
      switch (correction.kind) {
        case CorrectionKind::remove: return touched.contains(label) ? 0 : label;
        case CorrectionKind::merge: return touched.contains(label) ? *touched.begin() : label;
        case CorrectionKind::erase: return is_under_stroke(correction, x, y) ? 0 : label;
        default: return label == 0 && is_under_stroke(correction, x, y) ? painted : label;
      }
    });
  }
  return {.labels = number_values(
              labels.size, [&](int x, int y) { return std::isnan(input.gray(x, y)) ? 0 : double(labels(x, y)); })};
}

// Table steps change no object; table_steps_test.cpp checks their columns.
ReferenceOutput compute_reference(const DeriveColumn& /*filter*/, const ReferenceInput& input) {
  return {.mask = input.mask};
}

ReferenceOutput compute_reference(const Classify& /*filter*/, const ReferenceInput& input) {
  return {.mask = input.mask};
}

}  // namespace limen::test
