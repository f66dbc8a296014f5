#include <array>
#include <cstring>
#include <numeric>
#include <vector>

#include "app/io/stream/decompress.hpp"

namespace limen {
namespace {

/// Reads variable-width codes, packed MSB-first or LSB-first.
template <bool MsbFirst>
class CodeReader {
 public:
  static constexpr uint32_t no_code = UINT32_MAX;

  explicit CodeReader(ByteStream& source) : source_(&source) {}

  uint32_t read_code(int width) {
    if (bit_count_ < width && !refill_bits(width)) return no_code;
    bit_count_ -= width;
    const uint64_t code = MsbFirst ? bits_ >> bit_count_ : bits_;
    if constexpr (!MsbFirst) bits_ >>= width;
    return code & ((1U << width) - 1);
  }

 private:
  static constexpr size_t bytes_per_refill = 6;

  bool refill_bits(int width) {
    if (input_.size() >= bytes_per_refill) {
      for (size_t i = 0; i < bytes_per_refill; ++i) push_byte();
      return true;
    }
    while (bit_count_ < width) {
      if (input_.empty()) input_ = source_->consume_bytes();
      if (input_.empty()) return false;
      push_byte();
    }
    return true;
  }

  void push_byte() {
    const uint64_t byte = input_.front();
    bits_ = MsbFirst ? bits_ << 8 | byte : bits_ | byte << bit_count_;
    bit_count_ += 8;
    input_ = input_.subspan(1);
  }

  ByteStream* source_;
  Bytes input_;
  uint64_t bits_ = 0;
  int bit_count_ = 0;
};

/// Every table string has already been output, so an entry is a range of `history_` and decoding copies that range. An
/// invalid code ends the stream, which is an error only if the reader requests more bytes.
template <bool MsbFirst>
class LzwStream final : public ByteStream {
 public:
  LzwStream(ByteStream& source, int symbol_bits)
      : symbol_bits_(symbol_bits), clear_code_(1U << symbol_bits), codes_(source), history_(alphabet_size) {
    std::ranges::iota(history_, 0);
    for (uint32_t symbol = 0; symbol < clear_code_; ++symbol) table_[symbol] = {symbol, 1};
    state_ = make_initial_state();
  }

 private:
  static constexpr uint32_t alphabet_size = 256;
  static constexpr int max_width = 12;
  static constexpr uint32_t table_size = 1 << max_width;
  static constexpr uint32_t chunk_size = 16 << 10;
  static constexpr uint32_t copy_unit = 16;
  /// TIFF increases the code width one entry earlier than GIF.
  static constexpr uint32_t early_change = MsbFirst ? 1 : 0;

  struct HistorySpan {
    uint32_t start;
    uint32_t length;
  };

  struct State {
    int width;
    uint32_t next_code;
    HistorySpan previous;
    /// The end of the part of `history_` that table entries refer to.
    uint32_t history_end;
  };

  State make_initial_state() const { return {symbol_bits_ + 1, clear_code_ + 2, {0, 0}, alphabet_size}; }

  Bytes read_next_chunk() override {
    Bytes chunk;
    while (chunk.empty() && !is_finished_) chunk = decode_until_clear_code();
    return chunk;
  }

  Bytes decode_until_clear_code() {
    // Local copies stay in registers; members might be aliased by the bytes written.
    State state = state_;
    CodeReader<MsbFirst> codes = codes_;
    const uint32_t clear_code = clear_code_;
    const uint32_t begin = state.history_end;
    history_.resize(std::max<size_t>(history_.size(), begin + chunk_size + table_size + copy_unit));
    uint8_t* const history = history_.data();

    uint32_t end = begin;
    while (end < begin + chunk_size) {
      const uint32_t code = codes.read_code(state.width);
      const bool has_table_capacity = state.next_code < table_size;
      if (has_table_capacity && state.previous.length > 0) {
        table_[state.next_code++] = {state.previous.start, state.previous.length + 1};
      }
      if (code >= state.next_code || code - clear_code < 2) {
        is_finished_ = code != clear_code;
        state = make_initial_state();
        break;
      }
      if (state.next_code + early_change >= 1U << state.width && state.width < max_width) ++state.width;

      const HistorySpan entry = table_[code];
      for (uint32_t i = 0; i < entry.length; i += copy_unit) {
        std::memmove(history + end + i, history + entry.start + i, copy_unit);
      }
      // If `code` is the newest entry (the KwKwK case), its last byte equals its first byte.
      if (entry.start + entry.length > end) history[end + entry.length - 1] = history[end];
      state.previous = {end, entry.length};
      end += entry.length;
      if (has_table_capacity) state.history_end = end;
    }
    state_ = state;
    codes_ = codes;
    return {history + begin, history + end};
  }

  int symbol_bits_;
  uint32_t clear_code_;
  CodeReader<MsbFirst> codes_;
  State state_{};
  bool is_finished_ = false;
  /// The alphabet, then the output since the table was cleared.
  std::vector<uint8_t> history_;
  std::array<HistorySpan, table_size> table_;
};

}  // namespace

// Used instead of libtiff's decoder because it is 2.0 times as fast (bench_codecs, gray16-lzw-strips.tif).
std::unique_ptr<ByteStream> make_tiff_lzw_stream(ByteStream& source) {
  // The data starts with the clear code, so the first two bytes identify the bit order.
  const Bytes start = source.peek_bytes();
  if (start.size() >= 2 && start[0] == 0 && (start[1] & 1) != 0) return make_gif_lzw_stream(source, 8);
  return std::make_unique<LzwStream<true>>(source, 8);
}

std::unique_ptr<ByteStream> make_gif_lzw_stream(ByteStream& source, int symbol_bits) {
  return std::make_unique<LzwStream<false>>(source, symbol_bits);
}

}  // namespace limen
