#include "app/io/tiff/tiff_pixels.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include "app/io/pixels/image_builder.hpp"
#include "app/io/pixels/samples.hpp"
#include "app/io/stream/decompress.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

/// One strip or tile: its position in the image and its byte range in the file.
struct TiffChunk {
  int index;
  BlockPlacement block;
  int row_count;
  uint64_t offset;
  uint64_t byte_count;

  /// GDAL omits blocks that contain no data (sparse files).
  bool is_absent() const { return byte_count == 0; }
};

bool allows_absent_blocks(const TiffHandle& tiff, const TiffPage& page) {
  constexpr uint32_t geo_key_directory = 34735;
  return page.encoding.no_data || page.photometric == PHOTOMETRIC_MASK ||
         TIFFFindField(tiff.get_handle(), geo_key_directory, TIFF_ANY) != nullptr;
}

std::vector<TiffChunk> list_tiff_chunks(const InputFile& file, const TiffHandle& tiff, const TiffPage& page,
                                        uint64_t offset_delta) {
  const Size size = page.encoding.size;
  std::vector<TiffChunk> chunks;
  for (int index = 0; index < page.get_block_count(); ++index) {
    const int grid_index = index % page.get_blocks_per_sample();
    const int x = grid_index % page.get_block_column_count() * page.block_size.width;
    const int y = grid_index / page.get_block_column_count() * page.block_size.height;
    TiffChunk chunk{index,
                    {x, y, std::min(page.block_size.width, size.width - x)},
                    std::min(page.block_size.height, size.height - y),
                    TIFFGetStrileOffset(tiff.get_handle(), index),
                    TIFFGetStrileByteCount(tiff.get_handle(), index)};
    if (page.is_planar) chunk.block.planar_sample = index / page.get_blocks_per_sample();

    if (page.compression == COMPRESSION_OJPEG) {
      // Old-style JPEG offsets are unreliable; libtiff locates the data through other tags.
      chunk.byte_count = 1;
    } else if (chunk.offset == 0 || chunk.byte_count == 0) {
      if (!allows_absent_blocks(tiff, page)) throw Error("the file is cut off or was never finished");
      chunk.byte_count = 0;
    } else {
      if (page.compression == COMPRESSION_NONE && page.decode_path == TiffPage::DecodePath::streams) {
        // Many writers store a wrong byte count; for uncompressed data it can be computed.
        chunk.byte_count = chunk.row_count * page.get_block_stride();
      }
      chunk.offset += offset_delta;
      file.require_range(chunk.offset, chunk.byte_count);
    }
    chunks.push_back(chunk);
  }
  return chunks;
}

/// Uncompressed strips often have only a few rows each, so merging them saves most read calls.
void join_adjacent_strips(const TiffPage& page, std::vector<TiffChunk>& chunks) {
  if (page.is_tiled || page.compression != COMPRESSION_NONE || page.decode_path != TiffPage::DecodePath::streams)
    return;
  std::vector<TiffChunk> joined;
  for (const TiffChunk& chunk : chunks) {
    TiffChunk* const last = joined.empty() ? nullptr : &joined.back();
    if (last && chunk.block.y > 0 && !chunk.is_absent() && !last->is_absent() &&
        last->offset + last->byte_count == chunk.offset) {
      last->row_count += chunk.row_count;
      last->byte_count += chunk.byte_count;
    } else {
      joined.push_back(chunk);
    }
  }
  chunks = std::move(joined);
}

// Serves the LZW and Deflate decoders below; libtiff applies its predictors only to its own decoders' output.
void undo_prediction(const TiffPage& page, const Band& band) {
  const size_t bytes_per_sample = page.encoding.sample.bits / 8;
  const size_t count = size_t(page.block_size.width) * page.get_block_sample_count();
  std::vector<uint8_t> byte_planes;
  for (int y = 0; y < band.row_count; ++y) {
    uint8_t* const row = band.get_row(y);
    if (page.predictor == PREDICTOR_FLOATINGPOINT) {
      // The row is stored as byte planes, most significant first.
      accumulate_row(row, band.stride, page.get_block_sample_count());
      byte_planes.assign(row, row + band.stride);
      std::array<const uint8_t*, 8> planes{};
      for (size_t i = 0; i < bytes_per_sample; ++i) planes.at(i) = &byte_planes[i * count];
      interleave_samples(std::span(planes).first(bytes_per_sample), count, row);
    } else {
      const auto accumulate_words = [&]<class Word>(Word* words) {
        if (page.is_byte_swapped) swap_bytes(words, count);
        accumulate_row(words, count, page.get_block_sample_count());
      };
      if (bytes_per_sample == 1) accumulate_words(row);
      if (bytes_per_sample == 2) accumulate_words(reinterpret_cast<uint16_t*>(row));
      if (bytes_per_sample == 4) accumulate_words(reinterpret_cast<uint32_t*>(row));
      if (bytes_per_sample == 8) accumulate_words(reinterpret_cast<uint64_t*>(row));
    }
  }
}

/// Decodes a Deflate strip or tile in one call and passes it to `put_band`. Returns false if the piece is too large to
/// buffer, or is padded or damaged; make_inflate_stream() then decodes it or reports the cause. libtiff's decoder also
/// calls libdeflate, but accepts damaged data that decodes to more bytes than the strip has.
bool try_inflate_piece(const InputFile& file, const TiffPage& page, const TiffChunk& chunk,
                       const BandFunction& put_band) {
  constexpr size_t max_buffer_size = 2 << 20;
  const size_t stride = page.get_block_stride();
  // A tile is stored whole even where it extends past the image.
  const size_t decoded_size = (page.is_tiled ? page.block_size.height : chunk.row_count) * stride;
  if (decoded_size > max_buffer_size || chunk.byte_count > max_buffer_size) return false;
  const auto buffer = std::make_unique_for_overwrite<uint8_t[]>(decoded_size + Band::padding_bytes + chunk.byte_count);
  const std::span compressed(buffer.get() + decoded_size + Band::padding_bytes, chunk.byte_count);
  file.read_bytes(chunk.offset, compressed);
  if (!try_inflate_buffer(compressed, {buffer.get(), decoded_size})) return false;
  visit_bands({buffer.get(), stride, 0, chunk.row_count}, put_band);
  return true;
}

void decode_chunk_with_streams(const InputFile& file, const TiffPage& page, const TiffChunk& chunk,
                               ImageBuilder& builder) {
  const auto write_decoded_band = [&](const Band& band) {
    if (page.predictor != PREDICTOR_NONE) undo_prediction(page, band);
    builder.write_band(band, chunk.block);
  };
  if (page.compression == COMPRESSION_NONE)
    return read_rows(file, chunk.offset, chunk.row_count, page.get_block_stride(), write_decoded_band);

  const bool is_lzw = page.compression == COMPRESSION_LZW;
  if (!is_lzw && try_inflate_piece(file, page, chunk, write_decoded_band)) return;

  FileStream stored(file, chunk.offset, chunk.byte_count);
  const std::unique_ptr<ByteStream> rows = is_lzw ? make_tiff_lzw_stream(stored) : make_inflate_stream(stored);
  run_band_pipeline(
      chunk.row_count, page.get_block_stride(), [&](const Band& band) { rows->read_bytes(band.get_bytes()); },
      write_decoded_band);
  rows->peek_bytes();
}

/// A per-thread libtiff handle positioned at one page.
class LibtiffReader {
 public:
  LibtiffReader(const InputFile& file, uint64_t directory, const TiffPage& page) : page_(page), tiff_(file, directory) {
    page.configure_handle(tiff_);
  }

  void read_chunk(const TiffChunk& chunk, ImageBuilder& builder) {
    if (page_.decode_path == TiffPage::DecodePath::libtiff_rgba) return read_rgba(chunk, builder);
    const size_t stride = page_.get_block_stride();
    const uint64_t libtiff_stride =
        page_.is_tiled ? TIFFTileRowSize64(tiff_.get_handle()) : TIFFScanlineSize64(tiff_.get_handle());
    if (libtiff_stride != stride) throw_unsupported_feature("this TIFF's mix of compression and colour space");
    if (can_read_scanlines() && chunk.row_count > 4 * compute_band_height(stride) && try_read_scanlines(chunk, builder))
      return;

    // A PackBits tile may omit its rows below the image.
    const bool needs_whole_tile = page_.is_tiled && page_.compression != COMPRESSION_PACKBITS;
    buffer_.assign(stride * (needs_whole_tile ? page_.block_size.height : chunk.row_count) + Band::padding_bytes, 0);
    const auto read_block = page_.is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    check_success(read_block(tiff_.get_handle(), chunk.index, buffer_.data(),
                             tmsize_t(buffer_.size() - Band::padding_bytes)) > 0);
    write_buffer(chunk, stride, builder);
  }

 private:
  /// Whether the codec can decode a large strip one scanline at a time.
  bool can_read_scanlines() const {
    const int codec = page_.compression;
    return !page_.is_tiled && (codec == COMPRESSION_JPEG || codec == COMPRESSION_ZSTD || codec == COMPRESSION_LZMA ||
                               codec == COMPRESSION_PACKBITS);
  }

  void check_success(bool succeeded) {
    // Received faxes often contain a corrupt line, and Group 3 resynchronises at the next line.
    if (page_.compression == COMPRESSION_CCITTFAX3 && tiff_.get_error().starts_with("Bad code word"))
      tiff_.clear_error();
    if (!succeeded || !tiff_.get_error().empty()) tiff_.throw_last_error();
  }

  /// Returns false if a PackBits run crosses the end of a row, which libtiff decodes correctly only in a whole strip.
  bool try_read_scanlines(const TiffChunk& chunk, ImageBuilder& builder) {
    buffer_.resize(page_.get_block_stride() * compute_band_height(page_.get_block_stride()) + Band::padding_bytes);
    for (int y = 0; y < chunk.row_count;) {
      const Band band{buffer_.data(), page_.get_block_stride(), y,
                      std::min(compute_band_height(page_.get_block_stride()), chunk.row_count - y)};
      for (int i = 0; i < band.row_count; ++i, ++y) {
        check_success(TIFFReadScanline(tiff_.get_handle(), band.get_row(i), chunk.block.y + y,
                                       chunk.block.planar_sample.value_or(0)) > 0);
        if (tiff_.has_truncated_run()) return false;
      }
      builder.write_band(band, chunk.block);
    }
    return true;
  }

  void read_rgba(const TiffChunk& chunk, ImageBuilder& builder) {
    TIFFRGBAImage image{};
    std::array<char, 1024> reason{};
    if (TIFFRGBAImageBegin(&image, tiff_.get_handle(), 1, reason.data()) == 0) throw_corrupt_file(reason.data());
    const std::unique_ptr<TIFFRGBAImage, decltype(&TIFFRGBAImageEnd)> image_guard(&image, TIFFRGBAImageEnd);
    // Request the stored orientation, because the RGBA interface mishandles four of the orientations.
    image.req_orientation = image.orientation;
    image.col_offset = chunk.block.x;
    image.row_offset = chunk.block.y;
    const size_t stride = sizeof(uint32_t) * chunk.block.width;
    buffer_.resize(stride * chunk.row_count + Band::padding_bytes);
    check_success(
        TIFFRGBAImageGet(&image, reinterpret_cast<uint32_t*>(buffer_.data()), chunk.block.width, chunk.row_count) != 0);
    write_buffer(chunk, stride, builder);
  }

  void write_buffer(const TiffChunk& chunk, size_t stride, ImageBuilder& builder) {
    visit_bands({buffer_.data(), stride, 0, chunk.row_count},
                [&](const Band& band) { builder.write_band(band, chunk.block); });
  }

  const TiffPage& page_;
  TiffHandle tiff_;
  std::vector<uint8_t> buffer_;
};

void write_zero_chunk(const TiffPage& page, const TiffChunk& chunk, ImageBuilder& builder) {
  std::vector<uint8_t> zeros(page.get_block_stride() + Band::padding_bytes);
  for (int y = 0; y < chunk.row_count; ++y)
    builder.write_band({zeros.data(), page.get_block_stride(), y, 1}, chunk.block);
}

/// Returns the mask, after applying the orientation, of the pixels whose chunks are present in the file.
BitMask make_present_pixel_mask(const TiffPage& page, std::span<const TiffChunk> chunks) {
  Encoding flags;
  flags.size = page.encoding.size;
  flags.orientation = page.encoding.orientation;
  ImageBuilder builder(flags);
  const auto write_flags = [&](TiffChunk chunk) {
    std::vector<uint8_t> row(chunk.block.width, chunk.is_absent() ? 0 : 1);
    chunk.block.planar_sample.reset();
    for (int y = 0; y < chunk.row_count; ++y) builder.write_band({row.data(), row.size(), y, 1}, chunk.block);
  };
  for (const TiffChunk& chunk : chunks) {
    if (chunk.index < page.get_blocks_per_sample() || chunk.is_absent()) write_flags(chunk);
  }
  return std::move(builder).build_image().channels[0] > 0;
}

MultiChannelImage decode_page(const InputFile& file, const TiffHandle& tiff, const PageAddress& address,
                              PageOptions options) {
  const TiffPage page(tiff, options);
  std::vector<TiffChunk> chunks = list_tiff_chunks(file, tiff, page, address.data_offset_delta);
  join_adjacent_strips(page, chunks);

  ImageBuilder builder(page.encoding);
  tbb::enumerable_thread_specific<std::optional<LibtiffReader>> readers;
  const auto read_range = [&](const tbb::blocked_range<size_t>& range) {
    for (const TiffChunk& chunk : std::span(chunks).subspan(range.begin(), range.size())) {
      if (chunk.is_absent()) {
        write_zero_chunk(page, chunk, builder);
      } else if (page.decode_path == TiffPage::DecodePath::streams) {
        decode_chunk_with_streams(file, page, chunk, builder);
      } else {
        std::optional<LibtiffReader>& reader = readers.local();
        if (!reader) reader.emplace(file, address.directory_offset, page);
        reader->read_chunk(chunk, builder);
      }
    }
  };
  // Old-style JPEG can only be decoded sequentially from the start.
  const size_t grain =
      page.compression == COMPRESSION_OJPEG ? chunks.size() : (64 << 10) / page.block_size.get_area() + 1;
  const tbb::blocked_range<size_t> chunk_range(0, chunks.size(), grain);
  chunk_range.is_divisible() ? tbb::parallel_for(chunk_range, read_range) : read_range(chunk_range);

  MultiChannelImage image = std::move(builder).build_image();
  if (page.encoding.no_data && std::ranges::any_of(chunks, &TiffChunk::is_absent)) {
    image.valid = restrict_mask(make_present_pixel_mask(page, chunks), image.valid);
  }
  return image;
}

/// The offset of the mask that is the page's first SubIFD, or 0.
uint64_t find_child_mask(const InputFile& file, const TiffHandle& tiff) {
  uint16_t count = 0;
  const uint64_t* offsets = nullptr;
  if (TIFFGetField(tiff.get_handle(), TIFFTAG_SUBIFD, &count, &offsets) == 0 || count == 0 || offsets[0] == 0) return 0;
  const TiffHandle child(file);
  // Other SubIFDs are overviews, so errors in them do not affect the page.
  const bool is_mask = TIFFSetSubDirectory(child.get_handle(), offsets[0]) != 0 &&
                       child.get_tag<uint32_t>(TIFFTAG_SUBFILETYPE) == FILETYPE_MASK;
  return is_mask ? offsets[0] : 0;
}

}  // namespace

void require_page_data(const InputFile& file, const TiffHandle& tiff, const TiffPage& page) {
  list_tiff_chunks(file, tiff, page, 0);
}

MultiChannelImage read_page(const InputFile& file, const PageAddress& address, PageOptions options) {
  const TiffHandle tiff(file, address.directory_offset);
  MultiChannelImage image = decode_page(file, tiff, address, options);
  if (const uint64_t offset = address.mask_offset != 0 ? address.mask_offset : find_child_mask(file, tiff);
      offset != 0) {
    const AnyImage mask = decode_page(file, TiffHandle(file, offset), {offset}, {true, true}).channels[0];
    if (mask.get_size() == image.get_size()) image.valid = restrict_mask(mask > 0, image.valid);
  }
  return image;
}

}  // namespace limen
