// The part of DocumentLoader that joins open files into grouped images.

#include <algorithm>
#include <format>
#include <map>
#include <ranges>

#include "app/model/editing/step_transfer.hpp"
#include "app/model/session/document_loader.hpp"
#include "gpu/core/formatting.hpp"

namespace limen::gui {
namespace {

namespace fs = std::filesystem;

/// None for a sample.
std::span<const fs::path> get_document_files(const Document& document) {
  if (const FileGroup* group = document.get_info().group.get()) return group->files;
  return {&document.location.path, document.location.path.is_absolute() ? 1U : 0U};
}

std::set<fs::path> collect_open_files(const DocumentList& documents) {
  return {std::from_range, documents.get_documents() | std::views::transform(get_document_files) | std::views::join};
}

/// The group continues the work on the member that was edited last, or else has the steps of its first.
Document make_group_document(const std::shared_ptr<const ImageFile>& image,
                             const std::map<fs::path, const Document*>& documents_by_file) {
  const FileGroup& group = *image->get_info().group;
  const auto get_edit_time = [&](const fs::path& file) {
    return documents_by_file.at(file)->history.get_current_entry().edit_time;
  };
  const auto member = std::ranges::max_element(group.files, {}, get_edit_time);
  const Document& source = *documents_by_file.at(*member);
  Edits edits = source;
  const auto member_index = size_t(member - group.files.begin());
  const size_t channel = member_index % std::max<size_t>(group.channel_values.size(), 1);
  // Corrections and examples refer to a plane's index, which changes unless the file is in the group's first plane.
  if (member_index != channel || source.get_info().group)
    edits = {transfer_layers(source.layers, {}, SpatialPolicy::copy_source), source.pixel_size_override,
             source.perturbation};
  // A threshold that was tuned on one file stays on that file's channel.
  if (channel > 0 && group.error.empty() && !source.get_info().group && edits.layers.get_layer_count() == 1 &&
      !edits.get_steps().get_channel()) {
    edits.get_steps().set_channel(int(channel) + 1);
  }
  Document document(image, edits);
  document.history = History(edits, get_edit_time(*member));
  document.needs_initial_plane = image->get_info().is_z_stack;
  return document;
}

std::string describe_grouping(const OpenedGroups& opened) {
  const auto readable = std::ranges::find(opened.errors, "");
  if (readable == opened.errors.end()) return {};
  const ImageInfo& info = opened.images[readable - opened.errors.begin()]->get_info();
  if (info.group->channel_values.size() < 2) return "Grouped the files.";
  std::vector<std::string> channels;
  channels.reserve(info.channel_names.size());
  for (const std::string& name : info.channel_names)
    channels.push_back(std::format("{} is {}", channels.size() + 1, name));
  return std::format("Grouped the files. Channel {}.", join_strings(channels, ", "));
}

}  // namespace

GroupOffer* DocumentLoader::get_group_offer() {
  const Document* current = documents_->get_current_document();
  const auto is_offered = [&](const fs::path& file) { return group_offer_->files.contains(file); };
  return group_offer_ && current && std::ranges::any_of(get_document_files(*current), is_offered) ? &*group_offer_
                                                                                                  : nullptr;
}

void DocumentLoader::find_group_offer_async(std::span<const ImageLocation> new_locations) {
  std::set<fs::path> new_files;
  std::set<fs::path> directories;
  for (const ImageLocation& location : new_locations) {
    new_files.insert(location.path);
    directories.insert(location.path.parent_path());
  }
  // With the files that are open already, since a channel's number must mean the same in all groups.
  std::set<fs::path> files = collect_open_files(*documents_);
  std::erase_if(files, [&](const fs::path& file) { return !directories.contains(file.parent_path()); });
  if (files.size() < 2) return;
  run_read_task("", [this, files = std::move(files), new_files = std::move(new_files)](const std::stop_token&) {
    return [this, new_files, offer = find_group_offer(files)] {
      const auto is_new = [&](const fs::path& file) { return new_files.contains(file); };
      if (offer && std::ranges::any_of(offer->suggestion.files, is_new)) group_offer_ = offer;
    };
  });
}

void DocumentLoader::request_group_offer() {
  const FileGroup* group = documents_->get_current_document()->get_info().group.get();
  group_offer_ = {collect_open_files(*documents_), group ? group->pattern : "{image}_{channel}"};
}

void DocumentLoader::accept_group_offer() {
  const GroupOffer offer = *std::exchange(group_offer_, std::nullopt);
  const auto group_open_files = [this, offer,
                                 open_files = collect_open_files(*documents_)](const std::stop_token& stop) {
    GroupOffer open_offer = offer;
    const auto is_closed = [&](const fs::path& file) { return !open_files.contains(file); };
    std::erase_if(open_offer.files, is_closed);
    std::erase_if(open_offer.suggestion.files, is_closed);
    try {
      return TaskTracker::Completion([this, opened = open_offered_groups(open_offer, stop)] { add_groups(opened); });
    } catch (const Error& error) {
      return TaskTracker::Completion([this, offer, message = std::string(error.what())] {
        notices_->set_input_error(message);
        group_offer_ = offer;
      });
    }
  };
  run_read_task("Grouping…", group_open_files);
}

void DocumentLoader::add_groups(const OpenedGroups& opened) {
  Document* current = documents_->get_current_document();
  if (!current) return;
  current->history.record_edits(*current);
  const std::vector current_files(std::from_range, get_document_files(*current));
  std::map<fs::path, const Document*> documents_by_file;
  for (const Document& document : documents_->get_documents()) {
    for (const fs::path& file : get_document_files(document)) documents_by_file.emplace(file, &document);
  }

  notices_->clear_input_error();
  for (const std::string& note : opened.notes) notices_->add_notice(Notice::Kind::warning, note);
  std::vector<Document> group_documents;
  std::set<fs::path> grouped_files;
  std::set<fs::path> group_paths;
  for (const auto& [image, error] : std::views::zip(opened.images, opened.errors)) {
    const FileGroup& group = *image->get_info().group;
    // A member may have been closed while the headers were read.
    if (!std::ranges::all_of(group.files, [&](const fs::path& file) { return documents_by_file.contains(file); }))
      continue;
    Document& document = group_documents.emplace_back(make_group_document(image, documents_by_file));
    document.location = {group.files.front().parent_path() / group.wildcard_name};
    document.is_unreadable = !error.empty();
    if (!error.empty()) notices_->add_notice(Notice::Kind::error, error);
    grouped_files.insert_range(group.files);
    group_paths.insert(document.location.path);
  }
  documents_->remove_documents([&](const Document& document) {
    const auto is_grouped = [&](const fs::path& file) { return grouped_files.contains(file); };
    return !group_paths.contains(document.location.path) &&
           std::ranges::any_of(get_document_files(document), is_grouped);
  });

  DocumentIndices indices = index_documents();
  for (const Document& document : group_documents) {
    // A group that is open already keeps its edits.
    if (indices.emplace(document.location.path, documents_->get_documents().size()).second)
      documents_->add_document(document);
    const size_t index = insert_document(document.file, document.location, document, indices);
    documents_->get_documents()[index].is_unreadable = document.is_unreadable;
    if (!current_files.empty() && std::ranges::contains(get_document_files(document), current_files.front()))
      documents_->select_document(index);
  }
  if (const std::string text = describe_grouping(opened); !text.empty())
    notices_->add_notice(Notice::Kind::success, text);
}

void DocumentLoader::ungroup_documents() {
  std::vector<fs::path> files;
  for (const Document& document : documents_->get_documents()) {
    if (document.get_info().group) files.append_range(document.get_info().group->files);
  }
  documents_->remove_documents([](const Document& document) { return document.get_info().group != nullptr; });
  open_paths(std::move(files));
}

}  // namespace limen::gui
