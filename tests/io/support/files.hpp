#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <functional>

#include "app/io/image_file.hpp"

namespace limen::test {

using Path = std::filesystem::path;
using ::testing::HasSubstr;

/// The value of a sample of a pixel.
using Pattern = std::function<double(int x, int y, int sample)>;

/// Pseudo-random integers in [0, level_count), with runs of equal values in every fourth row.
Pattern make_noise_pattern(double level_count);
Pattern make_constant_pattern(double value);

/// Encodes `number` in `byte_count` bytes.
std::string encode_little_endian(uint64_t number, int byte_count);
std::string encode_big_endian(uint64_t number, int byte_count);
/// Packs row `y` of `pattern` as integers, MSB-first, padded to a byte boundary.
std::string pack_pattern_row(const Pattern& pattern, int y, int width, int sample_count, int bits);

std::string read_file_bytes(const Path& path);

/// Whether `image` has `size` and `channel_count` channels, with every sample within `tolerance` of `pattern`.
::testing::AssertionResult matches_pattern(const MultiChannelImage& image, Size size, int channel_count,
                                           const Pattern& pattern, double tolerance = 0);
/// Whether the valid pixels are those where `is_valid` is not 0.
::testing::AssertionResult matches_validity(const MultiChannelImage& image, const Pattern& is_valid);

/// Returns the first pixel of each channel. For make_numbered_pages(), that is the source page's index.
std::vector<float> get_first_pixels(const MultiChannelImage& image);
/// The same for every plane of `file`.
std::vector<std::vector<float>> get_first_pixels(const ImageFile& file);

/// Returns the expected decoded pattern for `stored` with the Exif `orientation`.
Pattern make_oriented_pattern(const Pattern& stored, Size stored_size, int orientation);

/// Reads every plane and returns the FileError message, or "accepted" on success.
std::string get_read_error(const Path& path);

/// Provides each test with an empty temporary directory.
class FileTest : public ::testing::Test {
 protected:
  FileTest();
  ~FileTest() override;

  Path get_test_path(std::string_view name) const { return directory_ / name; }
  Path write_test_file(std::string_view name, std::string_view bytes) const;
  /// Writes `bytes` to a file with a non-image extension and opens it.
  ImageFile open_image_bytes(std::string_view bytes) const { return ImageFile(write_test_file("image.dat", bytes)); }
  /// Checks that truncating `bytes` before its last `optional_tail_bytes` bytes causes a FileError that names the file.
  void expect_rejects_truncation(const std::string& bytes, size_t optional_tail_bytes = 0) const;
  /// Checks that randomly corrupted copies of `bytes` either decode or throw FileError.
  void expect_handles_corruption(const std::string& bytes) const;
  std::vector<std::string> list_test_files() const;

 private:
  Path directory_;
};

}  // namespace limen::test
