#pragma once

#include <sys/wait.h>

#include <format>
#include <map>

#include "app/batch/batch.hpp"
#include "gpu/recipe/step_text.hpp"
#include "tests/io/support/files.hpp"

namespace limen::test {

/// Creates inputs in the directory "in", and runs batches on them in-process or with the real program.
class BatchTest : public FileTest {
 protected:
  using DirectorySnapshot = std::map<std::string, std::string>;

  BatchTest() { create_directory(get_test_path("in")); }

  /// Writes a one-row image with `object_count` single-pixel objects.
  Path write_dot_image(const std::string& name, int object_count) const {
    std::string pixels;
    for (int i = 0; i < object_count; ++i) pixels += " 0 200";
    return write_test_file("in/" + name, std::format("P2 {} 1 255 {}\n", 2 * object_count, pixels));
  }

  std::vector<Path> write_dot_images(int count, const std::string& prefix = "") const {
    std::vector<Path> files(count);
    for (int i = 0; i < count; ++i) files[i] = write_dot_image(std::format("{}{}.pgm", prefix, i), 1 + i % 7);
    return files;
  }

  /// Requests masks and an object table in `output_directory`.
  batch::Request make_batch_request(std::vector<Path> files, std::string_view output_directory = "out") const {
    return {.files = std::move(files),
            .evaluation = {.image = {}, .recipe = Steps{parse_step("auto")}, .backend = BackendChoice::cpu},
            .images = {{OutputKind::mask, "{name}.png"}},
            .tables = {{TableKind::objects, "objects.csv"}},
            .output_directory = get_test_path(output_directory),
            .table_options = {.measures = {Measure::area}}};
  }

  /// Runs a bash script in the test's directory, with the program on PATH, and returns its exit status.
  int run_shell_script(const std::string& script) const {
    write_test_file("script",
                    std::format("cd \"$(dirname \"$0\")\"; export PATH=\"{}:$PATH\"\n{}\n", PROGRAM_DIRECTORY, script));
    // NOLINTNEXTLINE(bugprone-command-processor): the shell is what is tested.
    return WEXITSTATUS(std::system(std::format("bash '{}'", get_test_path("script").native()).c_str()));
  }

  /// The contents of every file in `directory`, including hidden files, by name.
  DirectorySnapshot read_directory_snapshot(std::string_view directory) const {
    DirectorySnapshot files;
    for (const auto& entry : std::filesystem::directory_iterator(get_test_path(directory))) {
      files[entry.path().filename()] = read_file_bytes(entry.path());
    }
    return files;
  }
};

}  // namespace limen::test
