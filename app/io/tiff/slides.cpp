#include "app/io/tiff/slides.hpp"

#include <algorithm>
#include <format>

#include "app/base/text.hpp"
#include "app/io/units.hpp"

namespace limen {
namespace {

bool is_slide(const TiffHandle& tiff, std::string_view description) {
  constexpr uint32_t hamamatsu_format_tag = 65420;
  const std::string software = tiff.get_text_tag(TIFFTAG_SOFTWARE);
  return description.starts_with("Aperio ") || software.starts_with("Philips DP") ||
         software.starts_with("PerkinElmer-QPI") ||
         TIFFFindField(tiff.get_handle(), hamamatsu_format_tag, TIFF_ANY) != nullptr;
}

/// Aperio states micrometres per pixel as "|MPP = 0.499|".
Calibration read_aperio_calibration(std::string_view description) {
  constexpr std::string_view key = "|MPP =";
  const size_t start = description.find(key);
  if (start == std::string_view::npos) return {};
  const double size = parse_leading_number(description.substr(start + key.size())).value_or(0);
  return is_valid_length(size) ? Calibration{{size, size, "µm"}, "Aperio"} : Calibration{};
}

/// Whether `page` has the aspect ratio of `full` at about half its size or less.
bool is_downsampled_page(const PageEntry::Shape& page, const PageEntry::Shape& full) {
  const double factor = double(full.width) / page.width;
  return factor > 1.9 && std::abs(full.height / factor - page.height) <= 1 + double(full.height) / full.width;
}

}  // namespace

StackLayout make_plain_layout(const TiffHandle& first, std::vector<PageEntry> pages) {
  const std::string description = first.get_text_tag(TIFFTAG_IMAGEDESCRIPTION);
  const PageEntry::Shape full = pages[0].shape;
  StackLayout layout;
  if (is_slide(first, description)) {
    std::erase_if(pages, [&](const PageEntry& page) {
      return page.shape.width != full.width || page.shape.height != full.height;
    });
    layout.add_plain_pages(pages, read_aperio_calibration(description));
    return layout;
  }
  const auto is_pyramid_level = [&](const PageEntry& page) { return is_downsampled_page(page.shape, full); };
  if (pages.size() > 1 && pages[0].is_tiled && std::ranges::all_of(std::span(pages).subspan(1), is_pyramid_level)) {
    layout.warnings.push_back(
        std::format("the pages after the first, {} in all, are pyramid levels and are not read", pages.size() - 1));
    pages.resize(1);
  }
  layout.add_plain_pages(pages);
  return layout;
}

}  // namespace limen
