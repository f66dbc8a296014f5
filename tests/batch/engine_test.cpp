#include <format>
#include <thread>

#include "gpu/recipe/fields.hpp"
#include "tests/batch/batch_test.hpp"
#include "tests/io/support/make_tiff.hpp"

namespace limen::test {
namespace {

using namespace batch;
using ::testing::ElementsAre;
using ::testing::Key;
using ::testing::ThrowsMessage;

using Batches = BatchTest;

TEST_F(Batches, ResultsAndRowsKeepTheOrderOfTheInputs) {
  std::vector<Path> files = write_dot_images(40);
  // The slowest input is first, so later inputs finish before it.
  files.insert(files.begin(),
               make_tiff(get_test_path("in/slow.tif"), {{.pattern = make_constant_pattern(0), .size = {1000, 1000}}}));
  std::vector<Path> reported;
  double fraction = 0;
  const BatchProgress progress =
      Batch(make_batch_request(files))
          .process_files({[&](const FileResult& result) { reported.push_back(result.file); },
                          [&](const BatchProgress& current_progress) {
                            EXPECT_GT(current_progress.get_fraction(),
                                      std::exchange(fraction, current_progress.get_fraction()));
                          }});
  EXPECT_EQ(reported, files);
  EXPECT_EQ(progress.finished_count, 41);
  EXPECT_EQ(fraction, 1);

  std::string expected = "file,plane,unit,object,area\n";
  for (int i = 0; i < 40; ++i) {
    for (int object = 0; object <= i % 7; ++object) {
      expected += std::format("{},1,px,{},1\n", files[i + 1].native(), object + 1);
    }
  }
  EXPECT_EQ(read_file_bytes(get_test_path("out/objects.csv")), expected);
}

TEST_F(Batches, PerFileOptionsOverrideTheDefaults) {
  Request request = make_batch_request(write_dot_images(2), "{odd} folder");
  request.evaluation.pixel_size = {{1, 1, "mm"}};
  request.per_file_evaluations[request.files[1]] = {.image = {},
                                                    .recipe = Steps{parse_step("threshold low=0")},
                                                    .pixel_size = {{2, 2, "mm"}},
                                                    .backend = BackendChoice::cpu};
  Batch(request).process_files();
  EXPECT_THAT(read_file_bytes(get_test_path("{odd} folder/objects.csv")),
              ::testing::MatchesRegex(".*0.pgm,1,mm,1,1\n.*1.pgm,1,mm,1,16\n"));
}

TEST_F(Batches, CancellationLeavesNoPartialImageAndNoTable) {
  std::stop_source stop;
  Request request = make_batch_request({make_tiff(get_test_path("in/stack.tif"), make_numbered_pages(3))});
  request.images = {{OutputKind::mask, "{name}.tif"}};
  const BatchProgress progress = Batch(request).process_files(
      {.on_progress = [&](const BatchProgress&) { stop.request_stop(); }}, stop.get_token());
  EXPECT_EQ(progress.finished_count, 0);
  EXPECT_THAT(read_directory_snapshot("out"), ::testing::IsEmpty());
}

TEST_F(Batches, OutputCreatedDuringTheRunIsNotOverwritten) {
  Batch batch(make_batch_request(write_dot_images(2)));
  write_test_file("out/1.png", "precious");
  write_test_file("out/objects.csv", "precious");
  EXPECT_THAT([&] { batch.process_files(); }, ThrowsMessage<FileError>(HasSubstr("objects.csv: has appeared")));
  EXPECT_EQ(read_file_bytes(get_test_path("out/1.png")), "precious");
  EXPECT_EQ(read_file_bytes(get_test_path("out/objects.csv")), "precious");
}

TEST_F(Batches, TwoRunsCannotWriteOneTable) {
  const Batch first(make_batch_request(write_dot_images(1)));
  EXPECT_THAT([&] { Batch(make_batch_request(write_dot_images(1))); },
              ThrowsMessage<FileError>(HasSubstr("another run")));
}

TEST_F(Batches, ExportsEmbedTheirProvenance) {
  const Path image = write_test_file("in/a %41 細\xFF.ppm", "P3 2 1 255  0 0 0  0 200 0\n");
  Request request = make_batch_request({image});
  request.evaluation = {{}, Steps{parse_step("auto method=li")}, 0, 1, PixelSize{0.1, 1.0 / 3, "µm"}};
  request.images = {{OutputKind::mask, "mask.png"}, {OutputKind::labels, "labels.tif"}};
  Batch(request).process_files();
  create_directory(get_test_path("moved"));
  for (const char* directory : {"in", "out"}) rename(get_test_path(directory), get_test_path("moved") / directory);

  for (const char* name : {"mask.png", "labels.tif"}) {
    const ImageFile file(get_test_path("moved/out") / name);
    EXPECT_EQ(get_exported_kind(file.get_info()), Path(name).stem());
    const Provenance provenance = read_provenance(file).value();
    EXPECT_TRUE(equivalent(provenance.image_path, get_test_path("moved/in") / image.filename()));
    EXPECT_TRUE((provenance.request.recipe == Steps{parse_step("channel number=2"), parse_step("auto method=li")}));
    EXPECT_EQ(provenance.request.plane, 0);
    EXPECT_EQ(provenance.request.pixel_size, request.evaluation.pixel_size);
  }
}

/// A device back end whose allocations and operations throw DeviceError.
class OutOfMemoryBackend final : public Backend {
 public:
  std::string_view get_name() const override { return "cuda"; }
  bool is_host() const override { return false; }
  size_t get_capacity() const override { return 1 << 20; }
  void fill_memory(void* /*memory*/, uint8_t /*byte*/, size_t /*bytes*/) override { throw_device_error(); }
  void upload_bytes(void* /*memory*/, const void* /*host*/, size_t /*bytes*/) override { throw_device_error(); }
  void download_bytes(void* /*host*/, const void* /*memory*/, size_t /*bytes*/) override { throw_device_error(); }
  void synchronize_stream() override {}
  PixelOps& get_pixel_ops() override { throw_device_error(); }
  WindowOps& get_window_ops() override { throw_device_error(); }
  ObjectOps& get_object_ops() override { throw_device_error(); }
  RuleOps& get_rule_ops() override { throw_device_error(); }

 private:
  void* acquire_block(size_t /*bytes*/) override { throw_device_error(); }
  void release_block(void* /*memory*/, size_t /*bytes*/) override {}
  [[noreturn]] static void throw_device_error() { throw DeviceError("the device is out of memory"); }
};

TEST_F(Batches, OnlyALargeJobStartsCudaAndFallsBackOnDeviceError) {
  OutOfMemoryBackend failing_backend;
  std::atomic<bool> started = false;
  std::vector<std::string> messages;
  const auto run_batch = [&](std::vector<Path> files, BackendChoice choice, std::string_view output_directory) {
    Request request = make_batch_request(std::move(files), output_directory);
    request.evaluation.backend = choice;
    const auto choose_failing_backend = [&](BackendChoice) -> Backend& { return started = true, failing_backend; };
    const auto collect_message = [&](const FileResult& result) {
      if (!result.message.empty()) messages.push_back(result.message);
    };
    return Batch(request, choose_failing_backend).process_files({collect_message});
  };
  std::vector<Path> files = write_dot_images(70);
  EXPECT_EQ(run_batch(files, BackendChoice::automatic, "small").failed_count, 0);
  EXPECT_FALSE(started);

  files[0] = write_test_file("in/large.pgm", "P5 1000 1000 255\n" + std::string(1'000'000, 'x'));
  EXPECT_EQ(run_batch(files, BackendChoice::automatic, "large").failed_count, 0);
  EXPECT_THAT(messages, ElementsAre(HasSubstr("the device is out of memory; going on with the CPU")));
  Batch(make_batch_request(files, "cpu")).process_files();
  EXPECT_TRUE(read_directory_snapshot("large") == read_directory_snapshot("cpu"));
  EXPECT_EQ(run_batch(files, BackendChoice::cuda, "named").failed_count, 70);
}

TEST(MemoryBudgets, ReservationsNeverExceedTheTotal) {
  MemoryBudget budget(10);
  std::atomic<uint64_t> reserved_bytes = 0;
  std::vector<std::jthread> threads;
  for (const uint64_t bytes : {3, 4, 6, 1000}) {
    threads.emplace_back([&, bytes] {
      for (int i = 0; i < 50; ++i) {
        const MemoryBudget::Reservation reservation(budget, bytes);
        EXPECT_LE(reserved_bytes += std::min<uint64_t>(bytes, 10), 10);
        std::this_thread::yield();
        reserved_bytes -= std::min<uint64_t>(bytes, 10);
      }
    });
  }
}

TEST_F(Batches, TruncatedJournalKeepsItsCompleteRecords) {
  {
    Journal journal(get_test_path("journal"), nullptr);
    journal.append_record(1, "first");
    EXPECT_EQ(journal.read_record(journal.append_record(2, "second")), "second");
  }
  const std::string complete_bytes = read_file_bytes(get_test_path("journal"));
  for (size_t truncated_count = 1; truncated_count <= 20; ++truncated_count) {
    for (const size_t zero_count : {0, 64}) {
      write_test_file(
          "journal", complete_bytes.substr(0, complete_bytes.size() - truncated_count) + std::string(zero_count, '\0'));
      std::vector<std::string> records;
      const auto collect_record = [&](Journal::Offset, uint32_t, std::string_view bytes) {
        records.emplace_back(bytes);
      };
      Journal(get_test_path("journal"), collect_record).append_record(3, "third");
      const Journal reopened(get_test_path("journal"), collect_record);
      EXPECT_THAT(records, ElementsAre("first", "first", "third"));
    }
  }
}

TEST_F(Batches, ResumeRecomputesOnlyFailedOrChangedInputs) {
  Request request = make_batch_request(write_dot_images(3));
  request.tables.clear();
  write_test_file("in/1.pgm", "");
  EXPECT_EQ(Batch(request).process_files().failed_count, 1);
  write_dot_image("1.pgm", 2);
  request.resume = true;
  EXPECT_EQ(Batch(request).process_files().resumed_count, 2);

  write_dot_image("2.pgm", 5);
  EXPECT_EQ(Batch(request).process_files().resumed_count, 2);
  EXPECT_EQ(Batch(request).process_files().resumed_count, 3);
  EXPECT_THAT(read_directory_snapshot("out"), ElementsAre(Key("0.png"), Key("1.png"), Key("2.png")));
}

TEST_F(Batches, ResumingNeverMixesRecipesOrDropsRows) {
  Request request = make_batch_request(write_dot_images(3));
  Batch(request).process_files();
  const DirectorySnapshot first = read_directory_snapshot("out");
  request.resume = true;
  request.evaluation.recipe = Steps{parse_step("threshold low=0")};
  EXPECT_THAT([&] { Batch{request}; }, ThrowsMessage<OutputExistsError>(HasSubstr("0.png: exists, and was made")));
  EXPECT_EQ(read_directory_snapshot("out"), first);

  request.images.clear();
  EXPECT_THAT([&] { Batch(request).process_files(); }, ThrowsMessage<OutputExistsError>(HasSubstr("holds rows")));
  EXPECT_EQ(read_file_bytes(get_test_path("out/objects.csv")), first.at("objects.csv"));

  // The journal now holds the other recipe's rows, which must not be reused.
  request = make_batch_request(write_dot_images(4));
  request.resume = true;
  EXPECT_EQ(Batch(request).process_files().resumed_count, 0);
  Batch(make_batch_request(request.files, "fresh")).process_files();
  EXPECT_EQ(read_directory_snapshot("out"), read_directory_snapshot("fresh"));
}

}  // namespace
}  // namespace limen::test
