#pragma once

#include "app/io/decoder.hpp"

namespace limen {

/// Selects a decoder by file signature. Throws for unsupported files, naming the format if it is recognized.
std::unique_ptr<Decoder> open_decoder(const InputFile& file);

/// Whether the file has the signature of a supported format or a known image extension.
bool is_image_candidate(const std::filesystem::path& path);

/// For a file that is_image_candidate() rejects: whether it has the signature or extension of an unsupported image
/// format.
bool is_unsupported_image(const std::filesystem::path& path);

}  // namespace limen
