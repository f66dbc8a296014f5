#include "app/io/content_hash.hpp"

#include <xxhash.h>

#include <array>
#include <format>
#include <memory>
#include <vector>

#include "app/base/file_error.hpp"
#include "app/io/stream/input_file.hpp"
#include "gpu/cpu/parallel.hpp"

namespace limen {
namespace {

/// Chunks are hashed in parallel. Changing their size changes every file's hash.
constexpr uint64_t chunk_bytes = uint64_t{8} << 20;

XXH128_canonical_t hash_range(const InputFile& file, uint64_t begin, uint64_t end) {
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  if (!state) throw std::bad_alloc();
  XXH3_128bits_reset(state.get());
  std::array<uint8_t, size_t{1} << 16> buffer;
  for (uint64_t offset = begin; offset < end; offset += buffer.size()) {
    const std::span bytes(buffer.data(), std::min<uint64_t>(buffer.size(), end - offset));
    file.read_bytes(offset, bytes);
    XXH3_128bits_update(state.get(), bytes.data(), bytes.size());
  }
  XXH128_canonical_t digest;
  XXH128_canonicalFromHash(&digest, XXH3_128bits_digest(state.get()));
  return digest;
}

}  // namespace

uint64_t hash_text(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

std::string hash_file(const std::filesystem::path& path) {
  return call_with_path_context(path, [&] {
    const InputFile file(path);
    std::vector<XXH128_canonical_t> digests(file.get_size() / chunk_bytes + 1);
    cpu::run_chunks(digests.size(), [&](size_t index) {
      digests[index] = hash_range(file, index * chunk_bytes, std::min((index + 1) * chunk_bytes, file.get_size()));
    });
    const XXH128_hash_t hash = XXH3_128bits(digests.data(), digests.size() * sizeof(XXH128_canonical_t));
    return std::format("{:016x}{:016x}", hash.high64, hash.low64);
  });
}

uint64_t hash_file_sample(const std::filesystem::path& path) {
  constexpr uint64_t block_count = 4;
  constexpr size_t block_bytes = size_t{16} << 10;
  return call_with_path_context(path, [&] {
    const InputFile file(path);
    std::string sample = std::to_string(file.get_size());
    for (uint64_t index = 0; index < block_count; ++index) {
      sample += file.read_text(file.get_size() * index / block_count, block_bytes);
    }
    return hash_text(sample);
  });
}

}  // namespace limen
