#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "app/ui/editor_context.hpp"

namespace limen::gui {

/// A sortable table with one row per object, whose selection is synchronized with the image. Only visible rows are
/// drawn.
class ObjectsTab {
 public:
  /// Requires a displayed image.
  void draw_tab(Ui& ui, const EditorContext& editor, Rect header, Rect body);

 private:
  /// The horizontal extent of a column. The object number column does not scroll.
  struct ColumnLayout {
    /// As in SortOrder.
    size_t column;
    std::string title;
    float left;
    float right;
    int decimals = 0;
  };

  std::vector<ColumnLayout> compute_column_layout(Ui& ui, const ObjectTable& table, const ImageInfo& info,
                                                  const Rect& rows, const Rect& track);
  void draw_column_headers(Ui& ui, std::span<const ColumnLayout> column_layouts, const Rect& row);
  void draw_rows(Ui& ui, const EditorContext& editor, const ObjectTable& table,
                 std::span<const ColumnLayout> column_layouts, const Rect& rows);
  void draw_statistics(Ui& ui, const ObjectTable& table, std::span<const ColumnLayout> column_layouts, Rect footer);

  /// By column, computed when it is first in view, for the table `summarized_measurements_`.
  std::map<size_t, ColumnStatistics> statistics_;
  std::weak_ptr<const Measurements> summarized_measurements_;
  SortOrder order_;
  /// The scroll position in rows. It is a double because Dear ImGui's float pixel offset skips rows before the
  /// millionth.
  double first_row_ = 0;
  double scroll_x_ = 0;
};

}  // namespace limen::gui
