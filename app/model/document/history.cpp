#include "app/model/document/history.hpp"

namespace limen::gui {

void History::record_edits(const Edits& edits, int transaction_id) {
  if (edits != *get_current_edits()) {
    const auto now = std::chrono::time_point_cast<EditTime::duration>(std::chrono::system_clock::now());
    push_entry({std::make_shared<const Edits>(edits), now, transaction_id});
  } else if (transaction_id != 0) {
    push_entry({get_current_edits(), get_current_entry().edit_time, transaction_id});
  }
}

void History::push_entry(Entry entry) {
  entries_.resize(++current_index_);
  entries_.push_back(std::move(entry));
}

void History::undo_edit(Edits& edits) {
  record_edits(edits);
  if (!can_undo()) return;
  const std::string edited_layer = get_current_edits()->layers.get_selected_layer().name;
  edits = *entries_[--current_index_].edits;
  // Shows the layer where the undone edit was made.
  if (const std::optional<size_t> index = edits.layers.find_layer(edited_layer)) edits.layers.select_layer(*index);
}

void History::redo_edit(Edits& edits) {
  record_edits(edits);
  if (can_redo()) edits = *entries_[++current_index_].edits;
}

}  // namespace limen::gui
