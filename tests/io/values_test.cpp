// Tests the interpretation of stored values: calibrations, colour tables, wide integers and no-data.
#include <cfloat>
#include <cmath>

#include "gpu/dispatch/cpu_backend.hpp"
#include "gpu/eval/evaluator.hpp"
#include "gpu/ops/object_ops.hpp"
#include "gpu/ops/operators.hpp"
#include "gpu/recipe/step_text.hpp"
#include "tests/io/support/make_tiff.hpp"

namespace limen::test {
namespace {

using ::testing::ElementsAre;

constexpr Size plane_size{37, 23};

double get_file_value(const MultiChannelImage& image, int channel, int x) {
  return image.channels[channel].fetch_pixel(x, 0) + image.value_offset;
}

class Values : public FileTest {
 protected:
  MultiChannelImage read_pages(const std::vector<PageSpec>& pages, const char* mode = "w") const {
    return ImageFile(make_tiff(get_test_path("a.tif"), pages, mode)).decode_plane(0);
  }

  static StepResult run_step(const MultiChannelImage& image, std::string_view step) {
    return run_steps(get_cpu_backend(), image, {parse_step(step)});
  }
};

TEST_F(Values, ImageJCalibrationGivesCalibratedValues) {
  const auto read_value = [&](const std::string& lines,
                              PageSpec page = {.pattern = make_constant_pattern(100), .bits = 16}) {
    page.description = "ImageJ=1.54f\nvunit=HU\n" + lines;
    return read_pages({page}).channels[0].fetch_pixel(0, 0);
  };
  EXPECT_EQ(read_value("cf=0\nc0=-1024.0\nc1=2.0\n"), -824);
  const ImageInfo info = ImageFile(get_test_path("a.tif")).get_info();
  EXPECT_EQ(info.value_unit, "HU");
  EXPECT_EQ(info.get_plane_byte_count(), plane_size.get_padded_pixel_count() * sizeof(float));
  EXPECT_EQ(read_value("cf=0\nc0=-1024.0\nc1=2.0\nzeroclip=true\n"), 0);
  EXPECT_EQ(read_value("cf=1\nc0=1\nc1=2\nc2=1.0E-2\n"), 301);
  EXPECT_EQ(read_value("cf=5\nc0=3\nc1=0.5\n"), 30);
  EXPECT_FLOAT_EQ(read_value("cf=21\n", {.pattern = make_constant_pattern(51)}), std::log10(5));
  EXPECT_EQ(read_value("cf=0\nc0=-32768\nc1=1\n",
                       {.pattern = make_constant_pattern(-5), .bits = 16, .format = SAMPLEFORMAT_INT}),
            -5);
  EXPECT_EQ(read_value("cf=0\nc0=5\nc1=2\n",
                       {.pattern = make_constant_pattern(7), .bits = 32, .format = SAMPLEFORMAT_IEEEFP}),
            7);
}

TEST_F(Values, DisplayLutsPreserveStoredValues) {
  const auto read_pixel = [&](const std::function<int(int, int)>& get_entry, const std::string& description = {}) {
    return get_first_pixels(read_pages({{.pattern = make_constant_pattern(100),
                                         .photometric = PHOTOMETRIC_PALETTE,
                                         .description = description,
                                         .tags = make_palette_tag(get_entry)}}));
  };
  EXPECT_THAT(read_pixel([](int i, int c) { return c == 2 ? i : 0; }), ElementsAre(100));
  EXPECT_THAT(read_pixel([](int i, int c) { return std::min(2 * i, 255) * c / 2; }), ElementsAre(100));
  EXPECT_THAT(read_pixel([](int i, int) { return 255 - i; }), ElementsAre(155));
  const auto get_colour = [](int i, int c) { return (i + 50 * c) % 256; };
  EXPECT_THAT(read_pixel(get_colour), ElementsAre(100, 150, 200));
  EXPECT_THAT(read_pixel(get_colour, "ImageJ=1.54f\n"), ElementsAre(100));
  EXPECT_THAT(read_pixel(get_colour, "ImageJ=1.54f\n8bitcolor=true\n"), ElementsAre(100, 150, 200));
  EXPECT_THAT(read_pixel(get_colour, "<OME><Image><Pixels><TiffData/></Pixels></Image></OME>"), ElementsAre(100));
}

TEST_F(Values, WideIntegersAreExactRelativeToAnOffset) {
  for (const auto& [bits, format, base] : {std::tuple{32, SAMPLEFORMAT_UINT, 0x1p32 - 0x1p24},
                                           {32, SAMPLEFORMAT_INT, -0x1p31},
                                           {30, SAMPLEFORMAT_UINT, 0x1p29 + 1},
                                           {64, SAMPLEFORMAT_INT, -0x1p50 + 3},
                                           {64, SAMPLEFORMAT_UINT, 0x1p52 + 1}}) {
    for (const char* mode : {"wl", "wb"}) {
      const Pattern get_value = [&](int x, int, int c) { return base + (x == 2 ? 0x1p24 - 2 : x) + c; };
      const MultiChannelImage image =
          read_pages({{.pattern = get_value, .bits = bits, .format = format, .samples = 2}}, mode);
      for (int x = 0; x < 4; ++x) EXPECT_EQ(get_file_value(image, 1, x), get_value(x, 0, 1)) << bits << mode << x;
    }
  }
  EXPECT_EQ(read_pages({{.pattern = make_noise_pattern(0x1p24), .bits = 32}}).value_offset, 0);
  EXPECT_EQ(read_pages({{.pattern = make_noise_pattern(0x1p32), .bits = 32}}).value_offset, 0);
}

TEST_F(Values, WideIntegerNoDataIsExactAndOutsideTheRange) {
  for (const double base : {0x1p30, 0x1p32 - 40}) {
    const Pattern get_value = [&](int x, int, int) { return x == 0 ? UINT32_MAX : base + x; };
    const MultiChannelImage image =
        read_pages({{.pattern = get_value, .bits = 32, .tags = make_no_data_tag("4294967295")}});
    EXPECT_TRUE(matches_validity(image, [](int x, int, int) { return x; }));
    EXPECT_EQ(get_file_value(image, 0, 1), base + 1);
  }
}

TEST_F(Values, ChannelsInSeparatePagesShareOneOffset) {
  const MultiChannelImage image = read_pages(
      {{.pattern = make_constant_pattern(0x1p30 + 1), .bits = 32, .description = "ImageJ=1.54f\nchannels=2\n"},
       {.pattern = make_constant_pattern(0x1p30 + 1'000'001), .bits = 32}});
  EXPECT_EQ(get_file_value(image, 0, 0), 0x1p30 + 1);
  EXPECT_EQ(get_file_value(image, 1, 0), 0x1p30 + 1'000'001);
}

TEST_F(Values, RoundedNoDataMatchesTheLargestFloat) {
  for (const auto& [text, value] :
       {std::pair{"-3.40282e+38", -FLT_MAX}, {"3.402823e+38", FLT_MAX}, {"-9999.9", -9999.9F}}) {
    const Pattern get_value = [&](int x, int, int) { return x == 0 ? value : 1; };
    EXPECT_TRUE(matches_validity(
        read_pages({{.pattern = get_value, .bits = 32, .format = SAMPLEFORMAT_IEEEFP, .tags = make_no_data_tag(text)}}),
        [](int x, int, int) { return x; }));
  }
}

TEST_F(Values, NoDataAppliesToEachBand) {
  // The first c columns of band c are no-data.
  const Pattern get_value = [](int x, int, int c) { return x < c ? 0 : 10 * (c + 1); };
  const MultiChannelImage image =
      read_pages({{.pattern = get_value, .samples = 3, .photometric = PHOTOMETRIC_RGB, .tags = make_no_data_tag("0")}});
  const auto count_columns = [&](std::string_view step) {
    return run_step(image, step).gray.get_valid_pixel_count() / plane_size.height;
  };
  EXPECT_EQ(count_columns("channel number=1"), 37);
  EXPECT_EQ(count_columns("channel number=2"), 36);
  EXPECT_EQ(count_columns("gray red=0.5 green=0.5 blue=0"), 36);
  EXPECT_EQ(count_columns("threshold low=0"), 35);
  EXPECT_EQ(run_step(image, "rgb").mask.get_pixel_count(), 35 * plane_size.height);

  const Mask full_mask(image.channels[0] > 0);
  const MeasureRequest mean{Measure::mean, 2};
  EXPECT_THAT(get_cpu_backend()
                  .get_object_ops()
                  .measure_objects(full_mask.get_label_map(), image, {}, {&mean, 1})[0]
                  .copy_to_vector(),
              ElementsAre(30));
}

TEST_F(Values, NoDataOfOnePageDoesNotAffectOtherChannels) {
  const MultiChannelImage image =
      read_pages({{.pattern = make_constant_pattern(1),
                   .description = "ImageJ=1.54f\nchannels=2\n",
                   .tags = make_no_data_tag("0")},
                  {.pattern = [](int x, int, int) { return x; }, .tags = make_no_data_tag("0")}});
  EXPECT_EQ(run_step(image, "channel number=1").gray.get_valid_pixel_count(), plane_size.get_area());
  EXPECT_EQ(run_step(image, "channel number=2").gray.get_valid_pixel_count(),
            plane_size.get_area() - plane_size.height);
}

TEST_F(Values, MaskSidecarExcludesPixels) {
  make_tiff(get_test_path("a.tif.msk"), {{.pattern = make_noise_pattern(2)}});
  EXPECT_TRUE(matches_validity(read_pages({{.samples = 2}}), make_noise_pattern(2)));
  make_tiff(get_test_path("a.tif.msk"), {{.pattern = [](int, int, int c) { return c; }, .samples = 2}});
  EXPECT_EQ(run_step(read_pages({{.samples = 2}}), "channel number=1").gray.get_valid_pixel_count(), 0);
  EXPECT_EQ(run_step(read_pages({{.samples = 2}}), "channel number=2").gray.get_valid_pixel_count(),
            plane_size.get_area());
  make_tiff(get_test_path("a.tif.msk"), {{.size = {4, 4}}});
  EXPECT_THAT(get_read_error(get_test_path("a.tif")), HasSubstr("a.tif.msk: this mask has 4 x 4"));
}

}  // namespace
}  // namespace limen::test
