#include <sched.h>

#include <format>

#include "app/batch/command_text.hpp"
#include "app/recipe_io/presets.hpp"
#include "tests/batch/batch_test.hpp"
#include "tests/io/support/make_tiff.hpp"

namespace limen::test {
namespace {

using Program = BatchTest;

TEST_F(Program, ResumingAfterKillsEqualsOneRun) {
  // The JSON output exceeds the pipe buffer, so a run cannot finish before it is killed.
  write_dot_images(400, std::string(200, 'x'));
  ASSERT_EQ(run_shell_script(R"(
    set -e
    options() { echo in --step auto --mask $1/{name}.png --table $1/objects.csv --summary $1/{name}.csv; }
    limen run $(options whole)
    for resume in "" --resume; do
      (echo $BASHPID >pid; exec limen run $(options cut) --json $resume) | { head -n 5 >/dev/null; kill -9 $(<pid); }
      test ! -e cut/objects.csv
      test -n "$resume" || ls cut/*.png | tail -n +20 | xargs -r rm
    done
    limen run $(options cut) --resume 2>log
    rm -f cut/.limen-*.part
  )"),
            0);
  EXPECT_THAT(read_file_bytes(get_test_path("log")), HasSubstr("of 400 files were done already"));
  EXPECT_TRUE(read_directory_snapshot("cut") == read_directory_snapshot("whole"));
}

TEST_F(Program, AFullDiskEndsTheRunAndLosesNoFinishedFile) {
  write_dot_images(100);
  ASSERT_EQ(run_shell_script(R"(
    (trap '' XFSZ; ulimit -f 16; limen run in --step auto --table cut/objects.csv 2>full) && exit 1
    limen run in --step auto --table cut/objects.csv --resume 2>log && limen run in --step auto --table whole/objects.csv
  )"),
            0);
  EXPECT_THAT(read_file_bytes(get_test_path("full")),
              ::testing::MatchesRegex("[^\n]*cannot be written[^\n]*\n[^\n]*--resume[^\n]*\n"));
  EXPECT_THAT(read_file_bytes(get_test_path("log")), HasSubstr("done already"));
  EXPECT_TRUE(read_directory_snapshot("cut") == read_directory_snapshot("whole"));
}

TEST_F(Program, ShardsUnderGnuParallelEqualOneRun) {
  write_dot_images(25);
  ASSERT_EQ(run_shell_script(R"(
    set -e
    limen run in --step auto --labels 'whole/{name}.tif' --table whole/objects.csv
    HOME=$PWD parallel --will-cite -j 4 -q limen run in --step auto --shard {}/11 \
      --labels 'out/{name}.tif' --table 'out/objects-{shard}.csv' ::: $(seq 11)
    limen merge out/objects-*.csv --output out/objects.csv
    rm out/objects-*
  )"),
            0);
  EXPECT_TRUE(read_directory_snapshot("out") == read_directory_snapshot("whole"));
}

TEST_F(Program, MasksInTheInputDirectoryAreExcludedFromLaterRuns) {
  write_dot_images(4);
  ASSERT_EQ(run_shell_script(R"(
    for option in --shard=1/2 --shard=2/2 --resume; do
      limen run in --step auto --mask 'in/{name}-mask.png' $option 2>log || exit
    done
  )"),
            0);
  EXPECT_EQ(read_directory_snapshot("in").size(), 8);
  EXPECT_THAT(read_file_bytes(get_test_path("log")), HasSubstr("4 of 4 files were done already"));
}

TEST_F(Program, ResumeRecomputesAnInputReplacedByAnOlderFile) {
  write_dot_images(3);
  ASSERT_EQ(run_shell_script(R"(
    set -e
    set -- in/*
    touch -d yesterday "$@"
    limen run in --step auto --mask 'out/{name}.png'
    sleep 0.05
    cp -p "$3" "$1"
    limen run in --step auto --mask 'out/{name}.png' --resume 2>log
  )"),
            0);
  EXPECT_THAT(read_file_bytes(get_test_path("log")), HasSubstr("2 of 3 files were done already"));
}

TEST_F(Program, ShardOutputsAreDistinctAndNeverStale) {
  write_dot_images(2);
  EXPECT_EQ(run_shell_script("limen run in --step auto --shard 1/2 --summary plate1_day2.csv --overwrite"), 2);
  EXPECT_EQ(run_shell_script("limen run in --step auto --shard 1/2 --mask 'in/{name}-{shard}.png'"), 2);
  EXPECT_EQ(
      run_shell_script("echo old >s1.csv && limen run in --step auto --shard 1/1000 --summary s1.csv --overwrite"), 0);
  EXPECT_THAT(read_file_bytes(get_test_path("s1.csv")), ::testing::MatchesRegex("file,plane,[^\n]*\n"));
}

TEST_F(Program, EquivalentPathsAreTheSameFile) {
  write_dot_images(1);
  EXPECT_EQ(run_shell_script("echo precious >keep.png && limen run in --step auto --mask new/../keep.png"), 2);
  EXPECT_EQ(read_file_bytes(get_test_path("keep.png")), "precious\n");
  ASSERT_EQ(run_shell_script(R"(limen run in "$PWD"/in --step auto --summary s.csv)"), 0);
  EXPECT_EQ(std::ranges::count(read_file_bytes(get_test_path("s.csv")), '\n'), 2);
}

TEST_F(Program, MemoryDoesNotGrowWithTheNumberOfFiles) {
  // 200 more files hold 52 MB of pixels and give 40 MB of rows.
  const auto get_dot_value = [](int x, int y, int) { return x % 8 == 0 && y % 8 == 0 ? 200 : 0; };
  const Path image_path = make_tiff(get_test_path("field.tif"), {{.pattern = get_dot_value, .size = {512, 512}}});
  const auto measure_peak_megabytes = [&](int first, int last) {
    for (int i = first; i < last; ++i) create_hard_link(image_path, get_test_path(std::format("in/{}.tif", i)));
    // On one core, so that both runs have the same number of threads.
    EXPECT_EQ(run_shell_script(
                  std::format("ASAN_OPTIONS=quarantine_size_mb=0 taskset -c {} time -f %M -o peak limen run in "
                              "--backend cpu --step auto --mask 'out/{{name}}.png' --table out/t.csv --overwrite "
                              "--columns area,centroid_x,centroid_y,box_x,box_y,mean,sum",
                              sched_getcpu())),
              0);
    return std::stod(read_file_bytes(get_test_path("peak"))) / 1024;
  };
  const double baseline_megabytes = measure_peak_megabytes(0, 20);
  // AddressSanitizer's allocator alone adds up to 15 MB.
  EXPECT_LT(measure_peak_megabytes(20, 220), baseline_megabytes + 25);
}

TEST_F(Program, CopiedCommandReproducesOutputsForSpecialFileNames) {
  batch::Request request = make_batch_request(
      {write_dot_image("it's $(echo a) `b` *.pgm", 2), write_dot_image("'\\n\n細\xFF.pgm", 3)}, "out !");
  request.table_options.measures.assign(get_all_measures().begin(), get_all_measures().end());
  request.evaluation = {{},
                        Steps{parse_step("polygon points=0,-1;5,-1;5,2;0,2"), parse_step("threshold low=0.1")},
                        0,
                        0,
                        PixelSize{0.1, 1.0 / 3, "µm"}};
  const std::string command = format_command_line(request);
  EXPECT_EQ(escape_non_printable(command), command);
  ASSERT_EQ(run_shell_script(command + " && mv 'out !' typed"), 0) << command;
  batch::Batch(request).process_files();
  EXPECT_EQ(read_directory_snapshot("typed"), read_directory_snapshot("out !"));

  EXPECT_EQ(batch::format_command_line({{"-a.tif"}, {{}, find_preset("nuclei")->recipe}}),
            "limen run ./-a.tif --recipe nuclei");
}

}  // namespace
}  // namespace limen::test
