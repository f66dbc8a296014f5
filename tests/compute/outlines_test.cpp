// Tracing objects to polygons, and filling polygons.

#include <numbers>
#include <random>
#include <set>

#include "gpu/analysis/outline_tracer.hpp"
#include "gpu/core/error.hpp"
#include "gpu/recipe/step_text.hpp"
#include "tests/compute/support.hpp"

namespace limen::test {
namespace {

class Outlines : public BackendTest {
 protected:
  /// Each digit is a label.
  static Mask make_labelled_mask(const std::vector<std::string>& rows) {
    Plane plane({int(rows[0].size()), int(rows.size())});
    for (int y = 0; y < plane.size.height; ++y) {
      for (int x = 0; x < plane.size.width; ++x) plane(x, y) = rows[y][x] - '0';
    }
    return evaluate_step_texts(get_backend(), convert_to_multi_channel_image({plane}, Depth::u8), {"import-labels"})
        .mask;
  }

  static int compute_signed_area(const ObjectOutline::Ring& ring) {
    int area = 0;
    for (size_t i = 0; i < ring.corners.size(); ++i)
      area += ring.corners[i].x * (ring.corners[(i + 1) % ring.corners.size()].y - ring.corners[i].y);
    return area;
  }

  static std::vector<int> compute_ring_areas(const std::vector<std::string>& rows) {
    OutlineTracer tracer(make_labelled_mask(rows).get_label_map());
    std::vector<int> areas;
    for (const ObjectOutline::Ring& ring : tracer.trace_object(0).rings) areas.push_back(compute_signed_area(ring));
    return areas;
  }
};

TEST_P(Outlines, HolesFollowTheirPartAndCornersJoinNoParts) {
  EXPECT_EQ(compute_ring_areas({"10", "01"}), (std::vector{1, 1}));
  EXPECT_EQ(compute_ring_areas({"010", "101", "010"}), (std::vector{1, 1, 1, 1}));
  // The hole touches the exterior at one corner.
  EXPECT_EQ(compute_ring_areas({"111", "101", "110"}), (std::vector{8, -1}));
  EXPECT_EQ(compute_ring_areas({"1111", "1011", "1101", "1111"}), (std::vector{16, -1, -1}));
  EXPECT_EQ(compute_ring_areas({"11101", "12100", "11100"}), (std::vector{9, -1, 1}));
  EXPECT_EQ(compute_ring_areas({"11111", "10001", "10101", "10001", "11111"}), (std::vector{25, -9, 1}));
}

TEST_P(Outlines, RandomLabelsGiveSimpleRingsThatFillToTheirObjects) {
  std::mt19937 random(5);
  for (const std::string_view digits : {"01", "0111", "0123", "011112", "00001"}) {
    std::vector<std::string> rows(41, std::string(131, '0'));
    for (std::string& row : rows) std::ranges::generate(row, [&] { return digits[random() % digits.size()]; });
    const Mask mask = make_labelled_mask(rows);
    const LabelGrid labels = convert_to_label_grid(mask.make_label_image());
    OutlineTracer tracer(mask.get_label_map());
    for (uint32_t index = 0; index < mask.get_label_map().count; ++index) {
      std::vector<Vertices::Ring> rings;
      for (const ObjectOutline::Ring& ring : tracer.trace_object(index).rings) {
        ASSERT_EQ(ring.is_hole, compute_signed_area(ring) < 0);
        std::set<std::pair<int, int>> visited_corners;
        rings.emplace_back();
        for (const auto [x, y] : ring.corners) {
          ASSERT_TRUE(visited_corners.emplace(x, y).second) << digits;
          rings.back().push_back({float(x), float(y)});
        }
      }
      const BitGrid filled = convert_to_bit_grid(rasterise_polygon(get_backend(), labels.size, Vertices(rings)));
      for (int y = 0; y < labels.size.height; ++y) {
        for (int x = 0; x < labels.size.width; ++x) ASSERT_EQ(filled(x, y) != 0, labels(x, y) == index + 1) << digits;
      }
    }
  }
}

TEST_P(Outlines, PolygonWithThousandsOfVerticesAndAHoleIsClippedToTheImage) {
  constexpr int vertex_count = 5000;
  constexpr Size size{150, 90};
  std::vector<Vertices::Ring> rings;
  for (const double radius : {80.0, 20.0}) {
    rings.emplace_back();
    for (int index = 0; index < vertex_count; ++index) {
      const double angle = 2 * std::numbers::pi * index / vertex_count;
      rings.back().push_back({float(75 + radius * std::cos(angle)), float(40 + radius * std::sin(angle))});
    }
  }
  Step polygon = make_step("polygon");
  set_vertices(polygon, Vertices(rings));
  EXPECT_TRUE(parse_step(format_step(polygon)) == polygon);
  const StepResult result =
      run_steps(get_backend(), convert_to_multi_channel_image({Plane(size)}, Depth::u8), {polygon});
  const BitGrid region = convert_to_bit_grid(result.region.included);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const double distance = std::hypot(x + 0.5 - 75, y + 0.5 - 40);
      ASSERT_EQ(region(x, y) != 0, distance > 20 && distance < 80) << x << ", " << y;
    }
  }
}

TEST(PolygonText, RingsAreKeptAndEachNeedsThreeCorners) {
  const std::string text = "polygon points=0,0;9,0;9,9/1,1;2,1;2,2 mode=include";
  EXPECT_EQ(format_step(parse_step(text)), text);
  EXPECT_FALSE(parse_step(text) == parse_step("polygon points=0,0;9,0;9,9;1,1;2,1;2,2"));
  EXPECT_THROW(check_step_parameters(parse_step("polygon points=0,0;9,0;9,9/1,1;2,1")), RecipeError);
}

LIMEN_ON_BOTH_BACKENDS(Outlines);

}  // namespace
}  // namespace limen::test
