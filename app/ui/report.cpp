#include "app/ui/report.hpp"

#include <format>
#include <fstream>

#include "app/io/units.hpp"
#include "gpu/core/formatting.hpp"
#include "gpu/recipe/step_text.hpp"

namespace limen::gui {

void write_report(const std::filesystem::path& path, AppContext& context, const Ui& ui, int frame) {
  std::string text;
  const auto append_line = [&](std::string_view key, const auto& value) { text += std::format("{}={}\n", key, value); };
  Session& session = context.session;
  append_line("frame", frame);
  append_line("busy", session.is_busy());
  append_line("studying", context.queries.is_busy() || context.sheet.is_busy() || context.autosaver.is_busy());
  append_line("size", std::format("{} {}", int(ImGui::GetIO().DisplaySize.x), int(ImGui::GetIO().DisplaySize.y)));
  append_line("mouse_down", ImGui::IsAnyMouseDown());
  append_line("typing", ImGui::GetIO().WantTextInput);
  append_line("pointer", std::format("{:.0f} {:.0f}", ImGui::GetIO().MousePos.x, ImGui::GetIO().MousePos.y));
  append_line("focus", ui.focus.widget_id);
  append_line("view", get_view_info(context.state.view).title);
  append_line("ui_scale", ui.scale);
  if (!ui.tooltip_text.empty()) append_line("tooltip", escape_non_printable(ui.tooltip_text));
  for (const std::string& elided : ui.elided_texts) append_line("elided", escape_non_printable(elided));
  for (const Notice& notice : session.notices.get_notices()) append_line("notice", escape_non_printable(notice.text));
  for (const Document& document : session.documents.get_documents()) append_line("image", document.get_name());
  if (const Preview* preview = session.previews.get_preview()) {
    append_line("shown", escape_non_printable(get_image_file(*preview->request.image).get_path().filename()));
    append_line("plane", *preview->request.plane + 1);
    for (const Step& step : preview->get_steps()) append_line("step", format_step(step));
    append_line("selected_layer", preview->request.recipe.layers[preview->options.layer_index].name);
    for (size_t i = 0; i < preview->evaluation.layers.size(); ++i) {
      const Mask& mask = preview->evaluation.layers[i].get_last_result().mask;
      append_line("layer",
                  std::format("{} {}", preview->request.recipe.layers[i].name, mask ? mask.get_label_map().count : 0));
    }
    if (!preview->error.empty()) append_line("error", escape_non_printable(preview->error));
  }
  if (const Preview* preview = session.previews.get_displayed_preview();
      preview && context.renderer.get_display_path()) {
    const Viewport viewport = session.documents.get_current_document()->camera.get_viewport();
    append_line("display_path", get_display_path_name(*context.renderer.get_display_path()));
    append_line("interop_refusal", escape_non_printable(context.renderer.get_interop_error()));
    const Size size = preview->final_result.gray.get_size();
    append_line("image_size", std::format("{} {}", size.width, size.height));
    append_line("camera", std::format("{} {} {}", viewport.left, viewport.top, viewport.zoom));
    if (preview->final_result.threshold_bounds)
      append_line("threshold", format_number(*preview->final_result.get_threshold()));
    append_line("estimates", format_estimates(preview->final_result.estimates));
    append_line("contrast", std::format("{} {}", preview->original.contrast.black, preview->original.contrast.white));
    if (preview->final_result.mask) append_line("objects", preview->final_result.mask.get_label_map().count);
    if (preview->final_result.mask) append_line("foreground", preview->final_result.mask.get_pixel_count());
    if (context.state.selection) append_line("selected", context.state.selection->object_index + 1);
    if (context.state.hovered_provenance)
      append_line("pixel", preview->describe_provenance(*context.state.hovered_provenance));
    if (!context.queries.get_fit_description().empty())
      append_line("lesson", escape_non_printable(context.queries.get_fit_description()));
    if (const RecipeProposal* proposal = context.queries.get_proposal()) {
      append_line("proposed_objects", proposal->after.statistics.object_count);
    }
  }
  if (const Document* document = session.documents.get_current_document())
    append_line("pixel_size", escape_non_printable(format_pixel_size(document->get_pixel_size())));
  for (const size_t index : context.sheet.is_shown() ? context.sheet.get_display_order() : std::span<const size_t>()) {
    const BatchGrid::Tile& tile = context.sheet.get_tiles()[index];
    if (!tile.is_current || !tile.result->counts) continue;
    append_line("tile", std::format("{} {}", escape_non_printable(tile.file->get_path().filename()),
                                    tile.result->counts->object_count));
  }
  for (const auto& [id, box] : ui.widget_rects) {
    append_line("at." + escape_non_printable(id),
                std::format("{} {} {} {}", box.left, box.top, box.get_width(), box.get_height()));
  }

  // Write and rename atomically, so that a reader never sees a partial report.
  const std::string temporary = path.native() + ".new";
  std::ofstream(temporary) << text;
  std::filesystem::rename(temporary, path);
}

}  // namespace limen::gui
