#include "app/io/tiff/row_pages.hpp"

#include <tbb/parallel_for.h>

#include "gpu/dispatch/cpu_backend.hpp"

namespace limen {

MultiChannelImage read_row_pages(const InputFile& file, std::span<const PageEntry> pages) {
  const MultiChannelImage first = read_page(file, pages[0].address, pages[0].options);
  const Size size{first.get_size().height, int(pages.size())};
  MultiChannelImage plane_image{{}, false, {}, {}, first.value_offset};
  const auto read_typed_rows = [&]<class T>(const Image<T>&) {
    std::vector<ImageView<T>> channels(first.get_size().width);
    for (ImageView<T>& channel : channels) {
      Image<T> image(get_cpu_backend(), size);
      channel = image.get_view();
      plane_image.channels.emplace_back(image);
    }
    tbb::parallel_for(0, size.height, [&](int y) {
      const MultiChannelImage row = read_page(file, pages[y].address, pages[y].options);
      const auto* const image = std::get_if<Image<T>>(&row.channels[0]);
      if (!image || row.get_size() != first.get_size())
        throw_corrupt_file("the pages of a series differ in size or depth");
      if (row.valid) throw_unsupported_feature("no-data in a TIFF with a page for each row");
      const double shift = row.value_offset - first.value_offset;
      for (int x = 0; x < size.width; ++x) {
        for (int c = 0; c < std::ssize(channels); ++c) channels[c](x, y) = T(image->get_view()(c, x) + shift);
      }
    });
  };
  std::visit(read_typed_rows, first.channels[0]);
  return plane_image;
}

}  // namespace limen
