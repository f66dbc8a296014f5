#include "tests/io/support/files.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <random>
#include <sstream>

namespace limen::test {

using ::testing::AssertionFailure;
using ::testing::AssertionResult;
using ::testing::AssertionSuccess;

Pattern make_noise_pattern(double level_count) {
  return [=](int x, int y, int sample) {
    uint32_t hash = (y % 4 == 3 ? x / 40 : x) * 0x9E3779B1U + y * 0x85EBCA77U + (sample + 1) * 0xC2B2AE3DU;
    hash = (hash ^ hash >> 15) * 0x2C1B3C6DU;
    return std::floor((hash ^ hash >> 13) / 0x1p32 * level_count);
  };
}

Pattern make_constant_pattern(double value) {
  return [=](int, int, int) { return value; };
}

std::string encode_little_endian(uint64_t number, int byte_count) {
  std::string stored;
  for (int i = 0; i < byte_count; ++i) stored += char(number >> 8 * i);
  return stored;
}

std::string encode_big_endian(uint64_t number, int byte_count) {
  std::string stored = encode_little_endian(number, byte_count);
  std::ranges::reverse(stored);
  return stored;
}

std::string pack_pattern_row(const Pattern& pattern, int y, int width, int sample_count, int bits) {
  std::string row(divide_rounding_up(width * sample_count * bits, 8), '\0');
  for (int i = 0; i < width * sample_count; ++i) {
    const auto value = int64_t(pattern(i / sample_count, y, i % sample_count));
    for (int bit = 0, bit_index = i * bits; bit < bits; ++bit, ++bit_index) {
      row[bit_index / 8] = char(row[bit_index / 8] | (value >> (bits - 1 - bit) & 1) << (7 - bit_index % 8));
    }
  }
  return row;
}

std::string read_file_bytes(const Path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

AssertionResult matches_pattern(const MultiChannelImage& image, Size size, int channel_count, const Pattern& pattern,
                                double tolerance) {
  if (image.get_size() != size || std::ssize(image.channels) != channel_count) {
    return AssertionFailure() << "actual width x height x channel count is " << image.get_size().width << " x "
                              << image.get_size().height << " x " << image.channels.size();
  }
  for (int c = 0; c < channel_count; ++c) {
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        const float value = image.channels[c].fetch_pixel(x, y);
        const auto expected = float(pattern(x, y, c));
        if (value == expected || std::abs(value - expected) <= tolerance) continue;
        return AssertionFailure() << "(" << x << ", " << y << ") of channel " << c << " is " << value << ", expected "
                                  << expected;
      }
    }
  }
  return AssertionSuccess();
}

AssertionResult matches_validity(const MultiChannelImage& image, const Pattern& is_valid) {
  for (int y = 0; y < image.get_size().height; ++y) {
    for (int x = 0; x < image.get_size().width; ++x) {
      if (image.valid.get_view().is_valid_pixel(x, y) == (is_valid(x, y, 0) != 0)) continue;
      return AssertionFailure() << "(" << x << ", " << y << ") should be "
                                << (is_valid(x, y, 0) != 0 ? "valid" : "invalid");
    }
  }
  return AssertionSuccess();
}

std::vector<float> get_first_pixels(const MultiChannelImage& image) {
  std::vector<float> pixels;
  pixels.reserve(image.channels.size());
  for (const AnyImage& channel : image.channels) pixels.push_back(channel.fetch_pixel(0, 0));
  return pixels;
}

std::vector<std::vector<float>> get_first_pixels(const ImageFile& file) {
  std::vector<std::vector<float>> planes(file.get_info().get_plane_count());
  for (int plane = 0; plane < std::ssize(planes); ++plane) planes[plane] = get_first_pixels(file.decode_plane(plane));
  return planes;
}

Pattern make_oriented_pattern(const Pattern& stored, Size stored_size, int orientation) {
  return [=](int x, int y, int sample) {
    const int right = stored_size.width - 1;
    const int bottom = stored_size.height - 1;
    const std::array<std::pair<int, int>, 8> sources{{{x, y},
                                                      {right - x, y},
                                                      {right - x, bottom - y},
                                                      {x, bottom - y},
                                                      {y, x},
                                                      {y, bottom - x},
                                                      {right - y, bottom - x},
                                                      {right - y, x}}};
    const auto [column, row] = sources.at(orientation - 1);
    return stored(column, row, sample);
  };
}

std::string get_read_error(const Path& path) {
  try {
    const ImageFile file(path);
    for (int plane = 0; plane < file.get_info().get_plane_count(); ++plane) file.decode_plane(plane);
    return "accepted";
  } catch (const FileError& error) {
    return error.what();
  }
}

FileTest::FileTest() {
  std::string name = std::filesystem::temp_directory_path() / "limen-test-XXXXXX";
  directory_ = mkdtemp(name.data());
}

FileTest::~FileTest() {
  std::error_code ignored;
  remove_all(directory_, ignored);
}

Path FileTest::write_test_file(std::string_view name, std::string_view bytes) const {
  // Remove the file first: overwriting by truncation makes some file systems flush it immediately.
  remove(get_test_path(name));
  std::ofstream(get_test_path(name), std::ios::binary) << bytes;
  return get_test_path(name);
}

void FileTest::expect_rejects_truncation(const std::string& bytes, size_t optional_tail_bytes) const {
  ASSERT_EQ(get_read_error(write_test_file("whole", bytes)), "accepted");
  const size_t end = bytes.size() - optional_tail_bytes;
  for (size_t length = 0; length < end; ++length) {
    // Test every length near either end, and every 37th length in between.
    if (length > 64 && length + 64 < end && length % 37 != 0) continue;
    ASSERT_THAT(get_read_error(write_test_file("part", bytes.substr(0, length))), HasSubstr("part: "))
        << "at " << length << " of " << end;
  }
  EXPECT_THAT(get_read_error(write_test_file("half", bytes.substr(0, bytes.size() / 2))), HasSubstr("cut off"));
}

void FileTest::expect_handles_corruption(const std::string& bytes) const {
  std::mt19937 random(1);
  for (int iteration = 0; iteration < 200; ++iteration) {
    std::string corrupted = bytes;
    for (int i = 0; i <= iteration % 3; ++i) corrupted[random() % corrupted.size()] = char(random());
    ASSERT_THAT(get_read_error(write_test_file("mangled", corrupted)),
                ::testing::AnyOf("accepted", HasSubstr("mangled: ")));
  }
}

std::vector<std::string> FileTest::list_test_files() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(directory_)) names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

}  // namespace limen::test
