#include <map>

#include "tests/io/support/files.hpp"

namespace limen::test {
namespace {

/// LZW with 256 symbols. A full table is reset if `clears_full_table`, otherwise it is used unchanged to the end.
std::string compress_lzw(const std::string& data, bool clears_full_table) {
  constexpr int clear_code = 256;
  std::string packed;
  int bit = 0;
  int width = 9;
  const auto emit_code = [&](int code) {
    for (int i = 0; i < width; ++i, ++bit) {
      if (bit % 8 == 0) packed += '\0';
      packed.back() = char(packed.back() | (code >> i & 1) << bit % 8);
    }
  };
  std::map<std::pair<int, char>, int> table;
  emit_code(clear_code);
  int prefix = uint8_t(data[0]);
  for (const char symbol : data.substr(1)) {
    if (const auto entry = table.find({prefix, symbol}); entry != table.end()) {
      prefix = entry->second;
      continue;
    }
    emit_code(prefix);
    if (const int next = clear_code + 2 + int(table.size()); next < 4096) {
      table[{prefix, symbol}] = next;
      if (next == 1 << width) ++width;
    } else if (clears_full_table) {
      emit_code(clear_code);
      table.clear();
      width = 9;
    }
    prefix = uint8_t(symbol);
  }
  emit_code(prefix);
  return packed;
}

struct FrameSpec {
  Pattern index;
  Size size;
  int left = 0;
  int disposal = 1;
  int transparent = -1;
  bool interlaced = false;
  bool clears_full_table = true;
};

std::string make_frame(const FrameSpec& frame) {
  std::string indices;
  using Passes = std::vector<std::pair<int, int>>;
  for (const auto& [first, step] : frame.interlaced ? Passes{{0, 8}, {4, 8}, {2, 4}, {1, 2}} : Passes{{0, 1}}) {
    for (int y = first; y < frame.size.height; y += step)
      indices += pack_pattern_row(frame.index, y, frame.size.width, 1, 8);
  }
  std::string bytes = "!\xF9\4" + encode_little_endian(frame.disposal << 2 | int(frame.transparent >= 0), 3) +
                      encode_little_endian(frame.transparent & 255, 2);
  bytes += "," + encode_little_endian(frame.left, 4) + encode_little_endian(frame.size.width, 2) +
           encode_little_endian(frame.size.height, 2);
  bytes += encode_little_endian(frame.interlaced ? 0x40 : 0, 1) + "\x08";
  const std::string packed = compress_lzw(indices, frame.clears_full_table);
  for (size_t i = 0; i < packed.size(); i += 255) bytes += char(packed.substr(i, 255).size()) + packed.substr(i, 255);
  return bytes + '\0';
}

/// Entry i is i, plus `tint` in green and twice that in blue.
std::string make_gif(Size size, const std::vector<FrameSpec>& frames, int tint = 0) {
  std::string file = "GIF89a" + encode_little_endian(size.width, 2) + encode_little_endian(size.height, 2) +
                     encode_little_endian(0x87, 3);
  for (int i = 0; i < 256; ++i) file += {char(i), char(i + tint), char(i + 2 * tint)};
  for (const FrameSpec& frame : frames) file += make_frame(frame);
  return file + ";";
}

using Gif = FileTest;

TEST_F(Gif, ReadsColourAndInterlacing) {
  for (const Size size : {Size{1, 1}, Size{3, 4}, Size{37, 23}}) {
    const std::string file = make_gif(size, {{.index = make_noise_pattern(200), .size = size, .interlaced = true}}, 1);
    EXPECT_TRUE(matches_pattern(open_image_bytes(file).decode_plane(0), size, 3,
                                [](int x, int y, int c) { return make_noise_pattern(200)(x, y, 0) + c; }));
  }
}

TEST_F(Gif, DecodesPastAFullTableWhetherOrNotItIsCleared) {
  const Size size{600, 500};
  for (const bool clears_full_table : {true, false}) {
    for (const Pattern& index : {make_noise_pattern(4), make_constant_pattern(7)}) {
      EXPECT_TRUE(matches_pattern(
          open_image_bytes(make_gif(size, {{.index = index, .size = size, .clears_full_table = clears_full_table}}))
              .decode_plane(0),
          size, 1, index));
    }
  }
}

TEST_F(Gif, CompositesFramesInAnyReadOrder) {
  const Pattern get_ascending_index = [](int x, int, int) { return 5 + x; };
  const ImageFile file = open_image_bytes(make_gif({4, 1}, {{make_constant_pattern(1), {3, 1}},
                                                            {make_constant_pattern(2), {1, 1}, 0, 3},
                                                            {make_constant_pattern(3), {1, 1}, 1, 2},
                                                            {get_ascending_index, {2, 1}, 2, 1, 5}}));
  // 0 is transparent.
  const std::array<std::array<int, 4>, 4> expected{{{1, 1, 1, 0}, {2, 1, 1, 0}, {1, 3, 1, 0}, {1, 0, 1, 6}}};
  ASSERT_EQ(file.get_info().frame_count, 4);
  for (const int plane : {0, 1, 2, 3, 2, 0, 3}) {
    const Pattern get_expected_value = [&](int x, int, int) { return expected.at(plane).at(x); };
    EXPECT_TRUE(matches_pattern(file.decode_plane(plane), {4, 1}, 1, get_expected_value)) << plane;
    EXPECT_TRUE(matches_validity(file.decode_plane(plane), get_expected_value)) << plane;
  }
}

TEST_F(Gif, RejectsCanvasTooLargeForFileSize) {
  EXPECT_THAT(get_read_error(write_test_file("a.gif", make_gif({30000, 30000}, {{make_constant_pattern(1), {1, 1}}}))),
              HasSubstr("canvas of 30000 x 30000"));
}

TEST_F(Gif, RejectsTruncationAndHandlesCorruption) {
  const std::string file = make_gif({60, 60}, {{make_noise_pattern(256), {60, 60}}});
  expect_rejects_truncation(file, 1);
  expect_handles_corruption(file);
}

}  // namespace
}  // namespace limen::test
