#include "app/io/file_group.hpp"

#include <algorithm>
#include <format>

#include "app/io/units.hpp"
#include "gpu/core/formatting.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

/// Everything that the files of a group must have in common.
std::string describe_layout(const ImageInfo& info) {
  std::string text = std::format("{} x {}, {}", info.size.width, info.size.height, info.format_bit_depth());
  if (info.value_unit) text += std::format(", calibrated values ({})", *info.value_unit);
  if (info.get_channel_count() > 1)
    text += std::format(", {} channels{}", info.get_channel_count(), info.is_rgb ? " (RGB)" : "");
  if (info.get_plane_count() > 1) text += std::format(", {} z x {} t", info.slice_count, info.frame_count);
  return text;
}

void check_members(const FileGroup& group, std::span<const ImageFile> members) {
  const ImageFile& first = members.front();
  const auto get_name = [](const ImageFile& file) { return file.get_path().filename().native(); };
  const auto check_axis = [&](std::span<const std::string> values, int count, std::string_view axis,
                              std::string_view noun) {
    if (values.empty() || count == 1) return;
    throw Error(
        std::format("{} has {} {}, but with {{{}}} each file must have one", get_name(first), count, noun, axis));
  };
  check_axis(group.channel_values, first.get_info().get_channel_count(), "channel", "channels");
  check_axis(group.z_values, first.get_info().slice_count, "z", "slices");
  check_axis(group.t_values, first.get_info().frame_count, "t", "time points");
  for (const ImageFile& member : members) {
    const auto check_equal = [&](const std::string& expected, const std::string& actual) {
      if (actual == expected) return;
      throw Error(
          std::format("the files differ: {} is {}, but {} is {}", get_name(first), expected, get_name(member), actual));
    };
    if (!member.get_info().is_uniform || !member.get_info().plane_scales.empty()) {
      throw Error(std::format("the pages of {} differ in size, pixel type or scale", get_name(member)));
    }
    check_equal(describe_layout(first.get_info()), describe_layout(member.get_info()));
    const auto describe_scale = [](const Calibration& scale) {
      return scale ? format_pixel_size(scale.pixel_size) + " per pixel" : "not calibrated";
    };
    check_equal(describe_scale(first.get_info().calibration), describe_scale(member.get_info().calibration));
  }
}

ImageInfo make_group_info(const FileGroup& group, std::span<const ImageFile> members) {
  ImageInfo info = members.front().get_info();
  info.group = std::make_shared<const FileGroup>(group);
  if (members.size() == 1) return info;
  info.software.clear();
  if (!group.channel_values.empty()) {
    info.channel_names.clear();
    info.channel_colours.clear();
    for (const std::string& value : group.channel_values) {
      const bool is_number = value.find_first_not_of("0123456789") == std::string::npos;
      info.channel_names.push_back(escape_non_printable(is_number ? group.channel_prefix + value : value));
    }
  }
  if (!group.t_values.empty()) info.frame_count = int(group.t_values.size());
  if (!group.z_values.empty()) {
    info.slice_count = int(group.z_values.size());
    info.is_z_stack = info.slice_count > 1;
  }
  for (const ImageFile& member : members.subspan(1)) {
    info.companion_files.push_back(member.get_path());
    info.companion_files.append_range(member.get_info().companion_files);
    info.has_alpha |= member.get_info().has_alpha;
    if (member.get_info().no_data != info.no_data) info.no_data.reset();
  }
  return info;
}

/// Joins one plane of files that have one channel each. A file's invalid pixels are invalid in its channel only.
MultiChannelImage read_channel_files(std::span<const ImageFile> members, int plane) {
  MultiChannelImage joined;
  for (const ImageFile& member : members) {
    const MultiChannelImage part = member.decode_plane(plane);
    if (joined.channels.empty()) {
      joined.value_offset = part.value_offset;
    } else if (part.value_offset != joined.value_offset || part.channels[0].index() != joined.channels[0].index()) {
      throw FileError(member.get_path(),
                      "has values too far from those of the group's first channel to be stored with them");
    }
    joined.channels.push_back(part.channels[0]);
    const BitMask band_valid = part.channel_valid.empty() ? BitMask() : part.channel_valid[0];
    joined.channel_valid.push_back(restrict_mask(part.valid, band_valid));
  }
  if (std::ranges::none_of(joined.channel_valid, [](const BitMask& mask) { return bool(mask); }))
    joined.channel_valid.clear();
  return joined;
}

}  // namespace

std::string FileGroup::format_name() const {
  std::vector<std::string> assignments;
  assignments.reserve(fields.size());
  for (const auto& [name, value] : fields) assignments.push_back(std::format("{}={}", name, value));
  return assignments.empty() ? "group" : "group " + join_strings(assignments, ", ");
}

ImageFile open_file_group(const FileGroup& group) {
  std::vector<ImageFile> members;
  try {
    if (!group.error.empty()) throw Error(group.error);
    for (const std::filesystem::path& path : group.files) members.emplace_back(path);
    if (members.size() > 1) check_members(group, members);
  } catch (const Error& error) {
    throw FileError(group.files.front(), std::format("{}: {}", group.format_name(), error.what()));
  }

  ImageInfo info = make_group_info(group, members);
  const size_t files_per_plane = std::max<size_t>(group.channel_values.size(), 1);
  auto decode_plane = [files = std::move(members), files_per_plane, slice_count = info.slice_count](int plane) {
    // Each axis runs either across the files or within each file, where it then has length 1.
    const ImageInfo& file_info = files.front().get_info();
    const int z = plane % slice_count;
    const int t = plane / slice_count;
    const size_t position =
        t / file_info.frame_count * (slice_count / file_info.slice_count) + z / file_info.slice_count;
    const int file_plane = t % file_info.frame_count * file_info.slice_count + z % file_info.slice_count;
    const auto plane_files = std::span(files).subspan(position * files_per_plane, files_per_plane);
    return files_per_plane == 1 ? plane_files.front().decode_plane(file_plane)
                                : read_channel_files(plane_files, file_plane);
  };
  return {group.files.front(), std::move(info), std::move(decode_plane)};
}

ImageFile make_unreadable_group_image(const FileGroup& group, const FileError& error) {
  ImageInfo info;
  info.size = {1, 1};
  info.channel_names = make_default_channel_names(1, false);
  info.companion_files.assign(group.files.begin() + 1, group.files.end());
  info.group = std::make_shared<const FileGroup>(group);
  return {group.files.front(), std::move(info), [error](int) -> MultiChannelImage { throw error; }};
}

}  // namespace limen
