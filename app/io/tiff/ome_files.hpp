#pragma once

#include <deque>
#include <map>

#include "app/io/tiff/stack_layout.hpp"

namespace limen {

/// A file reference in OME-XML. Either field may be empty.
struct OmeReference {
  std::string uuid;
  std::string file_name;

  /// Ignores the white space, case and prefix of `uuid_text`.
  OmeReference(std::string_view uuid_text, std::string_view name);
  auto operator<=>(const OmeReference&) const = default;
};

/// Finds the files of an OME set, by name or, if they were renamed, by UUID.
class OmeFileSet {
 public:
  /// `file`, the one that was opened, must outlive the set.
  OmeFileSet(const InputFile& file, std::vector<PageEntry> directories);

  /// Determines which `references` refer to the opened file, whose root element has the UUID `opened_uuid`.
  void identify_opened_file(const std::string& opened_uuid, std::span<const OmeReference> references,
                            bool has_own_metadata);
  /// Reads the OME-XML from another TIFF or a companion file. Throws if the file is missing.
  std::string read_metadata(const OmeReference& reference);
  /// Returns the directories of the referenced file; empty if it is missing. An empty `reference` means the opened
  /// file.
  std::span<const PageEntry> find_directories(const OmeReference& reference);

  const std::vector<MemberFile>& get_member_files() const { return member_files_; }
  const std::vector<std::string>& get_missing_names() const { return missing_names_; }

 private:
  std::optional<std::filesystem::path> locate_file(const OmeReference& reference);
  int add_member(const InputFile& member);

  const InputFile& file_;
  std::vector<MemberFile> member_files_;
  std::vector<std::string> missing_names_;
  /// Indexed by file index.
  std::deque<std::vector<PageEntry>> directories_;
  /// `std::nullopt` marks a missing file.
  std::map<OmeReference, std::optional<int>> file_indices_;
  std::map<std::filesystem::path, int> indices_by_path_;
  /// The files in the opened file's directory, indexed on first use.
  std::optional<std::map<std::string, std::filesystem::path>> paths_by_uuid_;
};

}  // namespace limen
