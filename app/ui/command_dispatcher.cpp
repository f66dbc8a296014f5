#include <GLFW/glfw3.h>

#include <algorithm>
#include <format>

#include "app/ui/app_context.hpp"
#include "app/ui/commands.hpp"

namespace limen::gui {

bool CommandDispatcher::is_enabled(std::string_view id) const {
  return !get_command(id).condition || get_command(id).condition(*context_);
}

void CommandDispatcher::run_command(std::string_view id) const {
  if (is_enabled(id)) get_command(id).action(*context_);
}

void CommandDispatcher::run_shortcut(KeyPress press) const {
  // Many keyboards need Shift for a plus or a digit.
  if (press.modifiers == GLFW_MOD_SHIFT) press.modifiers = 0;
  if (press.key == 0) return;
  const auto found = std::ranges::find(get_all_commands(), press, &Command::shortcut);
  if (found != get_all_commands().end()) run_command(found->id);
}

void CommandDispatcher::draw_command_button(Ui& ui, const std::string& id, const Rect& box, Button button_spec) const {
  const std::string help = get_command(id).format_tooltip();
  button_spec.help = help;
  button_spec.enabled = is_enabled(id);
  if (draw_button(ui, id, box, button_spec)) run_command(id);
}

bool CommandDispatcher::can_save(const SaveKind& kind) const {
  if (kind.content == SaveKind::Content::recipe) return context_->session.documents.get_current_document() != nullptr;
  const Preview* preview = context_->session.previews.get_displayed_preview();
  return preview && preview->outcome == Preview::Outcome::completed &&
         (preview->final_result.mask || !kind.is_mask_required());
}

void CommandDispatcher::prompt_to_save(const SaveKind& kind, bool saves_all_planes) const {
  Session& session = context_->session;
  const Document& document = *session.documents.get_current_document();
  const SaveRequest request{kind, session.compute.make_request(document), saves_all_planes, document.perturbation,
                            document.layers.get_selected_index()};
  context_->file_chooser.request_paths(
      {FileRequest::Kind::save, std::format("Save: {}{}", kind.title, saves_all_planes ? ", all planes" : ""),
       session.loader.get_working_directory(), request.suggest_file_name(), [&session, request](auto paths) {
         session.loader.set_working_directory(paths.front().parent_path());
         session.saver.start_save(request, paths.front());
       }});
}

void CommandDispatcher::prompt_to_export() const {
  Session& session = context_->session;
  const std::filesystem::path& directory = session.loader.get_working_directory();
  context_->file_chooser.request_paths(
      {FileRequest::Kind::save, "Export all: name a new folder", directory, find_unused_directory_name(directory),
       [&session, jobs = context_->sheet.make_export_jobs(), choice = context_->sheet.export_choice](auto paths) {
         session.saver.start_batch_export(make_export_request(jobs, choice, paths.front()));
       }});
}

void CommandDispatcher::prompt_for_ground_truth() const {
  context_->file_chooser.request_paths({FileRequest::Kind::open_file, "Open a truth mask",
                                        context_->session.loader.get_working_directory(), "",
                                        [this](auto paths) { load_ground_truth(paths.front()); }});
}

void CommandDispatcher::copy_text(std::function<std::string()> make_text, std::string success_message) const {
  context_->session.saver.start_text_copy(std::move(make_text), std::move(success_message));
}

void CommandDispatcher::load_ground_truth(const std::filesystem::path& path, std::optional<bool> is_inverted) const {
  Session& session = context_->session;
  const Document* document = session.documents.get_current_document();
  if (!document) return;
  // The planes of a file may differ in size.
  const Preview* preview = session.previews.get_displayed_preview();
  session.loader.load_ground_truth(
      path, preview ? preview->final_result.get_warp().source_size : document->get_info().size, is_inverted);
}

}  // namespace limen::gui
