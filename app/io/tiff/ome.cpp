#include "app/io/tiff/ome.hpp"

#include <pugixml.hpp>

#include <algorithm>
#include <array>
#include <format>
#include <ranges>
#include <set>

#include "app/base/text.hpp"
#include "app/io/tiff/ome_files.hpp"
#include "app/io/units.hpp"
#include "gpu/core/formatting.hpp"

namespace limen {
namespace {

/// Returns the children of `parent` with the local name `name`, ignoring namespace prefixes.
std::vector<pugi::xml_node> find_child_elements(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node child : parent) {
    const std::string_view qualified_name = child.name();
    if (qualified_name.substr(qualified_name.find(':') + 1) == name) found.push_back(child);
  }
  return found;
}

Calibration read_calibration(pugi::xml_node pixels) {
  const auto read_unit = [&](const std::string& name) {
    return normalize_unit(pixels.attribute((name + "Unit").c_str()).as_string("µm"));
  };
  const std::string unit = read_unit("PhysicalSizeX");
  const auto read_length = [&](const char* name) -> std::optional<double> {
    const double value = pixels.attribute(name).as_double();
    return is_valid_length(value) ? std::optional(convert_length(value, read_unit(name), unit)) : std::nullopt;
  };

  Calibration calibration;
  if (const auto width = read_length("PhysicalSizeX"); width && unit != "px" && unit != "reference frame") {
    calibration = {{*width, read_length("PhysicalSizeY").value_or(*width), unit, read_length("PhysicalSizeZ")}, "OME"};
  }
  const double interval = pixels.attribute("TimeIncrement").as_double();
  const auto seconds = get_seconds_per_unit(pixels.attribute("TimeIncrementUnit").as_string("s"));
  if (is_valid_length(interval) && seconds) calibration.frame_interval = interval * *seconds;
  return calibration;
}

/// {frame, slice, channel}. Lexicographic order sorts by plane, then by channel.
using PlaneIndex = std::array<int, 3>;

/// The time, z and channel axes of one image, and its page order (DimensionOrder).
class Axes {
 public:
  /// `page_samples` is the number of samples in each of the image's pages.
  Axes(pugi::xml_node pixels, int page_samples) {
    const int channel_count = pixels.attribute("SizeC").as_int(1);
    // SizeC counts the samples of an RGB page, which some writers do not state in the channel.
    const bool counts_samples = channel_count % page_samples == 0;
    sizes_ = {pixels.attribute("SizeT").as_int(1), pixels.attribute("SizeZ").as_int(1),
              counts_samples ? channel_count / page_samples : channel_count};
    for (int& size : sizes_) size = std::max(size, 1);

    std::string_view order = trim_whitespace(pixels.attribute("DimensionOrder").as_string());
    if (!std::ranges::is_permutation(order, std::string_view("XYCZT"))) order = "XYCZT";
    for (const char letter : order) {
      if (const size_t axis = std::string_view("TZC").find(letter); axis < sizes_.size()) order_.push_back(axis);
    }
  }

  int get_channel_count() const { return sizes_[2]; }
  int64_t get_plane_count() const { return int64_t{sizes_[0]} * sizes_[1]; }

  bool contains_index(const PlaneIndex& index) const {
    return std::ranges::all_of(order_,
                               [&](size_t axis) { return index.at(axis) >= 0 && index.at(axis) < sizes_.at(axis); });
  }

  /// Advances `index` to the next page. Returns false after the last page.
  bool advance_index(PlaneIndex& index) const {
    for (const size_t axis : order_) {
      if (++index.at(axis) < sizes_.at(axis)) return true;
      index.at(axis) = 0;
    }
    return false;
  }

 private:
  PlaneIndex sizes_{};
  std::vector<size_t> order_;
};

std::vector<pugi::xml_node> list_pixels_elements(pugi::xml_node root) {
  std::vector<pugi::xml_node> elements;
  for (const pugi::xml_node image : find_child_elements(root, "Image"))
    elements.append_range(find_child_elements(image, "Pixels"));
  return elements;
}

/// Builds a StackLayout incrementally, one OME image at a time.
class LayoutBuilder {
 public:
  /// A TiffData element without a UUID refers to `default_file`.
  LayoutBuilder(OmeFileSet& files, OmeReference default_file) : files_(files), default_file_(std::move(default_file)) {}

  OmeReference get_reference(pugi::xml_node data) const {
    const std::vector<pugi::xml_node> uuid = find_child_elements(data, "UUID");
    if (uuid.empty()) return default_file_;
    const OmeReference reference(uuid[0].text().get(), uuid[0].attribute("FileName").as_string());
    return reference == OmeReference("", "") ? default_file_ : reference;
  }

  /// If `has_tiff_data` is false (the document has no TiffData), the image's pages follow those of the previous image.
  void add_image(pugi::xml_node pixels, bool has_tiff_data) {
    const std::vector<pugi::xml_node> entries =
        has_tiff_data ? find_child_elements(pixels, "TiffData") : std::vector<pugi::xml_node>(1);
    if (entries.empty()) return;
    const Axes axes(pixels, find_sample_count(entries));
    std::map<PlaneIndex, const PageEntry*> pages;
    for (const pugi::xml_node data : entries) map_pages(pixels, data, axes, pages);
    if (!is_associated_slide_image(pixels, pages)) add_planes(pixels, axes, pages);
  }

  StackLayout build_layout(std::span<const PageEntry> opened_directories) && {
    const std::vector<std::string>& missing = files_.get_missing_names();
    const std::string missing_files =
        missing.empty() ? ""
                        : std::format("; missing files: {}{}", join_strings(missing | std::views::take(5), ", "),
                                      missing.size() > 5 ? ", ..." : "");
    if (layout_.planes.empty()) throw Error("no plane of its OME metadata has all its channels" + missing_files);
    if (double(layout_.planes.size()) < described_plane_count_) {
      layout_.warnings.push_back(
          std::format("only {} of the {} planes in its OME metadata are complete, and are numbered without gaps{}",
                      layout_.planes.size(), format_number(described_plane_count_), missing_files));
    }
    const auto unused_count = std::ranges::count_if(opened_directories, [&](const PageEntry& page) {
      return page.is_image && !used_directories_.contains(page.address.directory_offset);
    });
    if (unused_count > 0) {
      layout_.warnings.push_back(
          std::format("its OME metadata leaves out {} of its pages, which are not read", unused_count));
    }
    layout_.member_files = files_.get_member_files();
    return std::move(layout_);
  }

 private:
  /// Entries may share directories, so the size of the file does not bound their number.
  static constexpr size_t max_page_count = 1 << 22;

  int find_sample_count(std::span<const pugi::xml_node> entries) {
    for (const pugi::xml_node data : entries) {
      const std::span directories = files_.find_directories(get_reference(data));
      for (size_t ifd = get_first_ifd(data); ifd < directories.size(); ++ifd) {
        if (directories[ifd].is_image) return std::max<int>(directories[ifd].shape.samples_per_pixel, 1);
      }
    }
    return 1;
  }

  size_t get_first_ifd(pugi::xml_node data) const {
    return data ? size_t(data.attribute("IFD").as_llong()) : next_ifd_;
  }

  /// An IFD number counts every directory, thumbnails too.
  void map_pages(pugi::xml_node pixels, pugi::xml_node data, const Axes& axes,
                 std::map<PlaneIndex, const PageEntry*>& pages) {
    const std::span directories = files_.find_directories(get_reference(data));
    PlaneIndex index{data.attribute("FirstT").as_int(), data.attribute("FirstZ").as_int(),
                     data.attribute("FirstC").as_int()};
    const int count =
        data.attribute("PlaneCount").as_int(data.attribute("NumPlanes").as_int(data.attribute("IFD") ? 1 : INT32_MAX));
    bool is_inside = axes.contains_index(index);
    size_t ifd = get_first_ifd(data);
    for (int mapped_count = 0; is_inside && mapped_count < count && ifd < directories.size(); ++ifd) {
      if (++visited_page_count_ > max_page_count)
        throw_unsupported_feature(std::format("OME metadata for over {} pages", max_page_count));
      const PageEntry& page = directories[ifd];
      const bool has_full_size = page.shape.width == pixels.attribute("SizeX").as_uint() &&
                                 page.shape.height == pixels.attribute("SizeY").as_uint();
      if (!page.is_image && (!has_full_size || page.shape.photometric == PHOTOMETRIC_MASK)) {
        if (count == 1) break;
        continue;
      }
      pages[index] = &page;
      if (page.file_index == 0) used_directories_.insert(page.address.directory_offset);
      ++mapped_count;
      is_inside = axes.advance_index(index);
    }
    next_ifd_ = ifd;
  }

  /// Converters store the thumbnail, label and macro photograph of a slide as further images.
  bool is_associated_slide_image(pugi::xml_node pixels, const std::map<PlaneIndex, const PageEntry*>& pages) const {
    constexpr std::array<std::string_view, 6> names{"thumbnail",   "thumbnail image", "label",
                                                    "label image", "macro",           "macro image"};
    return !layout_.planes.empty() && !pages.empty() &&
           pages.begin()->second->shape.width != layout_.planes[0].pages[0].shape.width &&
           std::ranges::contains(names, convert_to_lower_case(pixels.parent().attribute("Name").as_string()));
  }

  /// Adds the planes that have all their channels.
  void add_planes(pugi::xml_node pixels, const Axes& axes, const std::map<PlaneIndex, const PageEntry*>& pages) {
    described_plane_count_ += double(axes.get_plane_count());
    const Calibration calibration = read_calibration(pixels);
    const size_t first_plane = layout_.planes.size();
    std::map<int, int> slice_counts;
    const auto is_same_plane = [](const auto& a, const auto& b) {
      return a.first[0] == b.first[0] && a.first[1] == b.first[1];
    };
    for (const auto channels : pages | std::views::chunk_by(is_same_plane)) {
      if (std::ranges::distance(channels) != axes.get_channel_count()) continue;
      ++slice_counts[channels.front().first[0]];
      StackLayout::Plane& plane = layout_.planes.emplace_back(std::vector<PageEntry>(), calibration);
      for (const auto& [index, page] : channels) plane.pages.emplace_back(*page).options.ignores_palette = true;
    }
    if (slice_counts.empty()) return;

    // Multiple images, or frames with different slice counts, are flattened to one sequence of planes.
    const bool is_regular = first_plane == 0 && std::ranges::all_of(slice_counts, [&](const auto& frame) {
                              return frame.second == slice_counts.begin()->second;
                            });
    layout_.frame_count = is_regular ? int(slice_counts.size()) : 1;
    layout_.is_z_stack = is_regular;
    if (first_plane > 0) return;
    for (const pugi::xml_node channel : find_child_elements(pixels, "Channel")) {
      layout_.channel_names.emplace_back(channel.attribute("Name").as_string());
      // A signed 32-bit RGBA value.
      if (const pugi::xml_attribute colour = channel.attribute("Color"))
        layout_.channel_colours.push_back(int(uint32_t(colour.as_llong()) >> 8));
    }
  }

  OmeFileSet& files_;
  OmeReference default_file_;
  StackLayout layout_;
  /// Offsets of the opened file's directories that are mapped to planes.
  std::set<uint64_t> used_directories_;
  size_t next_ifd_ = 0;
  size_t visited_page_count_ = 0;
  /// A double, because numbers from the file could overflow any integer.
  double described_plane_count_ = 0;
};

/// Returns a null node if `xml` is not OME-XML.
pugi::xml_node parse_root(pugi::xml_document& document, std::string_view xml) {
  const pugi::xml_parse_result result = document.load_buffer(xml.data(), xml.size());
  const std::vector<pugi::xml_node> roots = find_child_elements(document, "OME");
  if (roots.empty()) return {};
  if (!result)
    throw_corrupt_file(std::format("its OME-XML is invalid at byte {}: {}", result.offset, result.description()));
  return roots[0];
}

}  // namespace

std::optional<StackLayout> parse_ome(std::string_view description, const InputFile& file,
                                     std::span<const PageEntry> directories) {
  pugi::xml_document document;
  pugi::xml_node root = description.contains("OME") ? parse_root(document, description) : pugi::xml_node();
  if (!root) return {};
  const std::string opened_uuid = OmeReference(root.attribute("UUID").as_string(), {}).uuid;

  OmeFileSet files(file, {directories.begin(), directories.end()});
  OmeReference metadata_file("", "");
  const std::vector<pugi::xml_node> links = find_child_elements(root, "BinaryOnly");
  const bool has_own_metadata = links.empty() || !list_pixels_elements(root).empty();
  if (!has_own_metadata) {
    metadata_file = {links[0].attribute("UUID").as_string(), links[0].attribute("MetadataFile").as_string()};
    root = parse_root(document, files.read_metadata(metadata_file));
  }

  LayoutBuilder builder(files, metadata_file);
  const std::vector<pugi::xml_node> images = list_pixels_elements(root);
  std::vector<OmeReference> references;
  for (const pugi::xml_node pixels : images) {
    for (const pugi::xml_node data : find_child_elements(pixels, "TiffData"))
      references.push_back(builder.get_reference(data));
  }
  files.identify_opened_file(opened_uuid, references, has_own_metadata);
  for (const pugi::xml_node pixels : images) builder.add_image(pixels, !references.empty());
  return std::move(builder).build_layout(directories);
}

}  // namespace limen
