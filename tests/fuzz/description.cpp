// Fuzzes the ImageJ, OME and tifffile description parsers. The first input byte selects the page count.
#include <sys/mman.h>

#include <format>

#include "app/io/tiff/imagej.hpp"
#include "app/io/tiff/ome.hpp"
#include "app/io/tiff/tifffile_series.hpp"
#include "tests/fuzz/target.hpp"

void limen::fuzz::process_input(std::string_view bytes) {
  if (bytes.empty()) return;
  static const InputFile empty_file(std::format("/proc/self/fd/{}", memfd_create("description", 0)));
  const std::string text(bytes.substr(1));
  std::vector<PageEntry> pages(1 + uint8_t(bytes[0]) % 32);
  for (size_t i = 0; i < pages.size(); ++i) pages[i] = {{i + 1}, {4, 4}};
  pages[0].json_description = text;

  const std::optional<ImageJDescription> imagej = ImageJDescription::parse_description(text);
  std::optional<StackLayout> layout =
      imagej ? imagej->make_layout(pages, imagej->get_scale({2, 3}, RESUNIT_NONE).calibration)
             : parse_ome(text, empty_file, pages);
  if (!layout) layout = read_tifffile_series(empty_file, pages);
  if (!layout) return;
  require_invariant(!layout->planes.empty() && layout->frame_count > 0 &&
                    layout->planes.size() % layout->frame_count == 0);
  for (const StackLayout::Plane& plane : layout->planes) {
    require_invariant(!plane.pages.empty());
    for (const PageEntry& page : plane.pages) require_invariant(page.address.directory_offset > 0);
  }
}
