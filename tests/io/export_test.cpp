#include "app/export/export.hpp"

#include <png.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <cmath>
#include <csignal>

#include "app/io/units.hpp"
#include "gpu/dispatch/cpu_backend.hpp"
#include "gpu/ops/operators.hpp"
#include "tests/io/support/make_tiff.hpp"

namespace limen::test {
namespace {

using ::testing::ElementsAre;
using ::testing::ThrowsMessage;

/// Spans more than one band, with a width that is not a multiple of 8.
constexpr Size export_size{701, 403};

/// The mask selects the pixels where `pattern` is positive.
template <class T = uint8_t>
StepResult make_step_result(const Pattern& pattern, Size image_size = export_size) {
  Image<T> image(get_cpu_backend(), image_size);
  for (int y = 0; y < image_size.height; ++y) {
    for (int x = 0; x < image_size.width; ++x) image.get_view()(x, y) = T(pattern(x, y, 0));
  }
  StepResult step_result;
  step_result.source.channels = {image};
  step_result.gray = step_result.unfiltered = GrayImage(image, {});
  step_result.mask = Mask(image > 0);
  return step_result;
}

/// Isolated foreground pixels at even x and y.
double get_dot_value(int x, int y, int /*sample*/) { return x % 2 == 0 && y % 2 == 0 ? 1 : 0; }
double get_dot_label(int x, int y, int /*sample*/) {
  const int label = y / 2 * divide_rounding_up(export_size.width, 2) + x / 2 + 1;
  return get_dot_value(x, y, 0) * label;
}

class Export : public FileTest {
 protected:
  ImageFile export_and_open_plane(OutputKind output, std::string_view name, const StepResult& step_result,
                                  const ImageInfo& source = {}) const {
    export_plane(output, get_test_path(name), step_result, source, {});
    return ImageFile(get_test_path(name));
  }

  ImageFile export_and_open_stack(OutputKind output, const std::vector<StepResult>& step_results,
                                  const ImageInfo& source) const {
    ImageExport stack(output, get_test_path("stack.tif"), source, int(step_results.size()), {});
    for (const StepResult& step_result : step_results) stack.add_entry(step_result);
    stack.commit_file();
    return ImageFile(get_test_path("stack.tif"));
  }
};

TEST_F(Export, PreservesGrayPixelTypeAndValues) {
  for (const char* name : {"a.png", "a.TIF"}) {
    EXPECT_TRUE(matches_pattern(
        export_and_open_plane(OutputKind::image, name, make_step_result(make_noise_pattern(256))).decode_plane(0),
        export_size, 1, make_noise_pattern(256)));
    EXPECT_TRUE(matches_pattern(
        export_and_open_plane(OutputKind::image, name, make_step_result<uint16_t>(make_noise_pattern(65536)))
            .decode_plane(0),
        export_size, 1, make_noise_pattern(65536)));
  }
  EXPECT_TRUE(matches_pattern(
      export_and_open_plane(OutputKind::image, "a.tif", make_step_result<float>(make_constant_pattern(-0.5)))
          .decode_plane(0),
      export_size, 1, make_constant_pattern(-0.5)));
}

TEST_F(Export, InvalidFloatPixelsBecomeNaN) {
  StepResult step_result = make_step_result<float>(get_dot_value);
  step_result.gray = GrayImage(step_result.gray.get_image(), step_result.mask.get_bits());
  const AnyImage image = export_and_open_plane(OutputKind::image, "a.tif", step_result).decode_plane(0).channels[0];
  EXPECT_EQ(image.fetch_pixel(0, 0), 1);
  EXPECT_TRUE(std::isnan(image.fetch_pixel(1, 0)));
}

TEST_F(Export, ForegroundIsWhiteInMasksAndBlackInBitonal) {
  const Pattern get_white_mask_value = [](int x, int y, int) { return 255 * make_noise_pattern(2)(x, y, 0); };
  for (const Size image_size : {Size{1, 1}, Size{64, 2}, export_size}) {
    StepResult step_result = make_step_result(make_noise_pattern(2), image_size);
    step_result.is_ink = true;
    for (const char* name : {"a.png", "a.tif"}) {
      EXPECT_TRUE(matches_pattern(export_and_open_plane(OutputKind::mask, name, step_result).decode_plane(0),
                                  image_size, 1, get_white_mask_value));
      EXPECT_TRUE(matches_pattern(export_and_open_plane(OutputKind::bitonal, name, step_result).decode_plane(0),
                                  image_size, 1,
                                  [&](int x, int y, int) { return 255 - get_white_mask_value(x, y, 0); }));
    }
  }
}

TEST_F(Export, LibpngAndLibtiffReadTheSamePixels) {
  const StepResult step_result = make_step_result(make_noise_pattern(256));
  std::string expected;
  for (int y = 0; y < export_size.height; ++y)
    expected += pack_pattern_row(make_noise_pattern(256), y, export_size.width, 1, 8);

  std::string pixels(export_size.get_area(), '\0');
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  ASSERT_TRUE(png_image_begin_read_from_file(
      &png, export_and_open_plane(OutputKind::image, "a.png", step_result).get_path().c_str()));
  ASSERT_TRUE(png_image_finish_read(&png, nullptr, pixels.data(), 0, nullptr));
  EXPECT_STREQ(png.message, "");
  EXPECT_TRUE(pixels == expected);

  pixels.assign(export_size.get_area(), '\0');
  TIFF* tiff = TIFFOpen(export_and_open_plane(OutputKind::image, "a.tif", step_result).get_path().c_str(), "r");
  for (int y = 0; y < export_size.height; ++y) TIFFReadScanline(tiff, &pixels[y * export_size.width], y, 0);
  TIFFClose(tiff);
  EXPECT_TRUE(pixels == expected);
}

TEST_F(Export, BitonalPagesUseGroup4AndPreserveDpi) {
  for (const double dots_per_inch : {72, 300}) {
    const ImageInfo scan = ImageFile(make_tiff(get_test_path("scan.tif"),
                                               {{.tags = make_resolution_tags(dots_per_inch, 200, RESUNIT_INCH)}}))
                               .get_info();
    StepResult step_result = make_step_result(get_dot_value);
    step_result.pixel_size = scan.calibration.pixel_size;
    for (const char* name : {"a.png", "a.tif"}) {
      EXPECT_EQ(export_and_open_plane(OutputKind::bitonal, name, step_result, scan).get_info().dpi,
                (Dpi{dots_per_inch, 200}));
    }
  }
  TIFF* tiff = TIFFOpen(get_test_path("a.tif").c_str(), "r");
  uint16_t compression = 0;
  TIFFGetField(tiff, TIFFTAG_COMPRESSION, &compression);
  TIFFClose(tiff);
  EXPECT_EQ(compression, COMPRESSION_CCITTFAX4);
}

TEST_F(Export, LabelOverflowPromotesAllPlanesTo32Bits) {
  const StepResult single_object = make_step_result(make_constant_pattern(1));
  EXPECT_EQ(export_and_open_plane(OutputKind::labels, "a.png", single_object).get_info().bits_per_sample, 16);
  EXPECT_THAT([&] { export_and_open_plane(OutputKind::labels, "b.png", make_step_result(get_dot_value)); },
              ThrowsMessage<FileError>(HasSubstr("use .tif")));

  const ImageFile stack =
      export_and_open_stack(OutputKind::labels, {single_object, make_step_result(get_dot_value), single_object}, {});
  EXPECT_EQ(stack.get_info().bits_per_sample, 32);
  EXPECT_TRUE(stack.get_info().is_uniform);
  EXPECT_TRUE(matches_pattern(stack.decode_plane(0), export_size, 1, make_constant_pattern(1)));
  EXPECT_TRUE(matches_pattern(stack.decode_plane(1), export_size, 1, get_dot_label));
  EXPECT_THAT(list_test_files(), ElementsAre("a.png", "stack.tif"));
}

TEST_F(Export, OverlaysTintTheInsideAndOutlineTheEdge) {
  const StepResult step_result = make_step_result<uint16_t>([](int x, int, int) { return x >= 5 ? 4095 : 0; }, {10, 3});
  const Pattern get_expected_value = [](int x, int, int c) {
    return x < 5 ? 0 : (x == 5 ? std::array{230, 159, 0} : std::array{246, 221, 165}).at(c);
  };
  for (const char* name : {"a.png", "a.tif"}) {
    EXPECT_TRUE(matches_pattern(export_and_open_plane(OutputKind::overlay, name, step_result).decode_plane(0), {10, 3},
                                3, get_expected_value));
  }
}

TEST_F(Export, StacksPreserveAxesAndCalibration) {
  ImageInfo source;
  source.slice_count = 3;
  source.frame_count = 2;
  source.calibration = {{0.25, 0.5, "µm", 2}, "ImageJ", 30};
  std::vector<StepResult> step_results;
  for (int plane = 0; plane < 6; ++plane) {
    step_results.push_back(make_step_result(make_constant_pattern(plane), {4, 4}));
    step_results.back().pixel_size = source.calibration.pixel_size;
  }
  const ImageFile stack = export_and_open_stack(OutputKind::image, step_results, source);
  EXPECT_EQ(stack.get_info().slice_count, 3);
  EXPECT_EQ(stack.get_info().calibration, source.calibration);
  EXPECT_TRUE(matches_pattern(stack.decode_plane(5), {4, 4}, 1, make_constant_pattern(5)));

  step_results[0].pixel_size = {100, 100, "nm"};
  EXPECT_EQ(
      format_pixel_size(
          export_and_open_plane(OutputKind::mask, "a.tif", step_results[0], source).get_info().calibration.pixel_size),
      "100 nm");
  EXPECT_EQ(
      format_pixel_size(
          export_and_open_plane(OutputKind::mask, "a.png", step_results[0], source).get_info().calibration.pixel_size),
      "0.1 µm");
}

TEST_F(Export, CalibrationRoundTripsAtAnyMagnitude) {
  ImageInfo source;
  source.dpi = Dpi{50'800, 50'800};
  source.calibration = make_calibration_from_dpi(*source.dpi);
  for (const PixelSize& pixel :
       {source.calibration.pixel_size, {2e-11, 2e-11, "m"}, {0.1, 0.1, "mm"}, {0.01, 0.01, "in"}, {3e10, 3e10, "nm"}}) {
    StepResult step_result = make_step_result(get_dot_value, {4, 4});
    step_result.pixel_size = pixel;
    for (const ImageFile& file : {export_and_open_stack(OutputKind::labels, {step_result, step_result}, source),
                                  export_and_open_plane(OutputKind::mask, "a.png", step_result, source)}) {
      const Calibration calibration = file.get_info().calibration;
      EXPECT_EQ(calibration.source, file.get_info().format == "PNG" ? "PNG scale" : "ImageJ");
      EXPECT_NEAR(convert_length(calibration.pixel_size.width, calibration.pixel_size.unit, pixel.unit) / pixel.width,
                  1, 1e-6);
    }
  }
}

TEST_F(Export, PrintResolutionAndImageJDescriptionAreMutuallyExclusive) {
  ImageInfo source;
  source.dpi = Dpi{300, 300};
  const ImageInfo pages =
      export_and_open_stack(OutputKind::mask, {make_step_result(get_dot_value), make_step_result(get_dot_value)},
                            source)
          .get_info();
  EXPECT_EQ(pages.format, "TIFF");
  EXPECT_EQ(pages.dpi, source.dpi);
  source.frame_count = 2;
  const ImageInfo series =
      export_and_open_stack(OutputKind::mask, {make_step_result(get_dot_value), make_step_result(get_dot_value)},
                            source)
          .get_info();
  EXPECT_EQ(series.frame_count, 2);
  EXPECT_FALSE(series.dpi);
}

TEST_F(Export, IntegerImagesPreserveValidityMask) {
  ImageInfo source;
  source.no_data = 7;
  // Cases: the no-data value is unused; valid pixels use it; valid pixels use all 256 values.
  for (const auto& [level_count, expected] : {std::pair{5, std::optional(7.0)}, {100, 255}, {256, std::nullopt}}) {
    StepResult step_result = make_step_result(make_noise_pattern(level_count));
    step_result.gray = step_result.unfiltered =
        GrayImage(step_result.gray.get_image(), make_step_result(get_dot_value).mask.get_bits());
    for (const char* name : {"a.png", "a.tif"}) {
      EXPECT_TRUE(matches_validity(export_and_open_plane(OutputKind::image, name, step_result, source).decode_plane(0),
                                   get_dot_value))
          << name << level_count;
    }
    const ImageFile stack = export_and_open_stack(OutputKind::image, {step_result, step_result}, source);
    EXPECT_EQ(stack.get_info().no_data, expected);
    ASSERT_EQ(stack.get_info().get_plane_count(), 2);
    EXPECT_TRUE(matches_validity(stack.decode_plane(1), get_dot_value));
  }
}

TEST_F(Export, PreservesPerPageDpi) {
  const ImageInfo scan =
      ImageFile(make_tiff(get_test_path("scan.tif"), {{.tags = make_resolution_tags(300, 300, RESUNIT_INCH)},
                                                      {.tags = make_resolution_tags(600, 600, RESUNIT_INCH)}}))
          .get_info();
  EXPECT_EQ(export_and_open_stack(OutputKind::bitonal,
                                  {make_step_result(get_dot_value), make_step_result(get_dot_value)}, scan)
                .get_info()
                .get_plane_scale(1)
                .dpi,
            (Dpi{600, 600}));
}

TEST_F(Export, RejectsOutputsUnsupportedByFormat) {
  EXPECT_THAT([&] { check_export_format(OutputKind::mask, "a.jpg", 1); },
              ThrowsMessage<FileError>(HasSubstr(".tif or .png")));
  EXPECT_THAT([&] { check_export_format(OutputKind::mask, "a.png", 2); },
              ThrowsMessage<FileError>(HasSubstr("2 planes")));
  EXPECT_THAT([&] { export_and_open_plane(OutputKind::image, "a.png", make_step_result<float>(get_dot_value)); },
              ThrowsMessage<FileError>(HasSubstr("float")));
  EXPECT_THAT([&] { export_and_open_plane(OutputKind::mask, "a.png", StepResult{}); },
              ThrowsMessage<FileError>(HasSubstr("threshold")));
  EXPECT_THAT(list_test_files(), ElementsAre());
}

TEST_F(Export, NeverReplacesAnInputUnderAnyName) {
  const std::vector inputs{write_test_file("in.tif", "precious")};
  create_symlink(inputs[0], get_test_path("soft.tif"));
  create_hard_link(inputs[0], get_test_path("hard.tif"));
  for (const char* name : {"in.tif", "./in.tif", "soft.tif", "hard.tif"}) {
    EXPECT_THAT(
        [&] {
          export_plane(OutputKind::mask, get_test_path(name), make_step_result(get_dot_value), {}, InputFiles(inputs));
        },
        ThrowsMessage<FileError>(HasSubstr("is an input")));
  }
  ImageInfo set;
  set.companion_files = inputs;
  EXPECT_THAT([&] { export_and_open_plane(OutputKind::mask, "in.tif", make_step_result(get_dot_value), set); },
              ThrowsMessage<FileError>(HasSubstr("is an input")));
  EXPECT_EQ(read_file_bytes(inputs[0]), "precious");
}

TEST_F(Export, FollowsSymlinksPreservesPermissionsAndRejectsFifos) {
  permissions(write_test_file("old.png", "old"), std::filesystem::perms(0640));
  create_symlink("old.png", get_test_path("link.png"));
  export_and_open_plane(OutputKind::mask, "link.png", make_step_result(get_dot_value));
  EXPECT_TRUE(is_symlink(get_test_path("link.png")));
  EXPECT_EQ(status(get_test_path("old.png")).permissions(), std::filesystem::perms(0640));
  EXPECT_EQ(get_read_error(get_test_path("old.png")), "accepted");

  ASSERT_EQ(mkfifo(get_test_path("pipe.png").c_str(), 0600), 0);
  EXPECT_THROW(OutputFile(get_test_path("pipe.png")), FileError);
  EXPECT_THAT([&] { OutputFile(get_test_path("missing/a.png")); }, ThrowsMessage<FileError>(HasSubstr("No such file")));
}

TEST_F(Export, WriteFailurePreservesExistingFile) {
  const StepResult step_result = make_step_result(make_noise_pattern(2));
  for (const auto& [output, name] :
       {std::pair{OutputKind::mask, "a.png"}, {OutputKind::mask, "a.tif"}, {OutputKind::bitonal, "a.tif"}}) {
    const Path existing_path = write_test_file(name, "old");
    rlimit original_limit{};
    getrlimit(RLIMIT_FSIZE, &original_limit);
    const rlimit reduced_limit{1000, original_limit.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &reduced_limit);
    std::string message;
    try {
      export_plane(output, existing_path, step_result, {}, {});
    } catch (const FileError& error) {
      message = error.what();
    }
    setrlimit(RLIMIT_FSIZE, &original_limit);
    EXPECT_EQ(message, existing_path.string() + ": cannot be written: File too large");
    EXPECT_EQ(read_file_bytes(existing_path), "old");
  }
  EXPECT_THAT(list_test_files(), ElementsAre("a.png", "a.tif"));
}

TEST_F(Export, SigkillPreservesExistingFile) {
  const Path existing_path = write_test_file("a.tif", "old");
  if (fork() == 0) {
    OutputFile file(existing_path);
    file.write_bytes("new");
    raise(SIGKILL);
  }
  int status = 0;
  wait(&status);
  EXPECT_EQ(WTERMSIG(status), SIGKILL);
  EXPECT_EQ(read_file_bytes(existing_path), "old");
}

}  // namespace
}  // namespace limen::test
