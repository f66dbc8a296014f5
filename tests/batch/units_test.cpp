#include <cmath>
#include <ranges>

#include "app/batch/table_unit.hpp"
#include "gpu/dispatch/cpu_backend.hpp"
#include "tests/batch/batch_test.hpp"
#include "tests/io/support/make_tiff.hpp"

namespace limen::test {
namespace {

using namespace batch;
using ::testing::AllOf;
using ::testing::MatchesRegex;
using ::testing::ThrowsMessage;

/// One object of 2 x 2 pixels.
PageSpec make_square_page(int bits = 8) {
  return {.pattern = [](int x, int, int) { return x < 2 ? 200 : 0; }, .size = {4, 2}, .bits = bits};
}

class MixedInputs : public BatchTest {
 protected:
  /// The pixel size is 0.5 `unit`.
  Path write_calibrated_image(const std::string& unit) const {
    PageSpec page = make_square_page();
    page.description = std::format("ImageJ=1.54f\nunit={}\n", unit);
    page.tags = make_resolution_tags(2, 2, RESUNIT_NONE);
    return make_tiff(get_test_path(std::format("in/{}.tif", unit)), {page});
  }
};

TEST_F(MixedInputs, TablesUseTheSmallestUnitAndImagesKeepTheInputUnit) {
  Request request = make_batch_request({write_calibrated_image("mm"), write_calibrated_image("um")});
  request.images = {{OutputKind::mask, "{name}.tif"}};
  request.tables[TableKind::summary] = "summary.csv";
  request.table_options.measures = {Measure::area, Measure::box_width, Measure::mean};
  Batch(request).process_files();
  EXPECT_THAT(read_file_bytes(get_test_path("out/objects.csv")),
              MatchesRegex(".*,um,1,1000000,1000,200\n.*,um,1,1,1,200\n"));
  EXPECT_THAT(read_file_bytes(get_test_path("out/summary.csv")),
              HasSubstr("mm.tif,1,4,2,um,500,500,0,8,4,0.5,1000000,1,1000000,"));
  EXPECT_EQ(ImageFile(get_test_path("out/mm.tif")).get_info().calibration.pixel_size.unit, "mm");
}

TEST_F(MixedInputs, EveryColumnConvertsAsThePixelSizeDoes) {
  const Path file = make_tiff(get_test_path("a.tif"), {{}});
  const auto make_tables = [&](const PixelSize& size) {
    Evaluator evaluator(make_fixed_backend_settings(get_cpu_backend()));
    const Evaluation evaluation = evaluator.evaluate_plane({.image = std::make_shared<const ImageFile>(file),
                                                            .recipe = Steps{parse_step("threshold low=200")},
                                                            .pixel_size = size});
    return std::array{make_layer_table(evaluator, evaluation, file, {TableKind::objects}, {}),
                      make_layer_table(evaluator, evaluation, file, {TableKind::summary}, {})};
  };
  const auto get_sum =
      Overloaded{[](const std::string& text) { return double(text.size()); }, [](double number) { return number; },
                 [](const std::vector<double>& numbers) { return std::ranges::fold_left(numbers, 0.0, std::plus()); },
                 [](const Table::TextCells& texts) { return double(texts.labels.size()); }};
  for (auto&& [table, expected] : std::views::zip(make_tables({1, 2, "cm"}), make_tables({10, 20, "mm"}))) {
    convert_table_unit(table, "cm", "mm");
    for (const auto& [column, expected_column] : std::views::zip(table.columns, expected.columns)) {
      const double expected_sum = std::visit(get_sum, expected_column.second);
      if (std::isnan(expected_sum) || column.first == "orientation") continue;
      EXPECT_NEAR(std::visit(get_sum, column.second), expected_sum, 1e-6 * std::abs(expected_sum)) << column.first;
    }
  }
}

TEST_F(MixedInputs, ResumeKeepsTheUnitOfTheExistingTable) {
  Request request = make_batch_request({write_calibrated_image("mm")});
  request.resume = true;
  Batch(request).process_files();
  request.files.push_back(write_calibrated_image("um"));
  Batch(request).process_files();
  EXPECT_THAT(read_file_bytes(get_test_path("out/objects.csv")), MatchesRegex(".*,mm,1,1\n.*,mm,1,1e-06\n"));
}

TEST_F(MixedInputs, RejectsCalibratedAndUncalibratedInputsInOneTable) {
  Request request = make_batch_request({write_calibrated_image("um"), write_dot_image("plain.pgm", 1)});
  EXPECT_THAT([&] { Batch{request}; },
              ThrowsMessage<Error>(AllOf(HasSubstr("um.tif"), HasSubstr("plain.pgm"), HasSubstr("--pixel-size"))));
  EXPECT_FALSE(exists(get_test_path("out")));

  request.overwrite = true;
  request.evaluation.pixel_size = PixelSize{};
  EXPECT_EQ(Batch(request).process_files().failed_count, 0);
  request.evaluation.pixel_size.reset();
  request.tables = {{TableKind::objects, "{name}.csv"}};
  EXPECT_EQ(Batch(request).process_files().failed_count, 0);
}

TEST_F(MixedInputs, PagesOfOneFileShareAUnitToo) {
  PageSpec calibrated = make_square_page();
  calibrated.tags = make_resolution_tags(20000, 20000, RESUNIT_CENTIMETER);
  Request request = make_batch_request({make_tiff(get_test_path("in/pages.tif"), {calibrated, make_square_page()})});
  request.images.clear();
  const auto check_result = [](const FileResult& result) { EXPECT_THAT(result.message, HasSubstr("--pixel-size")); };
  EXPECT_EQ(Batch(request).process_files({check_result}).failed_count, 1);
}

TEST_F(MixedInputs, RejectsAbsoluteLevelsOnMixedPixelTypes) {
  Request request = make_batch_request({make_tiff(get_test_path("in/a.tif"), {make_square_page(8)}),
                                        write_test_file("in/broken.tif", ""),
                                        make_tiff(get_test_path("in/b.tif"), {make_square_page(16)})});
  request.tables.clear();
  const auto set_steps = [&](const std::vector<const char*>& texts) {
    request.evaluation.recipe = Steps{std::from_range, texts | std::views::transform(parse_step)};
  };
  using Texts = std::vector<const char*>;
  for (const Texts& texts : {Texts{"threshold low=100"}, {"auto offset=-3"}, {"auto", "drop measure=mean max=50"}}) {
    set_steps(texts);
    for (const int shard_count : {1, 5}) {
      request.shard.count = shard_count;
      EXPECT_THAT([&] { Batch{request}; },
                  ThrowsMessage<Error>(MatchesRegex(".*a.tif is 8-bit.*b.tif is 16-bit; run each.*")));
    }
  }
  EXPECT_FALSE(exists(get_test_path("out")));
  for (const Texts& texts : {Texts{"threshold high=0"}, {"sauvola"}, {"auto", "keep measure=solidity min=0.5"}}) {
    set_steps(texts);
    EXPECT_NO_THROW(Batch{request});
  }

  set_steps({"threshold low=100"});
  request.per_file_evaluations[request.files[2]] = {{}, Steps{parse_step("threshold low=25600")}};
  EXPECT_NO_THROW(Batch{request});
}

TEST_F(MixedInputs, CalibratedValuesAreADistinctPixelType) {
  const auto write_hounsfield_image = [&](int bits) {
    PageSpec page = make_square_page(bits);
    page.description = "ImageJ=1.54f\ncf=0\nc0=-1024.0\nc1=8.0\nvunit=HU\n";
    return make_tiff(get_test_path(std::format("in/hu{}.tif", bits)), {page});
  };
  Request request = make_batch_request({write_hounsfield_image(8), write_hounsfield_image(16)});
  request.evaluation.recipe = Steps{parse_step("threshold low=100")};
  EXPECT_NO_THROW(Batch{request});
  request.files[0] = make_tiff(get_test_path("in/raw.tif"), {make_square_page(16)});
  EXPECT_THAT([&] { Batch{request}; }, ThrowsMessage<Error>(HasSubstr("is calibrated in HU")));
}

TEST(PrintResolution, RejectsCameraDpi) {
  ImageInfo info;
  info.dpi = Dpi{300, 300};
  info.dpi_source = DpiSource::camera;
  EXPECT_THAT([&] { require_dpi_pixel_size(info, 0); }, ThrowsMessage<Error>(HasSubstr("camera")));
}

TEST_F(MixedInputs, RejectsAbsoluteLevelsOnPagesOfMixedPixelTypes) {
  Request request =
      make_batch_request({make_tiff(get_test_path("in/a.tif"), {make_square_page(8), make_square_page(16)})});
  request.images.clear();
  request.evaluation.recipe = Steps{parse_step("threshold low=100")};
  const auto check_result = [](const FileResult& result) { EXPECT_THAT(result.message, HasSubstr("mix pixel types")); };
  EXPECT_EQ(Batch(request).process_files({check_result}).failed_count, 1);
}

}  // namespace
}  // namespace limen::test
