#include "app/recipe_io/provenance.hpp"

#include <algorithm>
#include <format>

#include "app/base/output_file.hpp"
#include "app/base/text.hpp"
#include "app/io/content_hash.hpp"
#include "app/io/units.hpp"
#include "app/recipe_io/label_files.hpp"
#include "app/recipe_io/recipe_file.hpp"
#include "gpu/recipe/step_order.hpp"
#include "gpu/recipe/step_text.hpp"

namespace limen {
namespace {

constexpr std::string_view provenance_prefix = "Limen ";

/// File names can contain arbitrary bytes, but TIFF text tags allow only ASCII.
std::string encode_percent_escapes(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes) {
    text += byte > ' ' && byte < 0x7F && byte != '%' ? std::string(1, char(byte)) : std::format("%{:02X}", byte);
  }
  return text;
}

std::string decode_percent_escapes(std::string_view text) {
  std::string bytes;
  for (size_t i = 0; i < text.size(); ++i) {
    auto byte = uint8_t(text[i]);
    if (byte == '%' && i + 2 < text.size()) {
      std::from_chars(&text[i + 1], &text[i + 1] + 2, byte, 16);
      i += 2;
    }
    bytes += char(byte);
  }
  return bytes;
}

/// Stores the request's channel as a step in each layer that admits one, so that the recipe alone repeats the result.
EvaluationRequest convert_channel_to_steps(EvaluationRequest request) {
  if (!request.channel) return request;
  bool is_channel_needed = false;
  for (Layer& layer : request.recipe.layers) {
    if (!uses_default_channel(layer.steps)) continue;
    if (std::ranges::contains(layer.steps, Family::colour, get_step_family)) {
      is_channel_needed = true;
    } else {
      layer.steps.insert(layer.steps.begin(), parse_step(std::format("channel number={}", *request.channel + 1)));
    }
  }
  if (!is_channel_needed) request.channel.reset();
  return request;
}

}  // namespace

Provenance Provenance::select_layer(size_t layer_index) const {
  Provenance selected = *this;
  if (request.recipe.layers.size() > 1) selected.layer_name = request.recipe.layers[layer_index].name;
  return selected;
}

std::string Provenance::format_settings() const {
  const EvaluationRequest stored = convert_channel_to_steps(request);
  std::string lines;
  if (!group_pattern.empty()) lines += std::format("group={}\n", encode_percent_escapes(group_pattern));
  if (!layer_name.empty()) lines += std::format("layer={}\n", encode_percent_escapes(layer_name));
  if (stored.plane) lines += std::format("plane={}\n", *stored.plane + 1);
  if (stored.channel) lines += std::format("channel={}\n", *stored.channel + 1);
  if (stored.pixel_size || stored.adopts_dpi) {
    lines += std::format("pixel-size={}\n", stored.pixel_size ? format_exact_pixel_size(*stored.pixel_size) : "dpi");
  }
  return lines + format_recipe(stored.recipe);
}

std::string Provenance::format_text(std::string_view kind, const std::filesystem::path& output) const {
  const auto source = (resolve_parent_directory(image_path) / image_path.filename())
                          .lexically_relative(resolve_parent_directory(output));
  return std::format("{}{}\nimage={}\nimage-hash={}\nversion={}\n{}", provenance_prefix, kind,
                     encode_percent_escapes(source.native()), image_hash.empty() ? compute_image_hash() : image_hash,
                     get_program_version(), format_settings());
}

std::string Provenance::compute_image_hash() const {
  return (request.image ? hash_image(get_image_file(*request.image)) : hash_image(ImageFile(image_path))) +
         hash_label_files(request.recipe, image_path);
}

std::string hash_image(const ImageFile& file) {
  std::string companion_hashes;
  for (const std::filesystem::path& path : file.get_info().companion_files) companion_hashes += hash_file(path);
  return hash_file(file.get_path()) +
         (companion_hashes.empty() ? "" : std::format("-{:016x}", hash_text(companion_hashes)));
}

std::string_view get_program_version() { return LIMEN_VERSION; }

std::string_view get_exported_kind(const ImageInfo& info) {
  const std::string_view text = info.software;
  const size_t end = text.find("\nimage=");
  if (!text.starts_with(provenance_prefix) || end == std::string_view::npos) return {};
  return text.substr(provenance_prefix.size(), end - provenance_prefix.size());
}

std::optional<Provenance> read_provenance(const ImageFile& file) {
  if (get_exported_kind(file.get_info()).empty()) return {};
  const std::string_view text = file.get_info().software;
  const std::string_view lines = text.substr(0, text.find("\n{"));
  return call_with_path_context(file.get_path(), [&] {
    Provenance provenance{.image_path = (resolve_parent_directory(file.get_path()) /
                                         decode_percent_escapes(find_line_value(lines, "image")))
                                            .lexically_normal(),
                          .image_hash = std::string(find_line_value(lines, "image-hash")),
                          .group_pattern = decode_percent_escapes(find_line_value(lines, "group")),
                          .layer_name = decode_percent_escapes(find_line_value(lines, "layer"))};
    EvaluationRequest& request = provenance.request;
    request.recipe = parse_recipe(text.substr(lines.size()));
    const auto read_index = [&](std::string_view key) {
      const double number = parse_leading_number(find_line_value(lines, key)).value_or(0);
      return number >= 1 && number <= INT32_MAX ? std::optional(int(number) - 1) : std::nullopt;
    };
    request.plane = read_index("plane");
    request.channel = read_index("channel");
    const std::string_view size = find_line_value(lines, "pixel-size");
    request.adopts_dpi = size == "dpi";
    if (!size.empty() && !request.adopts_dpi) request.pixel_size = parse_pixel_size(size);
    return provenance;
  });
}

}  // namespace limen
