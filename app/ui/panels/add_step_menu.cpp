#include "app/ui/panels/add_step_menu.hpp"

#include <format>

#include "app/model/editing/step_search.hpp"
#include "app/tuning/gallery.hpp"
#include "app/ui/toolkit/menu.hpp"

namespace limen::gui {
namespace {

constexpr const char* add_step_popup = "add-step.menu";
constexpr float search_height = 44;

/// The menu items, and the step of each item that is not a heading.
struct StepListing {
  std::vector<MenuItem> items;
  std::vector<std::optional<Step>> steps;
};

/// Groups `matches` by family, unless they are ranked search results.
StepListing make_step_listing(std::span<const Step> matches, bool are_ranked) {
  StepListing listing;
  for (size_t i = 0; i < matches.size(); ++i) {
    if (!are_ranked && (i == 0 || get_step_family(matches[i]) != get_step_family(matches[i - 1]))) {
      listing.items.push_back(MenuItem::make_heading(get_family_title(get_step_family(matches[i]))));
      listing.steps.emplace_back();
    }
    const StepInfo& info = get_step_info(matches[i]);
    const bool names_method = are_ranked && find_role_field(matches[i], Role::method);
    listing.items.push_back({.label = names_method ? std::format("{}: {}", info.title, get_method_title(matches[i]))
                                                   : std::string(info.title),
                             .help = std::format("{}.\n\n{}", info.summary, info.formula),
                             .is_selected = are_ranked && i == 0});
    listing.steps.emplace_back(matches[i]);
  }
  if (matches.empty()) listing.items.push_back({.label = "No step matches", .enabled = false});
  return listing;
}

}  // namespace

std::optional<Step> AddStepMenu::draw_menu_button(Ui& ui, const Rect& box) {
  if (draw_button(ui, "add-step", box, {.label = "Add step", .icon = Icon::add, .variant = Button::Variant::filled})) {
    query_.clear();
    ImGui::OpenPopup(add_step_popup);
  }
  if (!ImGui::IsPopupOpen(add_step_popup)) return {};

  const Steps matches = search_steps(query_);
  const StepListing listing = make_step_listing(matches, !query_.empty());
  const float height = std::min(ui.scale_px(search_height) + measure_menu_height(ui, listing.items), ui.scale_px(640));
  const Popup popup(ui, add_step_popup, box, {ui.scale_px(292), height});
  if (!popup) return {};

  Rect remaining = get_window_rect();
  Rect search = remaining.cut_top_strip(ui.scale_px(search_height)).make_inset(ui.scale_px(10), 0);
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  std::optional<Step> chosen;
  const bool entered = draw_text_box(ui, "add-step.search", search.cut_bottom_strip(ui.scale_px(32)), query_, "Search");
  if (entered && !query_.empty() && !matches.empty()) chosen = matches.front();
  {
    const ScrollArea scroll("filters", remaining);
    if (const auto index = draw_menu_items(ui, "add-step", listing.items)) chosen = listing.steps[*index];
  }
  if (chosen) ImGui::CloseCurrentPopup();
  return chosen;
}

}  // namespace limen::gui
