#include <sys/stat.h>

#include "app/io/directory_scan.hpp"
#include "app/io/units.hpp"
#include "tests/io/support/files.hpp"

namespace limen::test {
namespace {

using namespace std::string_literals;
using ::testing::ElementsAre;

constexpr std::string_view tiny_image = "P5 1 1 255\nx";

using Files = FileTest;

TEST_F(Files, RejectsNonImagesWithPathAndCause) {
  EXPECT_EQ(get_read_error(write_test_file("empty.png", "")),
            get_test_path("empty.png").native() + ": the file is empty");
  EXPECT_THAT(get_read_error(get_test_path("missing.png")), HasSubstr("missing.png: cannot be read: No such file"));
  EXPECT_THAT(get_read_error(get_test_path("")), HasSubstr("is a folder"));
  EXPECT_THAT(get_read_error(write_test_file("notes.png", "BMI of each patient, by week")),
              HasSubstr("not an image that Limen reads"));
  EXPECT_THAT(get_read_error(write_test_file("photo.jpg", "\0\0\0\x18"s + "ftypheic")),
              HasSubstr("HEIC files are not supported"));
  EXPECT_THAT(get_read_error(write_test_file("cells", "ZISRAWFILE")), HasSubstr("Zeiss CZI"));
  ASSERT_EQ(mkfifo(get_test_path("pipe.png").c_str(), 0600), 0);
  EXPECT_THAT(get_read_error(get_test_path("pipe.png")), HasSubstr("not a regular file"));
}

TEST_F(Files, RejectsFileModifiedAfterOpening) {
  const ImageFile file = open_image_bytes(tiny_image);
  open_image_bytes("P5 2 2 255\nabcd");
  EXPECT_THAT([&] { file.decode_plane(0); }, ::testing::ThrowsMessage<FileError>(HasSubstr("has changed")));
}

TEST_F(Files, OpensAndEscapesArbitraryFileNames) {
  for (const char* name : {"a b", "100%s", "a##b", "{}", "細胞.pgm", "caf\xE9", "two\nlines"}) {
    EXPECT_TRUE(matches_pattern(ImageFile(write_test_file(name, tiny_image)).decode_plane(0), {1, 1}, 1,
                                make_constant_pattern('x')));
  }
  EXPECT_EQ(escape_non_printable("細胞 {%s}"), "細胞 {%s}");
  EXPECT_EQ(escape_non_printable("caf\xE9\n\xED\xA0\x80"), R"(caf\xE9\x0A\xED\xA0\x80)");
}

TEST_F(Files, ListsDirectoryImagesInNaturalOrder) {
  for (const char* name : {"IMG10.pgm", "img2.pgm", "img2 copy.pgm", "img1", ".hidden.pgm"})
    write_test_file(name, tiny_image);
  write_test_file("notes.txt", "no image");
  write_test_file("img3.png", "");
  create_directory(get_test_path("more.png"));
  EXPECT_THAT(list_images(get_test_path("")),
              ElementsAre(get_test_path("img1"), get_test_path("img2.pgm"), get_test_path("img2 copy.pgm"),
                          get_test_path("img3.png"), get_test_path("IMG10.pgm")));
  EXPECT_THROW(list_images(get_test_path("missing")), FileError);
}

TEST(NaturalOrder, ComparesNumbersOfAnyLengthAndNeverTies) {
  EXPECT_TRUE(is_less_in_natural_order("a99999999999999999999", "a100000000000000000000"));
  EXPECT_TRUE(is_less_in_natural_order("a009", "a10"));
  EXPECT_NE(is_less_in_natural_order("a01", "a1"), is_less_in_natural_order("a1", "a01"));
}

TEST(PixelSizes, ParsesCommonNotations) {
  EXPECT_EQ(parse_pixel_size("0.65um"), (PixelSize{0.65, 0.65, "µm"}));
  EXPECT_EQ(parse_pixel_size(" 0.5 x 0.8 Microns"), (PixelSize{0.5, 0.8, "µm"}));
  EXPECT_EQ(parse_pixel_size("1px"), PixelSize{});
  EXPECT_EQ(format_pixel_size(parse_pixel_size("254 DPI")), "0.1 mm");
  for (const char* invalid_text : {"", "0.65", "-1mm", "0mm", "nanmm", "1 furlong", "2px"}) {
    EXPECT_THROW(parse_pixel_size(invalid_text), Error) << invalid_text;
  }
}

}  // namespace
}  // namespace limen::test
