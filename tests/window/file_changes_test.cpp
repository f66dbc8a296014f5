// The displayed image follows the file that its path currently resolves to.

#include "tests/window/window_test.hpp"

namespace limen::driver {
namespace {

namespace fs = std::filesystem;

class FileChanges : public WindowTest {
 protected:
  /// The file's size and modification time are the same for each `dot_count`, up to 9.
  fs::path write_dots(const std::string& name, int dot_count) const {
    fs::create_directories(get_path(name).parent_path());
    std::string text = "P2 18 1 255\n";
    for (int i = 0; i < 9; ++i) text += i < dot_count ? "9 0\n" : "0 0\n";
    std::ofstream(get_path(name)) << text;
    fs::last_write_time(get_path(name), modification_time_);
    return get_path(name);
  }

 private:
  fs::file_time_type modification_time_ = fs::file_time_type::clock::now();
};

TEST_F(FileChanges, ADeletedAndRecreatedFileIsReloaded) {
  const fs::path image = write_dots("plate/dots.pgm", 1);
  LimenDriver limen(screen, {image, "--step", "threshold low=5"});
  limen.wait_for_report("objects", "1");

  write_dots("other/linked.pgm", 2);
  fs::remove(image);
  fs::create_hard_link(get_path("other/linked.pgm"), image);
  limen.wait_for_report("objects", "2");

  fs::remove(image);
  fs::create_symlink(write_dots("other/target.pgm", 3), image);
  limen.wait_for_report("objects", "3");
  write_dots("other/target.pgm", 4);
  limen.wait_for_report("objects", "4");

  fs::remove(image);
  write_dots("plate/dots.pgm", 5);
  limen.wait_for_report("objects", "5");
}

TEST_F(FileChanges, AReplacedDirectoryIsFollowedAtAnyDepth) {
  write_dots("run-1/plate/dots.pgm", 1);
  fs::create_directory_symlink("run-1", get_path("latest"));
  LimenDriver limen(screen, {get_path("latest/plate/dots.pgm"), "--step", "threshold low=5"});
  limen.wait_for_report("objects", "1");

  write_dots("new/dots.pgm", 2);
  fs::rename(get_path("run-1/plate"), get_path("old"));
  fs::rename(get_path("new"), get_path("run-1/plate"));
  limen.wait_for_report("objects", "2");

  write_dots("new/plate/dots.pgm", 3);
  fs::remove_all(get_path("run-1"));
  fs::rename(get_path("new"), get_path("run-1"));
  limen.wait_for_report("objects", "3");

  write_dots("run-2/plate/dots.pgm", 4);
  fs::remove(get_path("latest"));
  fs::create_directory_symlink("run-2", get_path("latest"));
  limen.wait_for_report("objects", "4");
  write_dots("run-2/plate/dots.pgm", 5);
  limen.wait_for_report("objects", "5");
}

}  // namespace
}  // namespace limen::driver
