#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

// XXH3 hashes. Unlike std::hash, they are stable across machines and builds, so they can be persisted.
namespace limen {

uint64_t hash_text(std::string_view text);

/// Returns the 128-bit hash of the entire file, in hexadecimal. Throws FileError.
std::string hash_file(const std::filesystem::path& path);

/// Hashes the file size and 64 KiB of evenly spaced blocks, to avoid reading the entire file. Throws FileError.
uint64_t hash_file_sample(const std::filesystem::path& path);

}  // namespace limen
