#include "app/io/detect.hpp"

#include <array>
#include <format>

#include "app/base/text.hpp"

namespace limen {
namespace {

using namespace std::string_view_literals;
using DecoderFactory = std::unique_ptr<Decoder> (*)(const InputFile&);

constexpr size_t probe_size = 256;

struct Signature {
  size_t offset;
  std::string_view bytes;
  std::string_view format;

  bool matches_header(std::string_view header) const {
    return header.size() > offset && header.substr(offset).starts_with(bytes);
  }
};

/// Recognized only so that the error message can name the format.
constexpr std::array unsupported_signatures{
    Signature{4, "ftypavi", "AVIF"},
    Signature{4, "ftyphe", "HEIC"},
    Signature{4, "ftypmif1", "HEIC"},
    Signature{4, "ftypcrx", "Canon raw"},
    Signature{4, "ftyp", "MP4 video"},
    Signature{8, "AVI ", "AVI video"},
    Signature{8, "WEBP", "WebP"},
    Signature{0, "ZISRAWFILE", "Zeiss CZI"},
    Signature{0, "\xDA\xCE\xBE\x0A", "Nikon ND2"},
    Signature{0, "\x70\0\0\0"sv, "Leica LIF"},
    Signature{128, "DICM", "DICOM"},
    Signature{208, "MAP ", "MRC"},
    Signature{0, "\x89HDF", "HDF5"},
    Signature{0, "SIMPLE  =", "FITS"},
    Signature{0, "\0\0\0\x0CjP"sv, "JPEG 2000"},
    Signature{0, "\xFF\x4F\xFF\x51", "JPEG 2000"},
    Signature{0, "\0\0\0\x0CJXL"sv, "JPEG XL"},
    Signature{0, "\xFF\x0A", "JPEG XL"},
    Signature{0, "\x76\x2F\x31\x01", "OpenEXR"},
    Signature{0, "8BPS", "Photoshop PSD"},
    Signature{0, "%PDF", "PDF"},
    Signature{0, "PK\3\4", "ZIP"},
};

constexpr std::array image_extensions{".png",  ".jpg",  ".jpeg", ".jpe", ".jfif", ".tif", ".tiff", ".btf", ".bmp",
                                      ".tga",  ".gif",  ".pbm",  ".pgm", ".ppm",  ".pnm", ".pam",  ".pfm", ".heic",
                                      ".heif", ".avif", ".webp", ".jp2", ".jxl",  ".czi", ".nd2",  ".lif", ".dcm"};

constexpr std::array unsupported_extensions{
    ".dm3", ".dm4",  ".nii",  ".nrrd", ".nhdr", ".mha", ".mhd", ".mrc", ".ims", ".oib",  ".oif", ".oir", ".vsi",
    ".zvi", ".ser",  ".emd",  ".fits", ".exr",  ".psd", ".raw", ".raf", ".orf", ".rw2",  ".cr3", ".j2k", ".ico",
    ".pcx", ".djvu", ".mrxs", ".svs",  ".ndpi", ".lsm", ".stk", ".dng", ".hdr", ".apng", ".npy"};

bool is_byte_in_set(char byte, std::string_view bytes) { return bytes.contains(byte); }

/// Two letters are too weak a signature alone, so the header's size must be plausible too.
bool is_bmp(std::string_view header) {
  return header.starts_with("BM") && (header.size() < 18 || header.substr(15, 3) == "\0\0\0"sv);
}

bool is_pnm(std::string_view header) {
  if (header.size() < 3 || header[0] != 'P' || !is_byte_in_set(header[1], "1234567Ff")) return false;
  const std::string_view rest = trim_whitespace(header.substr(2));
  return is_byte_in_set(header[2], " \t\r\n#") &&
         (rest.empty() || header[1] == '7' || is_byte_in_set(rest[0], "#0123456789"));
}

/// TGA has no signature, only fields with few valid values.
bool is_tga(std::string_view header) {
  if (header.size() < 18 || header.substr(12, 2) == "\0\0"sv || header.substr(14, 2) == "\0\0"sv) return false;
  constexpr std::string_view depths = "\x08\x0F\x10\x18\x20";
  if (!is_byte_in_set(header[16], depths) || (header[17] & 0xC0) != 0) return false;
  if (header[1] == 1) return is_byte_in_set(header[2], "\x01\x09") && is_byte_in_set(header[7], depths);
  return header[1] == 0 && is_byte_in_set(header[2], "\x02\x03\x0A\x0B");
}

DecoderFactory find_decoder_factory(std::string_view header) {
  const auto has_signature = [&](auto... signatures) { return (header.starts_with(signatures) || ...); };
  if (has_signature("\x89PNG")) return open_png;
  if (has_signature("\xFF\xD8\xFF")) return open_jpeg;
  if (has_signature("II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv)) return open_tiff;
  if (has_signature("GIF87a", "GIF89a")) return open_gif;
  if (has_signature("#?RADIANCE", "#?RGBE")) return open_hdr;
  if (is_bmp(header)) return open_bmp;
  if (is_pnm(header)) return open_pnm;
  return is_tga(header) ? open_tga : nullptr;
}

}  // namespace

std::unique_ptr<Decoder> open_decoder(const InputFile& file) {
  const std::string header = file.read_text(0, probe_size);
  if (header.empty()) throw Error("the file is empty");
  const DecoderFactory make_decoder = find_decoder_factory(header);
  if (make_decoder) return make_decoder(file);
  for (const Signature& signature : unsupported_signatures) {
    if (signature.matches_header(header)) {
      throw Error(std::format("{} files are not supported; convert it to TIFF or PNG", signature.format));
    }
  }
  throw Error("not an image that Limen reads (PNG, JPEG, TIFF, BMP, TGA, GIF, PNM or HDR)");
}

bool is_image_candidate(const std::filesystem::path& path) {
  if (std::ranges::contains(image_extensions, convert_to_lower_case(path.extension().native()))) return true;
  try {
    return find_decoder_factory(InputFile(path).read_text(0, probe_size)) != nullptr;
  } catch (const Error&) {
    return false;
  }
}

bool is_unsupported_image(const std::filesystem::path& path) {
  // "scan.nii.gz" is classified by its inner extension.
  const std::filesystem::path name = convert_to_lower_case(path.filename().native());
  const std::string extension = (name.extension() == ".gz" ? name.stem() : name).extension();
  if (std::ranges::contains(unsupported_extensions, extension) || std::ranges::contains(image_extensions, extension))
    return true;
  try {
    const std::string header = InputFile(path).read_text(0, probe_size);
    // Spreadsheets and text documents are ZIP files too.
    return std::ranges::any_of(unsupported_signatures, [&](const Signature& signature) {
      return signature.format != "ZIP" && signature.matches_header(header);
    });
  } catch (const Error&) {
    return false;
  }
}

}  // namespace limen
