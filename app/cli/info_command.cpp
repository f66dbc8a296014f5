#include <format>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/cli/inputs.hpp"
#include "app/cli/json_values.hpp"
#include "app/io/image_file.hpp"
#include "app/io/units.hpp"
#include "gpu/core/formatting.hpp"

namespace limen::cli {
namespace {

void print_json(const ImageFile& file) {
  constexpr std::array kinds{"unsigned", "signed", "float"};
  const ImageInfo& info = file.get_info();
  const Calibration& scale = info.calibration;
  Json channel_names = Json::array();
  for (const std::string& name : info.channel_names) channel_names.push_back(escape_non_printable(name));
  const Json line{{"file", make_json_string(file.get_path().native())},
                  {"format", info.format},
                  {"width", info.size.width},
                  {"height", info.size.height},
                  {"bits", info.bits_per_sample},
                  {"sample", kinds.at(size_t(info.sample_kind))},
                  {"colour", make_json_string(info.colour_model)},
                  {"alpha", info.has_alpha},
                  {"no_data", make_json_number(info.no_data)},
                  {"value_unit", info.value_unit ? make_json_string(*info.value_unit) : Json()},
                  {"orientation", info.orientation},
                  {"channels", info.get_channel_count()},
                  {"channel_names", channel_names},
                  {"planes", info.get_plane_count()},
                  {"slices", info.slice_count},
                  {"frames", info.frame_count},
                  {"z_stack", info.is_z_stack},
                  {"uniform", info.is_uniform && info.plane_scales.empty()},
                  {"pixel_width", make_json_number(scale.pixel_size.width)},
                  {"pixel_height", make_json_number(scale.pixel_size.height)},
                  {"unit", make_json_string(scale.pixel_size.unit)},
                  {"scale_source", make_json_string(scale.source)},
                  {"slice_spacing", make_json_number(scale.pixel_size.depth)},
                  {"frame_interval", make_json_number(scale.frame_interval)},
                  {"dpi_x", info.dpi ? make_json_number(info.dpi->x) : Json()},
                  {"dpi_y", info.dpi ? make_json_number(info.dpi->y) : Json()}};
  print_line(line.dump());
}

void print_info_text(const ImageFile& file) {
  const ImageInfo& info = file.get_info();
  const Calibration& scale = info.calibration;
  const auto print_field = [](std::string_view label, std::string_view value) {
    print_line(std::format("  {:<12} {}", label, value));
  };
  print_line(escape_non_printable(file.get_path()));
  print_field("format", info.format);
  print_field("size", std::format("{} x {}", info.size.width, info.size.height));
  if (info.orientation != 1) print_field("orientation", std::format("{}, turned upright", info.orientation));
  print_field("depth", std::format("{} {}{}", info.format_bit_depth(), info.colour_model,
                                   info.has_alpha ? " with transparency" : ""));
  if (info.no_data) print_field("no data", format_number(*info.no_data));
  if (info.value_unit)
    print_field("values", info.value_unit->empty() ? "calibrated" : "calibrated in " + *info.value_unit);
  for (const std::filesystem::path& path : info.companion_files) print_field("read with", escape_non_printable(path));
  print_field("channels", std::format("{} ({})", info.get_channel_count(), join_strings(info.channel_names, ", ")));
  print_field("planes", info.frame_count > 1 ? std::format("{} ({} z x {} t)", info.get_plane_count(), info.slice_count,
                                                           info.frame_count)
                                             : std::to_string(info.get_plane_count()));
  print_field("pixel size",
              scale ? std::format("{}, from {}", format_pixel_size(scale.pixel_size), scale.source) : "not calibrated");
  if (scale.pixel_size.depth)
    print_field("z step", std::format("{:.6g} {}", *scale.pixel_size.depth, scale.pixel_size.unit));
  if (scale.frame_interval) print_field("time step", std::format("{:.6g} s", *scale.frame_interval));
  if (info.dpi) print_field("resolution", std::format("{:.6g} x {:.6g} DPI", info.dpi->x, info.dpi->y));
  if (!info.is_uniform || !info.plane_scales.empty())
    print_field("note", "the planes differ; this describes the first");
}

}  // namespace

int print_info(std::span<const std::filesystem::path> paths, std::string_view group_pattern, bool json) {
  auto [files, is_complete, other_files, groups] = gather_inputs(paths, NamedOutputs::read, group_pattern);
  for (const std::filesystem::path& path : files) {
    try {
      (json ? print_json : print_info_text)(groups.contains(path) ? open_file_group(groups.at(path)) : ImageFile(path));
    } catch (const FileError& error) {
      print_diagnostic(error.what());
      is_complete = false;
    }
  }
  return is_complete ? exit_success : exit_failure;
}

}  // namespace limen::cli
