// jpeglib.h needs FILE and size_t declared before it.
#include <cstdio>

#include <jpeglib.h>

#include "app/io/units.hpp"
#include "tests/io/support/files.hpp"

namespace limen::test {
namespace {

constexpr Size jpeg_size{70, 45};
constexpr double jpeg_tolerance = 4;

/// A gradient that is smooth enough for lossy compression and differs under every flip and rotation.
double get_jpeg_ramp_value(int x, int y, int sample) { return 20 + 2 * x + y + 10 * sample; }

std::string make_jpeg(J_COLOR_SPACE space, const std::function<void(jpeg_compress_struct&)>& configure = {},
                      const std::string& exif = {}) {
  jpeg_compress_struct jpeg{};
  jpeg_error_mgr errors{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  unsigned char* bytes = nullptr;
  unsigned long length = 0;
  jpeg_mem_dest(&jpeg, &bytes, &length);
  jpeg.image_width = jpeg_size.width;
  jpeg.image_height = jpeg_size.height;
  jpeg.in_color_space = space;
  jpeg.input_components = space == JCS_GRAYSCALE ? 1 : space == JCS_RGB ? 3 : 4;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, 98, TRUE);
  if (configure) configure(jpeg);
  jpeg_start_compress(&jpeg, TRUE);
  if (!exif.empty()) jpeg_write_marker(&jpeg, JPEG_APP0 + 1, reinterpret_cast<const JOCTET*>(exif.data()), exif.size());
  for (int y = 0; y < jpeg_size.height; ++y) {
    std::string row = pack_pattern_row(get_jpeg_ramp_value, y, jpeg_size.width, jpeg.input_components, 8);
    auto* samples = reinterpret_cast<JSAMPLE*>(row.data());
    jpeg_write_scanlines(&jpeg, &samples, 1);
  }
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  std::string file(reinterpret_cast<char*>(bytes), length);
  free(bytes);
  return file;
}

void enable_progressive_mode(jpeg_compress_struct& jpeg) { jpeg_simple_progression(&jpeg); }

auto make_density_setter(int dpi) {
  return [=](jpeg_compress_struct& jpeg) {
    jpeg.density_unit = 1;
    jpeg.X_density = jpeg.Y_density = dpi;
  };
}

std::string encode_exif_directory(int tag, int type, uint32_t value) {
  return encode_little_endian(1, 2) + encode_little_endian(tag, 2) + encode_little_endian(type, 2) +
         encode_little_endian(1, 4) + encode_little_endian(value, 4) + encode_little_endian(0, 4);
}

std::string encode_exif_block(const std::string& directories) {
  return "Exif" + encode_little_endian(0, 2) + "II" + encode_little_endian(42, 2) + encode_little_endian(8, 4) +
         directories;
}

using Jpeg = FileTest;

TEST_F(Jpeg, ReadsGrayColourAndProgressive) {
  EXPECT_TRUE(matches_pattern(open_image_bytes(make_jpeg(JCS_GRAYSCALE)).decode_plane(0), jpeg_size, 1,
                              get_jpeg_ramp_value, jpeg_tolerance));
  EXPECT_TRUE(matches_pattern(open_image_bytes(make_jpeg(JCS_RGB)).decode_plane(0), jpeg_size, 3, get_jpeg_ramp_value,
                              jpeg_tolerance));
  EXPECT_TRUE(matches_pattern(open_image_bytes(make_jpeg(JCS_RGB, enable_progressive_mode)).decode_plane(0), jpeg_size,
                              3, get_jpeg_ramp_value, jpeg_tolerance));
}

TEST_F(Jpeg, ConvertsCmykAndYcckToRgb) {
  for (const J_COLOR_SPACE stored : {JCS_CMYK, JCS_YCCK}) {
    const ImageFile file =
        open_image_bytes(make_jpeg(JCS_CMYK, [&](auto& jpeg) { jpeg_set_colorspace(&jpeg, stored); }));
    EXPECT_EQ(file.get_info().colour_model, "CMYK");
    EXPECT_TRUE(matches_pattern(
        file.decode_plane(0), jpeg_size, 3,
        [](int x, int y, int c) { return get_jpeg_ramp_value(x, y, c) * get_jpeg_ramp_value(x, y, 3) / 255; },
        jpeg_tolerance));
  }
}

TEST_F(Jpeg, AppliesAllEightExifOrientations) {
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const ImageFile file =
        open_image_bytes(make_jpeg(JCS_RGB, {}, encode_exif_block(encode_exif_directory(0x0112, 3, orientation))));
    const Size oriented_size = orientation >= 5 ? Size{jpeg_size.height, jpeg_size.width} : jpeg_size;
    EXPECT_EQ(file.get_info().size, oriented_size);
    EXPECT_TRUE(matches_pattern(file.decode_plane(0), oriented_size, 3,
                                make_oriented_pattern(get_jpeg_ramp_value, jpeg_size, orientation), jpeg_tolerance))
        << orientation;
  }
}

TEST_F(Jpeg, DerivesPrintSizeFromScannerDpiOnly) {
  const ImageInfo scan = open_image_bytes(make_jpeg(JCS_RGB, make_density_setter(254))).get_info();
  EXPECT_FALSE(scan.calibration);
  EXPECT_DOUBLE_EQ(get_print_pixel_size(scan.get_plane_scale(0))->width, 0.1);
  const std::string focal_length = encode_exif_directory(0x8769, 4, 26) + encode_exif_directory(0x920A, 5, 44) +
                                   encode_little_endian(50, 4) + encode_little_endian(1, 4);
  const ImageInfo photo =
      open_image_bytes(make_jpeg(JCS_RGB, make_density_setter(300), encode_exif_block(focal_length))).get_info();
  EXPECT_FALSE(get_print_pixel_size(photo.get_plane_scale(0)));
  EXPECT_EQ(photo.dpi, (Dpi{300, 300}));
}

TEST_F(Jpeg, IgnoresTrailingData) {
  EXPECT_TRUE(matches_pattern(open_image_bytes(make_jpeg(JCS_RGB) + "a phone's video").decode_plane(0), jpeg_size, 3,
                              get_jpeg_ramp_value, jpeg_tolerance));
}

TEST_F(Jpeg, RejectsTruncatedScanFollowedByEndMarker) {
  const std::string original = make_jpeg(JCS_RGB);
  EXPECT_THAT(get_read_error(write_test_file("a.jpg", original.substr(0, original.size() - 200) + "\xFF\xD9")),
              HasSubstr("premature end"));
}

TEST_F(Jpeg, RejectsUnusedScanDataButAcceptsPadding) {
  const std::string original = make_jpeg(JCS_RGB);
  const std::string scan = original.substr(0, original.size() - 2);
  EXPECT_THAT(get_read_error(write_test_file("a.jpg", scan + original.substr(original.size() - 200))),
              HasSubstr("extraneous bytes"));
  EXPECT_EQ(get_read_error(write_test_file("a.jpg", scan + std::string(200, '\0') + "\xFF\xD9")), "accepted");
  const size_t tables = original.find("\xFF\xDB");
  EXPECT_EQ(get_read_error(write_test_file("a.jpg", original.substr(0, tables) + "junk" + original.substr(tables))),
            "accepted");
}

TEST_F(Jpeg, RejectsTruncationAndHandlesCorruption) {
  expect_rejects_truncation(make_jpeg(JCS_RGB));
  expect_rejects_truncation(make_jpeg(JCS_RGB, enable_progressive_mode));
  expect_handles_corruption(make_jpeg(JCS_RGB, {}, encode_exif_block(encode_exif_directory(0x0112, 3, 6))));
}

}  // namespace
}  // namespace limen::test
