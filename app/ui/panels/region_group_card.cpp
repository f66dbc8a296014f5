#include "app/ui/panels/region_group_card.hpp"

#include <algorithm>

#include "app/ui/toolkit/widgets.hpp"

namespace limen::gui {
namespace {

bool is_region_entry(const StepEntry& entry) { return get_step_family(entry.filter) == Family::region; }

/// Returns whether the regions are collapsed.
bool draw_region_group_title(Ui& ui, Rect row, StepList& list, size_t region_count) {
  row = row.make_inset(-ui.scale_px(6), 0);
  bool& is_collapsed = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("regions"), true);
  const Button toggle{.icon = is_collapsed ? Icon::collapsed : Icon::expand,
                      .help = is_collapsed ? "Show a card for each shape" : "Hide the shapes' cards"};
  is_collapsed ^= draw_button(ui, "regions.collapse",
                              row.cut_left_strip(ui.scale_px(22)).make_centred_row(ui.scale_px(24)), toggle);
  const bool hides_cards = is_collapsed;
  const Rect remove_box = row.cut_right_strip(ui.scale_px(24)).make_centred_row(ui.scale_px(24));
  if (draw_button(ui, "regions.remove", remove_box,
                  {.icon = Icon::close, .help = "Remove all regions of this layer"})) {
    for (size_t index = list.get_entries().size(); index-- > 0;) {
      if (is_region_entry(list.get_entries()[index])) list.remove_step(index);
    }
  }
  row.cut_right_strip(ui.scale_px(4));
  draw_text(ui, row, "Regions", heading_style);
  draw_text(ui, row, format_count_with_noun(region_count, "shape"), {palette::muted, Font::small, Align::right});
  return hides_cards;
}

}  // namespace

bool draw_region_group_card(Ui& ui, Column& column, StepList& list) {
  constexpr size_t max_ungrouped_count = 3;
  const auto region_count = size_t(std::ranges::count_if(list.get_entries(), is_region_entry));
  if (region_count <= max_ungrouped_count) return false;
  bool hides_cards = false;
  {
    const Card card(ui, column);
    hides_cards = draw_region_group_title(ui, column.allocate_row(38), list, region_count);
  }
  column.add_spacing(metrics::gap);
  return hides_cards;
}

}  // namespace limen::gui
