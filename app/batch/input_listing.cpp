#include "app/batch/input_listing.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <format>
#include <map>
#include <ranges>
#include <set>
#include <unordered_map>

#include "app/base/text.hpp"
#include "app/io/directory_scan.hpp"
#include "app/recipe_io/provenance.hpp"
#include "gpu/core/formatting.hpp"

namespace limen {
namespace {

namespace fs = std::filesystem;

enum class CandidateRole { input, sidecar, companion, output };

struct Candidate {
  fs::path path;
  /// `path` with its directory canonicalized. Symlinks to the same image keep distinct keys, because each name has its
  /// own outputs.
  std::string key;
  size_t path_index;
  /// False if found by scanning a directory.
  bool is_explicit;
  CandidateRole role = CandidateRole::input;

  /// From the headers. Empty unless Limen wrote the file.
  std::string exported_kind = {};
  fs::path source = {};
  std::vector<fs::path> companion_files = {};
  std::vector<std::string> warnings = {};
};

/// Leaves `candidate` unchanged if the file cannot be opened; the error is reported when it is decoded.
void read_headers(Candidate& candidate) {
  try {
    const ImageFile file(candidate.path);
    candidate.companion_files = file.get_info().companion_files;
    candidate.warnings = file.get_info().warnings;
    candidate.exported_kind = get_exported_kind(file.get_info());
    if (const std::optional<Provenance> provenance = read_provenance(file)) candidate.source = provenance->image_path;
  } catch (const std::exception&) {
    return;
  }
}

class InputLister {
 public:
  explicit InputLister(NamedOutputs named_outputs) : named_outputs_(named_outputs) {}

  void add_path(const fs::path& path, size_t path_index) {
    if (std::error_code ignored_error; !is_directory(path, ignored_error)) {
      return add_candidate(path, path_index, true);
    }
    try {
      const DirectoryContents contents = scan_directory(path);
      for (const fs::path& image : contents.images) add_candidate(image, path_index, false);
      subdirectories_[path] = contents.subdirectories;
      add_note(path, "hidden images", contents.hidden_images);
      add_note(path, "images in formats that Limen does not read", contents.unsupported_images);
      if (contents.images.empty()) throw FileError(path, "the folder holds no images");
    } catch (const FileError& error) {
      listing_.errors.emplace_back(error.what());
    }
  }

  InputListing build_listing(const std::stop_token& stop) && {
    report_subdirectories();
    mark_sidecars();
    mark_companions(stop);
    mark_outputs();
    std::map<std::pair<fs::path, CandidateRole>, std::vector<fs::path>> skipped;
    for (Candidate& candidate : candidates_) {
      if (candidate.role != CandidateRole::input) {
        skipped[{candidate.path.parent_path(), candidate.role}].push_back(candidate.path);
        continue;
      }
      for (const std::string& warning : candidate.warnings) {
        listing_.notes.push_back(std::format("{}: {}", escape_non_printable(candidate.path), warning));
      }
      listing_.companion_files.append_range(candidate.companion_files);
      listing_.files.push_back(std::move(candidate.path));
      listing_.path_indices.push_back(candidate.path_index);
    }
    for (const auto& [group, files] : skipped) {
      constexpr std::array reasons{"", "GDAL sidecars", "files that are read as part of their OME set",
                                   "Limen's own outputs"};
      add_note(group.first, reasons.at(size_t(group.second)), files);
    }
    return std::move(listing_);
  }

 private:
  std::string make_key(const fs::path& path) {
    const auto [entry, is_new] = canonical_directories_.try_emplace(path.parent_path());
    if (std::error_code ignored_error; is_new)
      entry->second = weakly_canonical("." / path.parent_path(), ignored_error);
    return entry->second.empty() ? path : entry->second / path.filename();
  }

  Candidate* find_candidate(const fs::path& path) {
    const auto found = indices_by_key_.find(make_key(path));
    return found == indices_by_key_.end() ? nullptr : &candidates_[found->second];
  }

  void add_candidate(const fs::path& path, size_t path_index, bool is_explicit) {
    const auto [entry, is_new] = indices_by_key_.try_emplace(make_key(path), candidates_.size());
    if (is_new) candidates_.push_back({path, entry->first, path_index, is_explicit});
    candidates_[entry->second].is_explicit |= is_explicit;
  }

  void add_note(const fs::path& directory, std::string_view reason, std::span<const fs::path> paths) {
    if (!paths.empty()) listing_.notes.push_back(format_skipped_files(directory, reason, paths));
  }

  /// Reports the subdirectories that are not arguments themselves.
  void report_subdirectories() {
    std::error_code ignored;
    std::set<fs::path> listed_directories;
    for (const auto& [directory, children] : subdirectories_) listed_directories.insert(canonical(directory, ignored));
    for (auto& [directory, children] : subdirectories_) {
      std::erase_if(children,
                    [&](const fs::path& child) { return listed_directories.contains(canonical(child, ignored)); });
      add_note(directory, "subdirectories", children);
    }
  }

  /// GDAL appends ".ovr" or ".msk" to the image's name. Overviews found by a scan are skipped even without their image.
  void mark_sidecars() {
    for (Candidate& candidate : candidates_) {
      const std::string extension = convert_to_lower_case(candidate.path.extension().native());
      if (extension != ".ovr" && extension != ".msk") continue;
      const bool has_image = find_candidate(fs::path(candidate.path).replace_extension()) != nullptr;
      if (has_image || (extension == ".ovr" && !candidate.is_explicit && candidates_.size() > 1))
        candidate.role = CandidateRole::sidecar;
    }
  }

  void mark_companions(const std::stop_token& stop) {
    // The representative of a file set must not depend on argument order, or several shards would process the set.
    std::vector<Candidate*> queue;
    queue.reserve(candidates_.size());
    for (Candidate& candidate : candidates_) queue.push_back(&candidate);
    std::ranges::sort(queue, {}, [](const Candidate* candidate) {
      return std::pair(candidate->key.size(), std::string_view(candidate->key));
    });
    // Opening one member of a set opens all members, so the parallel chunk size is reset whenever a set is found.
    constexpr size_t max_chunk_size = 256;
    size_t chunk_size = 1;
    for (std::span rest(queue); !rest.empty() && !stop.stop_requested();) {
      const std::span chunk = rest.first(std::min(chunk_size, rest.size()));
      rest = rest.subspan(chunk.size());
      tbb::parallel_for(size_t{0}, chunk.size(), [&](size_t i) {
        if (chunk[i]->role == CandidateRole::input) read_headers(*chunk[i]);
      });
      chunk_size = std::min(2 * chunk_size, max_chunk_size);
      for (const Candidate* candidate : chunk) {
        if (candidate->role == CandidateRole::companion) chunk_size = 1;
        if (candidate->role != CandidateRole::input) continue;
        for (const fs::path& path : candidate->companion_files) {
          Candidate* const companion = find_candidate(path);
          if (companion && companion != candidate && companion->role == CandidateRole::input)
            companion->role = CandidateRole::companion;
        }
      }
    }
  }

  /// In a directory with original images, a mask or overlay is skipped even if its source was renamed. An exported
  /// filtered image is not, because it can be an input.
  void mark_outputs() {
    std::set<size_t> paths_with_originals;
    for (const Candidate& candidate : candidates_) {
      if (candidate.role == CandidateRole::input && candidate.exported_kind.empty())
        paths_with_originals.insert(candidate.path_index);
    }
    for (Candidate& candidate : candidates_) {
      if (candidate.role != CandidateRole::input || candidate.exported_kind.empty()) continue;
      if (candidate.is_explicit && named_outputs_ == NamedOutputs::read) continue;
      const Candidate* const source = candidate.source.empty() ? nullptr : find_candidate(candidate.source);
      const bool is_in_source_directory = source && source != &candidate &&
                                          fs::path(source->key).parent_path() == fs::path(candidate.key).parent_path();
      const bool is_among_originals = !candidate.is_explicit && candidate.exported_kind != "image" &&
                                      paths_with_originals.contains(candidate.path_index);
      if (is_in_source_directory || is_among_originals) candidate.role = CandidateRole::output;
    }
  }

  NamedOutputs named_outputs_;
  InputListing listing_;
  std::vector<Candidate> candidates_;
  std::unordered_map<std::string, size_t> indices_by_key_;
  std::map<fs::path, fs::path> canonical_directories_;
  /// Keyed by directory argument.
  std::map<fs::path, std::vector<fs::path>> subdirectories_;
};

}  // namespace

std::string format_skipped_files(const fs::path& directory, std::string_view reason, std::span<const fs::path> paths) {
  constexpr size_t max_name_count = 10;
  const auto names = paths | std::views::take(max_name_count) |
                     std::views::transform([](const fs::path& path) { return escape_non_printable(path.filename()); });
  return std::format("{}: skipped {}: {}{}", escape_non_printable(directory.empty() ? "." : directory), reason,
                     join_strings(names, ", "),
                     paths.size() > max_name_count ? std::format(" and {} more", paths.size() - max_name_count) : "");
}

InputListing list_inputs(std::span<const fs::path> paths, const std::stop_token& stop, NamedOutputs named_outputs) {
  InputLister lister(named_outputs);
  for (size_t i = 0; i < paths.size() && !stop.stop_requested(); ++i) lister.add_path(paths[i], i);
  return std::move(lister).build_listing(stop);
}

}  // namespace limen
