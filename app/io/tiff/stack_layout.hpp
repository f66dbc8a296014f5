#pragma once

#include <filesystem>
#include <span>

#include "app/io/tiff/directories.hpp"

namespace limen {

/// One axis of the array stored in consecutive pages.
struct StackAxis {
  enum class Kind { channel, slice, frame };

  Kind kind;
  int size;
};

/// Another file of a file set, with its version at the time its directories were listed.
struct MemberFile {
  std::filesystem::path path;
  InputFile::Version version;
};

/// The mapping from a file's pages to planes, according to its description.
struct StackLayout {
  struct Plane {
    /// The channels of these pages are concatenated in this order.
    std::vector<PageEntry> pages;
    Calibration calibration;
    /// If true, each page is one image row: its row index is x and its column index is the channel.
    bool has_row_pages = false;
  };

  std::vector<Plane> planes;
  /// Divides the number of planes.
  int frame_count = 1;
  /// `std::nullopt` if the description does not specify it.
  std::optional<bool> is_z_stack;
  /// May have fewer entries than there are channels, and may contain empty strings.
  std::vector<std::string> channel_names;
  /// As 0xRRGGBB. May have fewer entries than there are channels.
  std::vector<int> channel_colours;
  /// Indexed by PageEntry::file_index - 1.
  std::vector<MemberFile> member_files;
  std::vector<std::string> warnings;

  /// Adds each page as a plane.
  void add_plain_pages(std::span<const PageEntry> pages, const Calibration& calibration = {});
  /// Adds the planes of an array and sets `frame_count` from `axes`. The last axis varies fastest, and the product of
  /// the axis sizes equals the number of `pages`.
  void add_array(std::span<const StackAxis> axes, std::span<const PageEntry> pages,
                 const Calibration& calibration = {});
};

}  // namespace limen
