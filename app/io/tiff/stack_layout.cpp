#include "app/io/tiff/stack_layout.hpp"

#include <ranges>

namespace limen {

void StackLayout::add_plain_pages(std::span<const PageEntry> pages, const Calibration& calibration) {
  for (const PageEntry& page : pages) planes.push_back({{page}, calibration});
}

void StackLayout::add_array(std::span<const StackAxis> axes, std::span<const PageEntry> pages,
                            const Calibration& calibration) {
  const size_t first_plane = planes.size();
  for (size_t page = 0; page < pages.size(); ++page) {
    // Indexed by StackAxis::Kind; multiple axes of one kind are flattened into one.
    std::array<size_t, 3> indices{};
    std::array<size_t, 3> sizes{1, 1, 1};
    for (size_t rest = page; const StackAxis& axis : axes | std::views::reverse) {
      indices.at(size_t(axis.kind)) += rest % axis.size * sizes.at(size_t(axis.kind));
      sizes.at(size_t(axis.kind)) *= axis.size;
      rest /= axis.size;
    }
    const auto [channel, slice, frame] = indices;
    const auto [channel_count, slice_count, array_frame_count] = sizes;
    if (page == 0) {
      planes.resize(first_plane + slice_count * array_frame_count,
                    {std::vector<PageEntry>(channel_count), calibration});
      frame_count = int(array_frame_count);
    }
    planes[first_plane + frame * slice_count + slice].pages[channel] = pages[page];
  }
}

}  // namespace limen
