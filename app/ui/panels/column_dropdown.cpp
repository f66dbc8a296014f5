#include "app/ui/panels/column_dropdown.hpp"

#include <format>

#include "app/base/file_error.hpp"
#include "app/ui/toolkit/menu.hpp"
#include "gpu/core/name_matching.hpp"

namespace limen::gui {
namespace {

/// Such as "mean_2 (GFP)".
std::string format_column_label(std::string_view name, std::span<const std::string> channel_names) {
  const size_t separator = name.rfind('_');
  const double number = parse_number(name.substr(separator + 1)).value_or(0);
  const auto is_measured = [&](const MeasureInfo& info) { return name.substr(0, separator).ends_with(info.name); };
  if (number < 1 || number > double(channel_names.size()) || std::ranges::none_of(measure_infos, is_measured))
    return escape_non_printable(name);
  return escape_non_printable(std::format("{} ({})", name, channel_names[size_t(number) - 1]));
}

}  // namespace

std::optional<std::string> draw_column_dropdown(Ui& ui, const std::string& id, const Rect& box, std::string_view label,
                                                const TablePreview& table, bool allows_none, std::string_view help) {
  std::vector<MenuItem> items;
  if (allows_none) items.push_back({.label = "none", .is_selected = label.empty()});
  for (const std::string& name : table.column_names) {
    items.push_back(
        {.label = format_column_label(name, table.channel_names), .is_selected = name == label, .key = name});
  }
  const std::optional<size_t> chosen =
      draw_dropdown(ui, id, box, label.empty() ? "none" : format_column_label(label, table.channel_names), items, help);
  if (!chosen) return {};
  return allows_none && chosen == 0 ? "" : table.column_names[*chosen - (allows_none ? 1 : 0)];
}

void edit_limit_column(Ui& ui, const std::string& id, const Rect& box, Step& step, const Field& field,
                       const TablePreview& table) {
  const bool is_optional = field.param.key != find_role_field(step, Role::column)->param.key;
  if (const auto name = draw_column_dropdown(ui, id, box, field.text, table, is_optional, field.param.help))
    set_limit_column(step, field.param.key, *name);
}

}  // namespace limen::gui
