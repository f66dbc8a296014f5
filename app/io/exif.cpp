#include "app/io/exif.hpp"

#include <libexif/exif-data.h>

#include <memory>

namespace limen {

Exif parse_exif(std::string_view block) {
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(exif_data_new(), exif_data_unref);
  // Otherwise libexif inserts default values for missing mandatory tags.
  exif_data_unset_option(data.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
  exif_data_load_data(data.get(), reinterpret_cast<const unsigned char*>(block.data()), block.size());

  const ExifByteOrder order = exif_data_get_byte_order(data.get());
  const auto read_number = [&](ExifIfd directory, ExifTag tag, double fallback) -> double {
    const ExifEntry* entry = exif_content_get_entry(data->ifd[directory], tag);
    if (!entry || entry->size < exif_format_get_size(entry->format)) return fallback;
    if (entry->format == EXIF_FORMAT_SHORT) return exif_get_short(entry->data, order);
    if (entry->format == EXIF_FORMAT_LONG) return exif_get_long(entry->data, order);
    if (entry->format != EXIF_FORMAT_RATIONAL) return fallback;
    const ExifRational ratio = exif_get_rational(entry->data, order);
    return ratio.denominator == 0 ? fallback : double(ratio.numerator) / ratio.denominator;
  };
  const double orientation = read_number(EXIF_IFD_0, EXIF_TAG_ORIENTATION, 1);
  return {orientation >= 1 && orientation <= 8 ? int(orientation) : 1,
          convert_resolution_tags_to_dpi(read_number(EXIF_IFD_0, EXIF_TAG_X_RESOLUTION, 0),
                                         read_number(EXIF_IFD_0, EXIF_TAG_Y_RESOLUTION, 0),
                                         int(std::min(read_number(EXIF_IFD_0, EXIF_TAG_RESOLUTION_UNIT, 2), 4.0))),
          read_number(EXIF_IFD_EXIF, EXIF_TAG_FOCAL_LENGTH, 0) > 0};
}

std::optional<Dpi> convert_resolution_tags_to_dpi(double x, double y, int unit) {
  if (unit == 2) return Dpi{x, y};
  if (unit == 3) return Dpi{x * 2.54, y * 2.54};
  return {};
}

}  // namespace limen
