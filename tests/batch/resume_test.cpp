#include <unistd.h>

#include "app/io/content_hash.hpp"
#include "tests/batch/batch_test.hpp"
#include "tests/io/support/make_tiff.hpp"

namespace {

/// Replaces fdatasync() while it is set.
std::function<int()> fake_fdatasync;

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names for --wrap.
extern "C" int __real_fdatasync(int descriptor);
extern "C" int __wrap_fdatasync(int descriptor) {
  return fake_fdatasync ? fake_fdatasync() : __real_fdatasync(descriptor);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace limen::test {
namespace {

using namespace batch;
using ::testing::Not;
using ::testing::ThrowsMessage;

class Resume : public BatchTest {
 protected:
  /// Changes the content, but neither the size nor the modification time.
  void remove_first_object(const Path& file) const {
    const auto modified = last_write_time(file);
    std::string text = read_file_bytes(file);
    write_test_file("in/" + file.filename().native(), text.replace(text.find("200"), 3, "000"));
    last_write_time(file, modified);
  }

  /// Leaves the rows of all inputs in the journal, as a kill before the tables are written does.
  static void interrupt_run(const Request& request) {
    const auto throw_at_end = [](const BatchProgress& progress) {
      if (progress.finished_count == progress.file_count) throw Error("interrupted");
    };
    EXPECT_THROW(Batch(request).process_files({.on_progress = throw_at_end}), Error);
  }
};

using Outputs = BatchTest;

TEST_F(Resume, IdentifiesInputsByContent) {
  Request request = make_batch_request(write_dot_images(3));
  request.resume = true;
  interrupt_run(request);
  remove_first_object(request.files[2]);
  last_write_time(request.files[1], last_write_time(request.files[1]) + std::chrono::hours(1));
  EXPECT_EQ(Batch(request).process_files().resumed_count, 2);
  Batch(make_batch_request(request.files, "fresh")).process_files();
  EXPECT_EQ(read_directory_snapshot("out"), read_directory_snapshot("fresh"));
}

TEST_F(Resume, RecomputesRowsOfChangedContentWithoutImages) {
  Request request = make_batch_request(write_dot_images(3));
  request.images.clear();
  request.resume = true;
  interrupt_run(request);
  remove_first_object(request.files[2]);
  EXPECT_EQ(Batch(request).process_files().resumed_count, 2);
  EXPECT_THAT(read_file_bytes(get_test_path("out/objects.csv")), Not(HasSubstr("2.pgm,1,px,3,")));
}

TEST_F(Resume, DetectsRetargetedSymlink) {
  const std::vector<Path> targets = write_dot_images(2);
  Request request = make_batch_request({get_test_path("link.pgm")});
  request.tables.clear();
  request.resume = true;
  for (const Path& target : targets) {
    remove(get_test_path("link.pgm"));
    create_symlink(target, get_test_path("link.pgm"));
    EXPECT_EQ(Batch(request).process_files().resumed_count, 0);
  }
  EXPECT_EQ(ImageFile(get_test_path("out/link.png")).get_info().size.width, 4);
}

TEST_F(Resume, DetectsChangedCompanionFile) {
  Request request = make_batch_request({make_tiff(get_test_path("in/a.tif"), {{}})});
  request.tables.clear();
  request.resume = true;
  Batch(request).process_files();
  for (const Pattern& validity : {make_constant_pattern(255), make_noise_pattern(2)}) {
    make_tiff(get_test_path("in/a.tif.msk"), {{.pattern = validity}});
    EXPECT_EQ(Batch(request).process_files().resumed_count, 0);
    EXPECT_EQ(Batch(request).process_files().resumed_count, 1);
  }
}

TEST_F(Resume, RecomputesImagesOfOtherVersions) {
  Request request = make_batch_request(write_dot_images(1));
  request.images = {{OutputKind::mask, "mask.tif"}};
  request.tables.clear();
  request.resume = true;
  Batch(request).process_files();
  const DirectorySnapshot expected = read_directory_snapshot("out");
  std::string other_version = ImageFile(get_test_path("out/mask.tif")).get_info().software;
  other_version.insert(other_version.find("version=") + 8, "9");
  const std::string unversioned =
      "Limen mask\nimage=../in/0.pgm\n"
      R"({"limen_recipe": 1, "steps": [{"step": "auto"}]})";
  for (const std::string& software : {other_version, unversioned}) {
    make_tiff(get_test_path("out/mask.tif"),
              {{.tags = [&](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_SOFTWARE, software.c_str()); }}});
    EXPECT_EQ(Batch(request).process_files().resumed_count, 0);
    EXPECT_EQ(read_directory_snapshot("out"), expected);
  }
}

TEST_F(Resume, RewritesStaleTableOfOneInput) {
  Request request = make_batch_request(write_dot_images(1));
  request.tables = {{TableKind::objects, "{name}.csv"}};
  request.resume = request.overwrite = true;
  interrupt_run(request);
  const std::string expected = read_file_bytes(get_test_path("out/0.csv"));
  write_test_file("out/0.csv", "stale");
  EXPECT_EQ(Batch(request).process_files().resumed_count, 1);
  EXPECT_EQ(read_file_bytes(get_test_path("out/0.csv")), expected);
}

TEST_F(Resume, RunWithoutReadableInputsKeepsTableAndJournal) {
  const std::vector<Path> files = write_dot_images(2);
  const auto make_request = [&](std::vector<Path> inputs) {
    Request request = make_batch_request(std::move(inputs));
    request.resume = request.overwrite = true;
    return request;
  };
  interrupt_run(make_request(files));
  write_test_file("out/objects.csv", "earlier table");
  Batch(make_request({})).process_files();
  Batch(make_request({get_test_path("unmounted")})).process_files();
  EXPECT_EQ(read_file_bytes(get_test_path("out/objects.csv")), "earlier table");
  EXPECT_EQ(Batch(make_request(files)).process_files().resumed_count, 2);
}

TEST_F(Resume, StoredHashesAreStableAndCoverEveryChunk) {
  // XXH3's published value for no bytes.
  EXPECT_EQ(hash_text(""), 0x2D06800538D394C2);
  std::string bytes((size_t{8} << 20) + 5, 'a');
  std::set<std::string> hashes{hash_file(write_test_file("large", bytes))};
  for (const size_t index : {size_t{0}, bytes.size() - 6, bytes.size() - 1}) {
    bytes[index] = 'b';
    EXPECT_TRUE(hashes.insert(hash_file(write_test_file("large", bytes))).second) << index;
  }
}

TEST_F(Outputs, FileCreatedWhileItsInputIsComputedIsKept) {
  const Path stack = make_tiff(get_test_path("in/stack.tif"), make_numbered_pages(3));
  for (const bool resume : {false, true}) {
    const std::string directory = resume ? "resumed" : "first";
    Request request = make_batch_request({stack}, directory);
    request.images = {{OutputKind::mask, "mask.tif"}, {OutputKind::labels, "labels.tif"}};
    request.resume = resume;
    const auto create_output = [&](const BatchProgress&) {
      write_test_file(directory + "/labels.tif", "another result");
    };
    const auto check_result = [&](const FileResult& result) {
      EXPECT_THAT(result.message, HasSubstr("labels.tif: has appeared"));
      EXPECT_EQ(read_file_bytes(get_test_path(directory + "/labels.tif")), "another result");
    };
    EXPECT_EQ(Batch(request).process_files({check_result, create_output}).failed_count, 1);
    EXPECT_EQ(read_directory_snapshot(directory).size(), 1);
  }
}

TEST_F(Outputs, FileCreatedDuringCommitIsKept) {
  {
    OutputFile file(get_test_path("in/a.csv"));
    file.write_bytes("new");
    fake_fdatasync = [&] { return write_test_file("in/a.csv", "another result"), 0; };
    EXPECT_THROW(file.commit_file(IfExists::fail), OutputExistsError);
    fake_fdatasync = nullptr;
  }
  EXPECT_EQ(read_directory_snapshot("in"), (DirectorySnapshot{{"a.csv", "another result"}}));
}

TEST_F(Outputs, ContentIsSyncedBeforeTheRename) {
  OutputFile file(write_test_file("a.csv", "old"));
  file.write_bytes("new");
  fake_fdatasync = [] { return errno = EIO, -1; };
  EXPECT_THAT([&] { file.commit_file(); }, ThrowsMessage<FileError>(HasSubstr("Input/output error")));
  fake_fdatasync = nullptr;
  EXPECT_EQ(read_file_bytes(get_test_path("a.csv")), "old");
}

}  // namespace
}  // namespace limen::test
