#include <format>
#include <fstream>
#include <thread>

#include "app/io/units.hpp"
#include "gpu/eval/plane_cache.hpp"
#include "tests/io/support/make_tiff.hpp"

namespace limen::test {
namespace {

using ::testing::ElementsAre;

std::string make_ome_xml(std::string_view images) {
  return std::format(R"(<?xml version="1.0"?><OME UUID="urn:uuid:here">{}</OME>)", images);
}

std::string make_ome_image_element(std::string_view attributes, std::string_view content = "<TiffData/>") {
  return std::format("<Image><Pixels {}>{}</Pixels></Image>", attributes, content);
}

class Stacks : public FileTest {
 protected:
  ImageFile make_stack_file(int page_count, const std::string& description = {},
                            const std::function<void(TIFF*)>& tags = {}) const {
    std::vector<PageSpec> specs = make_numbered_pages(page_count, description);
    for (PageSpec& spec : specs) spec.tags = tags;
    return ImageFile(make_tiff(get_test_path("stack.tif"), specs));
  }
};

TEST_F(Stacks, PlainPagesArePlanesEvenIfTheyDiffer) {
  const ImageFile file(make_tiff(get_test_path("a.tif"),
                                 {{.tags = make_resolution_tags(300, 300, RESUNIT_INCH)},
                                  {.size = {5, 6}, .bits = 16, .tags = make_resolution_tags(254, 254, RESUNIT_INCH)}}));
  EXPECT_FALSE(file.get_info().is_uniform);
  EXPECT_TRUE(matches_pattern(file.decode_plane(1), {5, 6}, 1, make_noise_pattern(256)));
  EXPECT_DOUBLE_EQ(get_print_pixel_size(file.get_info().get_plane_scale(1))->width, 0.1);
  EXPECT_THAT([&] { file.decode_plane(2); },
              ::testing::ThrowsMessage<FileError>(HasSubstr("no plane 3; the file has 2")));
}

TEST_F(Stacks, ImageJHyperstacksHaveAxesAndScale) {
  const ImageFile file =
      make_stack_file(12,
                      "ImageJ=1.54f\nimages=12\nchannels=2\nslices=3\nframes=2\nunit=\\u00B5m\nspacing=1.5\n"
                      "finterval=2\ntunit=min\n",
                      make_resolution_tags(4, 2, RESUNIT_NONE));
  EXPECT_EQ(file.get_info().slice_count, 3);
  EXPECT_EQ(file.get_info().frame_count, 2);
  EXPECT_EQ(file.get_info().get_channel_count(), 2);
  EXPECT_THAT(get_first_pixels(file.decode_plane(4)), ElementsAre(8, 9));
  EXPECT_EQ(file.get_info().calibration, (Calibration{{0.25, 0.5, "µm", 1.5}, "ImageJ", 120}));
}

TEST_F(Stacks, IgnoresDescriptionThatMismatchesPageCount) {
  const std::string description = "ImageJ=1.54f\nimages=6\nchannels=2\nslices=3\n";
  EXPECT_EQ(make_stack_file(5, description).get_info().get_plane_count(), 5);
  EXPECT_THAT(make_stack_file(5, description).get_info().warnings, ElementsAre(HasSubstr("the page count is 5")));
  EXPECT_EQ(make_stack_file(1, description).get_info().get_plane_count(), 1);
}

TEST_F(Stacks, OpensSingleIfdImageJStackOverFourGigabytes) {
  constexpr int plane_count = 9000;
  constexpr Size size{512, 512};
  const std::map<int, uint32_t> tags{{TIFFTAG_IMAGEWIDTH, size.width},
                                     {TIFFTAG_IMAGELENGTH, size.height},
                                     {TIFFTAG_BITSPERSAMPLE, 16},
                                     {TIFFTAG_STRIPBYTECOUNTS, size.get_area() * 2}};
  const std::string header = make_minimal_tiff(tags, std::format("ImageJ=1.54f\nimages={}\n", plane_count), "");
  // The file is sparse: only the last plane uses disk space.
  resize_file(write_test_file("huge.tif", header), header.size() + (plane_count - 1) * size.get_area() * 2);
  EXPECT_THAT(get_read_error(get_test_path("huge.tif")), HasSubstr("cut off"));
  std::ofstream last(get_test_path("huge.tif"), std::ios::app | std::ios::binary);
  for (int y = 0; y < size.height; ++y) last << pack_pattern_row(make_noise_pattern(65536), y, size.width, 1, 16);
  last.close();

  const ImageFile file(get_test_path("huge.tif"));
  ASSERT_EQ(file.get_info().get_plane_count(), plane_count);
  EXPECT_TRUE(matches_pattern(file.decode_plane(plane_count - 1), size, 1, make_noise_pattern(65536)));
}

TEST_F(Stacks, ReadsMetaMorphPlaneCountFromUic2Tag) {
  constexpr int uic2 = 33629;
  std::string file = make_minimal_tiff(
      {{TIFFTAG_IMAGEWIDTH, 4}, {TIFFTAG_IMAGELENGTH, 1}, {TIFFTAG_STRIPBYTECOUNTS, 4}, {uic2, 0}}, "", "aaaabbbbcccc");
  file.replace(file.find(encode_big_endian(uic2, 2)) + 2, 10,
               encode_big_endian(TIFF_RATIONAL, 2) + encode_big_endian(3, 4) + encode_big_endian(8, 4));
  ASSERT_EQ(open_image_bytes(file).get_info().get_plane_count(), 3);
  EXPECT_THAT(get_first_pixels(open_image_bytes(file).decode_plane(2)), ElementsAre('c'));
}

TEST_F(Stacks, OmeFollowsItsDimensionOrderAndUnits) {
  const ImageFile file = make_stack_file(
      12,
      make_ome_xml(make_ome_image_element(R"(DimensionOrder="XYTZC" SizeC="2" SizeZ="3" SizeT="2" PhysicalSizeX="500"
      PhysicalSizeXUnit="nm" PhysicalSizeY="0.25" TimeIncrement="500" TimeIncrementUnit="ms")",
                                          R"(<Channel Name="DAPI"/><Channel/><TiffData/>)")));
  EXPECT_EQ(file.get_info().format, "OME-TIFF");
  EXPECT_THAT(file.get_info().channel_names, ElementsAre("DAPI", "channel 2"));
  EXPECT_THAT(get_first_pixels(file.decode_plane(1)), ElementsAre(2, 8));
  EXPECT_THAT(get_first_pixels(file.decode_plane(3)), ElementsAre(1, 7));
  EXPECT_EQ(format_pixel_size(file.get_info().calibration.pixel_size), "500 x 250 nm");
  EXPECT_EQ(file.get_info().calibration.frame_interval, 0.5);
}

TEST_F(Stacks, OmeMapsIndividualPagesAndConcatenatesImages) {
  const ImageFile file = make_stack_file(
      4,
      make_ome_xml(make_ome_image_element(R"(SizeC="2" PhysicalSizeX="1")",
                                          R"(<TiffData IFD="1"/><TiffData IFD="0" FirstC="1"/>)") +
                   make_ome_image_element(R"(SizeC="2" PhysicalSizeX="2")", R"(<TiffData IFD="2" PlaneCount="2"/>)")));
  EXPECT_THAT(get_first_pixels(file.decode_plane(0)), ElementsAre(1, 0));
  EXPECT_THAT(get_first_pixels(file.decode_plane(1)), ElementsAre(2, 3));
  EXPECT_EQ(file.get_info().get_plane_scale(1).calibration.pixel_size.width, 2);
}

TEST_F(Stacks, ResolutionTagsCalibrateOnlyAbovePrintResolutions) {
  const auto format_sizes = [&](double dots, int unit, const std::string& description = {}) {
    const PlaneScale scale =
        make_stack_file(1, description, make_resolution_tags(dots, dots, unit)).get_info().get_plane_scale(0);
    return std::format("{}, {}", format_pixel_size(scale.calibration.pixel_size),
                       format_pixel_size(get_print_pixel_size(scale).value_or(PixelSize{})));
  };
  EXPECT_EQ(format_sizes(254, RESUNIT_INCH), "1 px, 0.1 mm");
  EXPECT_EQ(format_sizes(945, RESUNIT_CENTIMETER), "1 px, 0.010582 mm");
  EXPECT_EQ(format_sizes(5080, RESUNIT_INCH), "5 µm, 5 µm");
  EXPECT_EQ(format_sizes(20'000, RESUNIT_CENTIMETER), "0.5 µm, 0.5 µm");
  EXPECT_EQ(format_sizes(72, RESUNIT_INCH), "1 px, 1 px");
  EXPECT_EQ(format_sizes(37.8, RESUNIT_CENTIMETER), "1 px, 1 px");
  EXPECT_EQ(format_sizes(300, RESUNIT_NONE), "1 px, 1 px");
  const std::string inches = "ImageJ=1.54f\nunit=inch\n";
  EXPECT_EQ(format_sizes(96, RESUNIT_INCH, inches), "1 px, 1 px");
  EXPECT_EQ(format_sizes(200, RESUNIT_NONE, inches), "1 px, 0.005 in");
  EXPECT_EQ(format_sizes(312.5, RESUNIT_INCH, inches), "0.0032 in, 1 px");
}

TEST_F(Stacks, OnlyAZAxisIsAZStack) {
  EXPECT_TRUE(make_stack_file(3).get_info().is_z_stack);
  EXPECT_TRUE(make_stack_file(3, {}, make_resolution_tags(72, 72, RESUNIT_INCH)).get_info().is_z_stack);
  EXPECT_TRUE(make_stack_file(3, "ImageJ=1.54f\nimages=3\nslices=3\n", make_resolution_tags(300, 300, RESUNIT_INCH))
                  .get_info()
                  .is_z_stack);
  EXPECT_TRUE(make_stack_file(3, make_ome_xml(make_ome_image_element(R"(SizeZ="3")"))).get_info().is_z_stack);
  EXPECT_FALSE(make_stack_file(1).get_info().is_z_stack);
  EXPECT_FALSE(make_stack_file(3, {}, make_resolution_tags(300, 300, RESUNIT_INCH)).get_info().is_z_stack);
  EXPECT_FALSE(make_stack_file(3, {}, make_subfile_tag(FILETYPE_PAGE)).get_info().is_z_stack);
  EXPECT_FALSE(make_stack_file(3, "ImageJ=1.54f\nimages=3\nframes=3\n").get_info().is_z_stack);
  EXPECT_FALSE(make_stack_file(3, R"({"shape": [3, 23, 37], "axes": "TYX"})").get_info().is_z_stack);
  EXPECT_FALSE(make_stack_file(2, make_ome_xml(make_ome_image_element("", R"(<TiffData IFD="0"/>)") +
                                               make_ome_image_element("", R"(<TiffData IFD="1"/>)")))
                   .get_info()
                   .is_z_stack);
}

TEST_F(Stacks, ImageJUnitConvertsACentimetreResolution) {
  const auto format_size = [&](const std::string& unit, double dots) {
    const ImageFile file =
        make_stack_file(1, "ImageJ=1.54f\nunit=" + unit, make_resolution_tags(dots, dots, RESUNIT_CENTIMETER));
    return format_pixel_size(file.get_info().calibration.pixel_size);
  };
  EXPECT_EQ(format_size("um", 20'000), "0.5 µm");
  EXPECT_EQ(format_size("um", 100), "100 µm");
  EXPECT_EQ(format_size("nm", 20'000), "500 nm");
  EXPECT_EQ(format_size("micron", 2), "0.5 µm");
  EXPECT_EQ(format_size("cm", 20), "0.05 cm");
}

TEST_F(Stacks, ImageJOmitsASpacingOfOneAndEscapesMicroseconds) {
  const ImageFile file =
      make_stack_file(4, "ImageJ=1.54f\nimages=4\nslices=2\nframes=2\nunit=um\nfinterval=250\ntunit=\\u00B5s\n",
                      make_resolution_tags(2, 2, RESUNIT_NONE));
  EXPECT_EQ(file.get_info().calibration.pixel_size.depth, 1);
  EXPECT_DOUBLE_EQ(*file.get_info().calibration.frame_interval, 250e-6);
}

TEST_F(Stacks, ImageJOrderKeyNamesTheFastestAxisFirst) {
  EXPECT_THAT(get_first_pixels(make_stack_file(6, "ImageJ=1.54f\nchannels=2\nslices=3\norder=zct\n").decode_plane(1)),
              ElementsAre(1, 4));
}

TEST_F(Stacks, TifffileAxesAssignPagesToChannelsSlicesAndFrames) {
  const ImageFile file = make_stack_file(12, R"({"shape": [2, 3, 1, 2, 23, 37], "axes": "CZQTYX"})");
  EXPECT_EQ(file.get_info().slice_count, 3);
  EXPECT_EQ(file.get_info().frame_count, 2);
  EXPECT_THAT(get_first_pixels(file.decode_plane(1)), ElementsAre(2, 8));
  EXPECT_THAT(get_first_pixels(file.decode_plane(3)), ElementsAre(1, 7));
  EXPECT_THAT([&] { make_stack_file(5, R"({"shape": [3, 2, 23, 37], "axes": "ZCYX"})"); },
              ::testing::ThrowsMessage<FileError>(HasSubstr("has 6 pages, and it holds 5")));
}

TEST_F(Stacks, TifffileChannelsLastHasAPageForEachRow) {
  std::vector<PageSpec> pages(6, {.size = {2, 5}});
  for (int i = 0; i < 6; ++i) pages[i].pattern = [=](int c, int x, int) { return 100 * c + 10 * i + x; };
  pages[0].description = R"({"shape": [2, 3, 5, 2], "axes": "ZYXC"})";
  const ImageFile file(make_tiff(get_test_path("a.tif"), pages));
  EXPECT_EQ(file.get_info().size, (Size{5, 3}));
  EXPECT_EQ(file.get_info().get_channel_count(), 2);
  ASSERT_EQ(file.get_info().slice_count, 2);
  EXPECT_TRUE(
      matches_pattern(file.decode_plane(1), {5, 3}, 2, [](int x, int y, int c) { return 100 * c + 10 * (3 + y) + x; }));
}

TEST_F(Stacks, TifffileTruncatedSeriesHasOneDirectory) {
  const std::map<int, uint32_t> tags{{TIFFTAG_IMAGEWIDTH, 4}, {TIFFTAG_IMAGELENGTH, 1}, {TIFFTAG_STRIPBYTECOUNTS, 4}};
  const std::string bytes = make_minimal_tiff(tags, R"({"shape": [3, 1, 4], "truncated": true})", "aaaabbbbcccc");
  EXPECT_THAT(get_first_pixels(open_image_bytes(bytes)),
              ElementsAre(ElementsAre('a'), ElementsAre('b'), ElementsAre('c')));
  EXPECT_THAT(get_read_error(write_test_file("cut.tif", bytes.substr(0, bytes.size() - 1))), HasSubstr("cut off"));
}

TEST_F(Stacks, TifffileDefaultRgbaPlanesAreChannelsOrSlices) {
  const auto open_samples = [&](const std::string& axes) {
    const auto set_tags = [](TIFF* tiff) {
      const uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
      TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha);
    };
    return ImageFile(make_tiff(get_test_path("a.tif"), {{.pattern = [](int, int, int sample) { return 3 - sample; },
                                                         .samples = 4,
                                                         .photometric = PHOTOMETRIC_RGB,
                                                         .planar = true,
                                                         .description = R"({"shape": [4, 23, 37])" + axes + "}",
                                                         .tags = set_tags}}));
  };
  const MultiChannelImage channels = open_samples("").decode_plane(0);
  EXPECT_THAT(get_first_pixels(channels), ElementsAre(3, 2, 1, 0));
  EXPECT_FALSE(channels.is_rgb || channels.valid);
  EXPECT_THAT(get_first_pixels(open_samples(R"(, "axes": "ZYX")").decode_plane(2)), ElementsAre(1));
  EXPECT_TRUE(open_samples(R"(, "axes": "SYX")").get_info().has_alpha);
}

TEST_F(Stacks, SkipsSlideThumbnailsAndPyramidLevels) {
  const PageSpec full{.size = {64, 48}, .tile = 16};
  PageSpec aperio = full;
  aperio.description = "Aperio Image Library v11\n64x48|AppMag = 20|MPP = 0.499";
  const ImageInfo slide =
      ImageFile(make_tiff(get_test_path("a.svs"), {aperio, {.size = {9, 7}}, {.size = {40, 40}}})).get_info();
  EXPECT_EQ(slide.get_plane_count(), 1);
  EXPECT_EQ(format_pixel_size(slide.calibration.pixel_size), "0.499 µm");
  EXPECT_EQ(ImageFile(make_tiff(get_test_path("b.tif"), {full, {.size = {32, 24}}, {.size = {16, 12}}}))
                .get_info()
                .get_plane_count(),
            1);
  EXPECT_EQ(ImageFile(make_tiff(get_test_path("c.tif"), {full, {.size = {32, 48}}})).get_info().get_plane_count(), 2);
}

TEST_F(Stacks, CacheReturnsRequestedPlaneConcurrentlyAtAnyBudget) {
  const auto file = std::make_shared<const ImageFile>(make_stack_file(20));
  for (const size_t budget_bytes : {size_t{0}, size_t{5000}, size_t{1} << 28}) {
    DecodedPlaneCache cache(file, budget_bytes);
    const auto read_strided_planes = [&](int step) {
      for (int i = 0; i < 100; ++i)
        EXPECT_THAT(get_first_pixels(cache.get_plane(i * step % 20)), ElementsAre(i * step % 20));
    };
    const std::jthread forward(read_strided_planes, 1);
    const std::jthread backward(read_strided_planes, 19);
    read_strided_planes(7);
  }
}

TEST_F(Stacks, TheCacheDecodesAPlaneOnce) {
  DecodedPlaneCache cache(std::make_shared<const ImageFile>(make_stack_file(3)), 1 << 20);
  const MultiChannelImage first = cache.get_plane(0);
  EXPECT_THAT(get_first_pixels(cache.get_plane(2)), ElementsAre(2));
  EXPECT_EQ(cache.get_plane(0).channels[0].get_data_address(), first.channels[0].get_data_address());
}

TEST_F(Stacks, CacheRetriesAfterFailure) {
  DecodedPlaneCache cache(std::make_shared<const ImageFile>(make_stack_file(1)), 0);
  rename(get_test_path("stack.tif"), get_test_path("away.tif"));
  EXPECT_THROW(cache.get_plane(0), FileError);
  rename(get_test_path("away.tif"), get_test_path("stack.tif"));
  EXPECT_THAT(get_first_pixels(cache.get_plane(0)), ElementsAre(0));
}

}  // namespace
}  // namespace limen::test
