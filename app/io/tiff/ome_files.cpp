#include "app/io/tiff/ome_files.hpp"

#include <pugixml.hpp>

#include <algorithm>
#include <format>
#include <set>

#include "app/base/file_error.hpp"
#include "app/base/text.hpp"

namespace limen {
namespace {

namespace fs = std::filesystem;

/// Enough for the start tag of the root element.
constexpr size_t xml_prefix_size = 8192;

std::string read_xml(const InputFile& file, size_t max_size) {
  const std::string byte_order = file.read_text(0, 2);
  return byte_order == "II" || byte_order == "MM" ? read_first_description(file) : file.read_text(0, max_size);
}

/// Returns an empty string if the file has no UUID or cannot be read.
std::string read_root_uuid(const fs::path& path) {
  try {
    const std::string xml = read_xml(InputFile(path), xml_prefix_size);
    // pugixml retains the nodes parsed before the error that the truncation causes.
    pugi::xml_document document;
    document.load_buffer(xml.data(), std::min(xml.size(), xml_prefix_size));
    return OmeReference(document.document_element().attribute("UUID").as_string(), {}).uuid;
  } catch (const Error&) {
    return {};
  }
}

std::map<std::string, fs::path> index_files_by_uuid(const fs::path& directory) {
  constexpr std::array extensions{".tif", ".tiff", ".tf2", ".tf8", ".btf", ".ome", ".xml"};
  std::map<std::string, fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry("." / directory, error), end; entry != end; entry.increment(error)) {
    if (!std::ranges::contains(extensions, convert_to_lower_case(entry->path().extension().native()))) continue;
    const fs::path path = directory / entry->path().filename();
    // For duplicate UUIDs, choose the smallest path, so that the result is independent of the listing order.
    fs::path& indexed_path = paths[read_root_uuid(path)];
    if (indexed_path.empty() || path < indexed_path) indexed_path = path;
  }
  return paths;
}

std::string get_display_name(const OmeReference& reference) {
  return escape_non_printable(reference.file_name.empty() ? "UUID " + reference.uuid : reference.file_name);
}

}  // namespace

OmeReference::OmeReference(std::string_view uuid_text, std::string_view name)
    : uuid(convert_to_lower_case(trim_whitespace(uuid_text))), file_name(trim_whitespace(name)) {
  if (constexpr std::string_view prefix = "urn:uuid:"; uuid.starts_with(prefix)) uuid.erase(0, prefix.size());
  std::ranges::replace(file_name, '\\', '/');
}

OmeFileSet::OmeFileSet(const InputFile& file, std::vector<PageEntry> directories)
    : file_(file), file_indices_{{{"", ""}, 0}}, indices_by_path_{{file.get_path().lexically_normal(), 0}} {
  directories_.push_back(std::move(directories));
}

void OmeFileSet::identify_opened_file(const std::string& opened_uuid, std::span<const OmeReference> references,
                                      bool has_own_metadata) {
  const auto mark_opened_file = [&](const auto& is_opened_file) {
    for (const OmeReference& reference : references) {
      if (is_opened_file(reference)) file_indices_[reference] = 0;
    }
    return std::ranges::any_of(references, is_opened_file);
  };
  if (mark_opened_file([&](const OmeReference& other) { return other.file_name == file_.get_path().filename(); }))
    return;
  if (mark_opened_file([&](const OmeReference& other) { return !opened_uuid.empty() && other.uuid == opened_uuid; }))
    return;
  // In a single-file set, a renamed file without a matching UUID still contains the pixels.
  if (has_own_metadata && std::set(references.begin(), references.end()).size() == 1) file_indices_[references[0]] = 0;
}

std::string OmeFileSet::read_metadata(const OmeReference& reference) {
  const std::optional<fs::path> path = locate_file(reference);
  if (!path) {
    throw Error(std::format("its OME metadata is in {}, which is missing; put that file beside it",
                            get_display_name(reference)));
  }
  return call_with_path_context(*path, [&] {
    const InputFile member(*path);
    add_member(member);
    return read_xml(member, SIZE_MAX);
  });
}

std::span<const PageEntry> OmeFileSet::find_directories(const OmeReference& reference) {
  const auto [entry, is_new] = file_indices_.try_emplace(reference);
  std::optional<int>& index = entry->second;
  if (is_new) {
    if (const std::optional<fs::path> path = locate_file(reference)) {
      call_with_path_context(*path, [&] {
        const InputFile member(*path);
        index = add_member(member);
        if (!directories_[*index].empty()) return;
        directories_[*index] = list_directories(member);
        for (PageEntry& page : directories_[*index]) page.file_index = *index;
      });
    } else {
      missing_names_.push_back(get_display_name(reference));
    }
  }
  return index ? std::span(directories_[*index]) : std::span<const PageEntry>();
}

std::optional<fs::path> OmeFileSet::locate_file(const OmeReference& reference) {
  const fs::path directory = file_.get_path().parent_path();
  const fs::path name = fs::path(reference.file_name).lexically_normal();
  const bool is_outside = name.is_absolute() || (!name.empty() && *name.begin() == "..");
  for (const fs::path& relative : {name, name.filename()}) {
    std::error_code ignored_error;
    if (!is_regular_file(directory / relative, ignored_error)) continue;
    // A file with the same name can belong to another acquisition. Outside the directory, require a matching UUID.
    const std::string uuid = read_root_uuid(directory / relative);
    const bool is_unknown = uuid.empty() || reference.uuid.empty();
    if (is_unknown ? !is_outside || relative != name : uuid == reference.uuid) return directory / relative;
  }
  if (reference.uuid.empty()) return {};
  if (!paths_by_uuid_) paths_by_uuid_ = index_files_by_uuid(directory);
  const auto found = paths_by_uuid_->find(reference.uuid);
  return found == paths_by_uuid_->end() ? std::nullopt : std::optional(found->second);
}

int OmeFileSet::add_member(const InputFile& member) {
  const auto [entry, is_new] =
      indices_by_path_.try_emplace(member.get_path().lexically_normal(), int(directories_.size()));
  if (is_new) {
    member_files_.push_back({member.get_path(), member.get_version()});
    directories_.emplace_back();
  }
  return entry->second;
}

}  // namespace limen
