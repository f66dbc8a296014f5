#include "app/ui/dock/row_selection.hpp"

#include <algorithm>
#include <format>

namespace limen::gui {
namespace {

std::vector<bool> get_selected_flags(const Selection& selection, const ObjectTable& table) {
  if (!selection.is_selected.empty()) return selection.is_selected;
  std::vector<bool> flags(table.get_row_count());
  flags[selection.object_index] = true;
  return flags;
}

void extend_selection(std::optional<Selection>& selection, const ObjectTable& table, uint32_t object, bool is_range) {
  std::vector<bool>& flags = selection->is_selected = get_selected_flags(*selection, table);
  if (is_range) {
    const auto [first, last] = std::minmax({table.get_row_index(selection->object_index), table.get_row_index(object)});
    for (size_t row = 0; row < flags.size(); ++row) flags[table.get_object_index(row)] = row >= first && row <= last;
    return;
  }
  flags[object].flip();
  const auto current = flags[object] ? flags.begin() + object : std::ranges::find(flags, true);
  if (current == flags.end()) return selection.reset();
  selection->object_index = uint32_t(current - flags.begin());
}

}  // namespace

void select_row(const EditorContext& editor, const ObjectTable& table, uint32_t object) {
  const StepResult& step_result = editor.get_preview()->final_result;
  if (table.result_key != step_result.cache_key) return;
  std::optional<Selection>& selection = editor.state.selection;
  const ImGuiIO& io = ImGui::GetIO();
  if (selection && selection->result_key == table.result_key && (io.KeyCtrl || io.KeyShift))
    return extend_selection(selection, table, object, io.KeyShift);
  select_and_reveal_object(editor, object);
}

void select_and_reveal_object(const EditorContext& editor, uint32_t object) {
  const StepResult& step_result = editor.get_preview()->final_result;
  editor.state.selection = {step_result.cache_key, object};
  editor.document.inspected_step_id.reset();
  const LabelMap& objects = step_result.mask.get_label_map();
  const std::array<MeasureRequest, 4> box{
      {{Measure::box_x}, {Measure::box_y}, {Measure::box_width}, {Measure::box_height}}};
  const std::vector<Array<double>> columns = measure_in_file_units(objects, {}, {}, box);
  editor.document.camera.reveal_box({columns[0].fetch_element(object), columns[1].fetch_element(object)},
                                    {columns[2].fetch_element(object), columns[3].fetch_element(object)});
}

void apply_row_commands(const EditorContext& editor, const ObjectTable& table) {
  ViewState& state = editor.state;
  if (table.result_key != editor.get_preview()->final_result.cache_key) return;
  if (state.selects_all_rows)
    state.selection = {table.result_key, table.get_object_index(0), false, std::vector(table.get_row_count(), true)};
  if (!state.copies_rows || !state.selection || state.selection->result_key != table.result_key) return;
  const std::vector<bool> flags = get_selected_flags(*state.selection, table);
  editor.commands.copy_text([table, flags] { return format_table_rows(table, flags); },
                            std::format("Copied {}.", format_count_with_noun(std::ranges::count(flags, true), "row")));
}

}  // namespace limen::gui
