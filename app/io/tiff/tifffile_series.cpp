#include "app/io/tiff/tifffile_series.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <format>
#include <ranges>

#include "app/base/text.hpp"

namespace limen {
namespace {

constexpr char unnamed_axis = 'q';

struct NamedAxis {
  /// In lower case.
  char name;
  int size;
};

struct Series {
  /// From the slowest-varying to the fastest, excluding axes of size 1.
  std::vector<NamedAxis> axes;
  bool is_truncated = false;
  /// The name of the axis that a page's samples represent.
  char sample_axis = 's';
  /// tifffile stores the last two axes in a page, which for YXC without RGB are X and C.
  bool has_row_pages = false;

  bool has_axis(char name) const { return std::ranges::contains(axes, name, &NamedAxis::name); }
};

std::optional<Series> parse_series(const std::string& description) {
  const auto json = nlohmann::json::parse(description, nullptr, false);
  if (!json.is_object() || !json.contains("shape") || !json["shape"].is_array()) return {};
  const nlohmann::json& shape = json["shape"];
  std::string names =
      json.contains("axes") && json["axes"].is_string() ? convert_to_lower_case(json["axes"].get<std::string>()) : "";
  if (names.size() != shape.size()) names.assign(shape.size(), unnamed_axis);
  Series series{{}, json.contains("truncated") && json["truncated"] == true};
  for (size_t i = 0; i < shape.size(); ++i) {
    if (!shape[i].is_number_unsigned() || shape[i] < 1 || shape[i] > INT32_MAX) return {};
    if (shape[i] > 1) series.axes.push_back({names[i], shape[i].get<int>()});
  }
  return series;
}

/// Removes the axes stored within a page from `series`. Returns false if the last axes do not match the shape of
/// `page`.
bool remove_page_axes(Series& series, const PageEntry& page) {
  const std::string names(std::from_range, series.axes | std::views::transform(&NamedAxis::name));
  series.has_row_pages = page.shape.samples_per_pixel == 1 && (names.ends_with("yxc") || names.ends_with("yxs"));
  const auto remove_axis = [&](uint32_t size, bool is_samples) {
    if (size == 1) return true;
    if (series.axes.empty() || uint32_t(series.axes.back().size) != size) return false;
    const char name = series.axes.back().name;
    if (is_samples) series.sample_axis = name;
    if (!is_samples && name == 'c' && !series.has_row_pages)
      throw_unsupported_feature("a TIFF whose channel axis runs along its rows or columns");
    series.axes.pop_back();
    return true;
  };
  return remove_axis(page.is_planar ? 1 : page.shape.samples_per_pixel, true) && remove_axis(page.shape.width, false) &&
         remove_axis(page.shape.height, false) && remove_axis(page.is_planar ? page.shape.samples_per_pixel : 1, true);
}

/// By default, tifffile tags any axis of size 3 or 4 adjacent to the image axes as RGB or RGBA.
void interpret_sample_axis(Series& series, std::vector<PageEntry>& pages) {
  const PageEntry first = pages.front();
  const int samples = first.shape.samples_per_pixel;
  const bool is_stored_as_is =
      first.shape.photometric == PHOTOMETRIC_RGB || first.shape.photometric == PHOTOMETRIC_MINISBLACK;
  if (series.sample_axis == 's' || !is_stored_as_is) return;
  if (series.sample_axis == unnamed_axis && !(first.is_planar && samples == 4)) return;
  if (series.sample_axis == 'c' && !first.is_planar && samples == 3) return;
  for (PageEntry& page : pages) page.options.has_independent_samples = true;
  if (series.sample_axis == 'c' || series.sample_axis == unnamed_axis) return;

  series.axes.push_back({series.sample_axis, samples});
  for (const PageEntry& page : std::exchange(pages, {})) {
    for (int sample = 0; sample < samples; ++sample) pages.emplace_back(page).sample = sample;
  }
}

void add_series(StackLayout& layout, const Series& series, std::span<const PageEntry> pages) {
  const bool has_named_axis = series.has_axis('z') || series.has_axis('t');
  std::vector<StackAxis> axes;
  for (const auto [name, size] : series.axes) {
    using enum StackAxis::Kind;
    axes.push_back({name == 'c' || name == 's' ? channel : name == 'z' || !has_named_axis ? slice : frame, size});
  }
  if (series.has_row_pages) axes.back().kind = StackAxis::Kind::channel;
  const size_t first_plane = layout.planes.size();
  layout.add_array(axes, pages);
  for (StackLayout::Plane& plane : std::span(layout.planes).subspan(first_plane))
    plane.has_row_pages = series.has_row_pages;
  // I and Q are tifffile's names for an axis of unknown meaning.
  const auto is_known = [](const NamedAxis& axis) { return !std::string_view("csiqy").contains(axis.name); };
  if (std::ranges::any_of(series.axes, is_known)) layout.is_z_stack = series.has_axis('z');
}

}  // namespace

std::optional<StackLayout> read_tifffile_series(const InputFile& file, std::span<const PageEntry> pages) {
  if (!parse_series(pages.front().json_description)) return {};
  StackLayout layout;
  size_t series_count = 0;
  for (; !pages.empty(); ++series_count) {
    std::optional<Series> series = parse_series(pages.front().json_description);
    if (!series || !remove_page_axes(*series, pages.front())) {
      // Another program added this page, or resized it and kept the description.
      layout.add_plain_pages(pages.first(1));
      pages = pages.subspan(1);
      continue;
    }
    double page_count = 1;
    for (const NamedAxis& axis : series->axes) page_count = std::min(page_count * axis.size, double(INT32_MAX));
    const std::span stored_pages = pages.first(std::min(series->is_truncated ? 1 : size_t(page_count), pages.size()));
    pages = pages.subspan(stored_pages.size());
    std::vector<PageEntry> series_pages(stored_pages.begin(), stored_pages.end());
    if (series->is_truncated && page_count > 1)
      series_pages = list_contiguous_pages(file, stored_pages[0], uint64_t(page_count));
    if (double(series_pages.size()) == page_count) {
      interpret_sample_axis(*series, series_pages);
      add_series(layout, *series, series_pages);
      continue;
    }
    const std::string mismatch =
        std::format("its description has {} pages, and it holds {}", int(page_count), stored_pages.size());
    if (series->has_axis('c') && stored_pages.size() > 1) throw_corrupt_file(mismatch);
    layout.warnings.push_back(mismatch + "; each page is read as a plane");
    layout.add_plain_pages(stored_pages);
  }
  if (series_count > 1) {
    layout.frame_count = 1;
    if (layout.planes.size() > series_count) layout.is_z_stack = false;
  }
  return layout;
}

}  // namespace limen
