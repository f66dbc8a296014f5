#include "app/batch/merge.hpp"
#include "tests/batch/batch_test.hpp"
#include "tests/io/support/make_tiff.hpp"

namespace limen::test {
namespace {

using namespace batch;
using ::testing::ElementsAre;
using ::testing::ThrowsMessage;

class Shards : public BatchTest {
 protected:
  Request make_shard_request(std::vector<Path> files, int number, int count, std::string_view directory = "out") const {
    Request request = make_batch_request(std::move(files), directory);
    request.images.clear();
    request.tables = {{TableKind::objects, "t{shard}.csv"}};
    request.shard = {number, count, true};
    request.overwrite = true;
    return request;
  }

  /// Returns the path of the table.
  static Path run_shard(const Request& request) {
    Batch(request).process_files();
    return request.expand_output_path(request.tables.begin()->second, {});
  }

  std::vector<Path> run_all_shards(const std::vector<Path>& files, int count) const {
    std::vector<Path> tables(count);
    for (int index = 0; index < count; ++index) tables[index] = run_shard(make_shard_request(files, index + 1, count));
    return tables;
  }

  std::string merge_to_text(const std::vector<Path>& tables) const {
    merge_tables(tables, get_test_path("merged.csv"), IfExists::replace);
    return read_file_bytes(get_test_path("merged.csv"));
  }

  std::string run_unsharded(const std::vector<Path>& files) const {
    return read_file_bytes(run_shard(make_shard_request(files, 1, 1, "whole")));
  }

  void expect_merge_error(const std::vector<Path>& tables, const std::string& message) const {
    EXPECT_THAT([&] { merge_tables(tables, get_test_path("refused.csv"), IfExists::replace); },
                ThrowsMessage<Error>(HasSubstr(message)));
    EXPECT_FALSE(exists(get_test_path("refused.csv")));
  }

  /// A file name that is assigned to shard `number` of 2.
  std::string find_name_for_shard(int number, std::string_view extension) const {
    for (int index = 0;; ++index) {
      std::string name = std::format("extra{}{}", index, extension);
      if (make_shard_request({}, 1, 2).get_shard_number(name) == number) return name;
    }
  }
};

TEST_F(Shards, AssignmentDependsOnlyOnTheFileName) {
  const std::vector<Path> files = write_dot_images(30);
  const auto get_names = [&](const std::vector<Path>& inputs, int number) {
    const Plan plan(make_shard_request(inputs, number, 3));
    std::set<Path> names;
    for (const Path& file : plan.get_request().files) names.insert(file.filename());
    return names;
  };
  copy(get_test_path("in"), get_test_path("staged"));
  std::vector<Path> other_list;
  for (const Path& file : files) other_list.insert(other_list.begin(), get_test_path("staged") / file.filename());
  other_list.pop_back();

  size_t total = 0;
  for (const int number : {1, 2, 3}) {
    std::set<Path> expected = get_names(files, number);
    EXPECT_GE(expected.size(), 4);
    total += expected.size();
    expected.erase("0.pgm");
    EXPECT_EQ(get_names(other_list, number), expected);
  }
  EXPECT_EQ(total, files.size());
}

TEST_F(Shards, DirectoryPlaceholderDistributesEqualFileNames) {
  Request request = make_shard_request({}, 1, 2);
  request.images = {{OutputKind::mask, "{folder}.png"}};
  std::set<int> numbers;
  for (int well = 0; well < 16; ++well)
    numbers.insert(request.get_shard_number(get_test_path(std::format("{}/dapi.tif", well))));
  EXPECT_THAT(numbers, ElementsAre(1, 2));
}

TEST_F(Shards, MergeEqualsOneRunDespiteEmptyShardsAndDifferentColumns) {
  std::vector<Path> files = write_dot_images(3);
  files.push_back(write_test_file("in/a, \"b\".ppm", "P3 2 1 255  0 0 0  200 210 220\n"));
  const auto run_with_means = [&](int number, int count, std::string_view directory) {
    Request request = make_shard_request(files, number, count, directory);
    request.table_options.measures = {Measure::mean, Measure::area};
    return run_shard(request);
  };
  std::vector<Path> tables;
  for (int number = 7; number > 0; --number) tables.push_back(run_with_means(number, 7, "out"));
  EXPECT_EQ(merge_to_text(tables), read_file_bytes(run_with_means(1, 1, "whole")));
  EXPECT_THAT(tables, ::testing::Contains(::testing::ResultOf(read_file_bytes, "file,plane,unit,object,mean,area\n")));
}

TEST_F(Shards, MergeRejectsMissingRepeatedAndForeignShards) {
  const std::vector<Path> files = write_dot_images(12);
  const std::vector<Path> tables = run_all_shards(files, 3);
  expect_merge_error({tables[0], tables[2]}, "shard 2/3 is missing");
  expect_merge_error({tables[0], tables[1], tables[1], tables[2]}, "shard 2/3 is repeated");
  expect_merge_error({tables[0], run_shard(make_shard_request(files, 2, 2, "other"))}, "shard counts differ");

  Request other = make_shard_request(files, 3, 3, "other");
  other.tables = {{TableKind::summary, "s{shard}.csv"}};
  expect_merge_error({tables[0], tables[1], run_shard(other)}, "--summary");
  other = make_shard_request(files, 3, 3, "other");
  other.evaluation.recipe = Steps{parse_step("threshold low=0")};
  const Path other_table = run_shard(other);
  expect_merge_error({tables[0], tables[1], other_table}, "recipes or options differ");

  write_test_file("out/t3.csv", read_file_bytes(other_table));
  expect_merge_error(tables, "does not match its manifest");
  remove(get_manifest_path(tables[2]));
  expect_merge_error(tables, "has no manifest");
  write_test_file("out/t3.csv.shard.json", "{}");
  expect_merge_error(tables, "is not a shard's manifest");
}

TEST_F(Shards, MergeRejectsShardOfOtherImagesWithTheSameNames) {
  const std::vector<Path> files = write_dot_images(8);
  const std::vector<Path> tables = run_all_shards(files, 2);
  for (const Path& file : files) write_dot_image(file.filename(), 9);
  run_shard(make_shard_request(files, 2, 2));
  expect_merge_error(tables, "another run");
}

TEST_F(Shards, MergeRejectsOnlyListsWithAnUnprocessedInput) {
  std::vector<Path> files = write_dot_images(8);
  const std::vector<Path> tables = run_all_shards(files, 2);
  files.push_back(write_dot_image(find_name_for_shard(2, ".pgm"), 1));
  run_shard(make_shard_request(files, 2, 2));
  EXPECT_EQ(merge_to_text(tables).size(), run_unsharded(files).size());

  files.push_back(write_dot_image(find_name_for_shard(1, ".pgm"), 1));
  run_shard(make_shard_request(files, 2, 2));
  expect_merge_error(tables, "than shard 1/2: it saw an input");
}

TEST_F(Shards, RepairedInputNeedsOnlyItsOwnShardAgain) {
  std::vector<Path> files = write_dot_images(8);
  const std::string name = find_name_for_shard(2, ".pgm");
  files.push_back(write_test_file("in/" + name, "P2 4 1 255 0 200 x x"));
  const std::vector<Path> tables = run_all_shards(files, 2);
  EXPECT_THAT(merge_tables(tables, get_test_path("merged.csv"), IfExists::fail), ElementsAre(HasSubstr(name)));
  write_dot_image(name, 2);
  run_shard(make_shard_request(files, 2, 2));
  EXPECT_EQ(merge_to_text(tables), run_unsharded(files));
}

TEST_F(Shards, MergeRejectsStaleTableOfShardWhoseInputsNowFail) {
  const std::string name = find_name_for_shard(2, ".pgm");
  const std::vector files{write_dot_image(find_name_for_shard(1, ".pgm"), 1), write_dot_image(name, 2)};
  run_all_shards(files, 2);
  write_test_file("in/" + name, "");
  expect_merge_error(run_all_shards(files, 2), "another version of");
}

TEST_F(Shards, ShardWithoutReadableInputsKeepsItsTable) {
  const std::vector<Path> tables = run_all_shards(write_dot_images(8), 2);
  const DirectorySnapshot expected = read_directory_snapshot("out");
  run_all_shards({}, 2);
  run_all_shards({get_test_path("unmounted")}, 2);
  EXPECT_EQ(read_directory_snapshot("out"), expected);
}

TEST_F(Shards, MergeConvertsShardsThatChoseDifferentUnits) {
  const auto write_square_image = [&](int number, const std::string& unit) {
    return make_tiff(get_test_path("in/" + find_name_for_shard(number, ".tif")),
                     {{.pattern = [](int x, int, int) { return x < 2 ? 200 : 0; },
                       .size = {4, 2},
                       .description = std::format("ImageJ=1.54f\nunit={}\n", unit),
                       .tags = make_resolution_tags(2, 2, RESUNIT_NONE)}});
  };
  std::vector files{write_square_image(1, "mm")};
  const Path first = run_shard(make_shard_request(files, 1, 2));
  files.push_back(write_square_image(2, "um"));
  EXPECT_THAT(merge_to_text({first, run_shard(make_shard_request(files, 2, 2))}),
              ::testing::MatchesRegex(".*,1,um,1,1000000\n.*,1,um,1,1\n"));

  // With the same input list, the shards select the same unit.
  EXPECT_THAT(read_file_bytes(run_shard(make_shard_request(files, 1, 2))), HasSubstr(",um,1,1000000\n"));
}

}  // namespace
}  // namespace limen::test
