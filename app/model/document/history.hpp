#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <vector>

#include "app/model/document/layer_list.hpp"
#include "app/tuning/examples.hpp"
#include "gpu/recipe/levels.hpp"

namespace limen::gui {

/// The user's edits of one image: the state that undo reverts and autosave stores.
struct Edits {
  LayerList layers;
  /// Overrides the file's calibration.
  std::optional<PixelSize> pixel_size_override = {};
  /// Overrides the default perturbation of the sensitivity analysis.
  std::optional<Perturbation> perturbation = {};
  std::vector<Stroke> strokes = {};
  std::shared_ptr<const GroundTruth> ground_truth = {};

  /// Those of the selected layer.
  StepList& get_steps() { return layers.get_selected_layer().steps; }
  const StepList& get_steps() const { return layers.get_selected_layer().steps; }

  bool operator==(const Edits&) const = default;
};

using EditTime = std::chrono::sys_time<std::chrono::microseconds>;

/// The undo history of one image.
class History {
 public:
  struct Entry {
    /// Immutable, so other threads may read it.
    std::shared_ptr<const Edits> edits;
    /// When the user made these edits, in this session or an earlier one. Empty for an unedited image.
    std::optional<EditTime> edit_time = {};
    /// Entries of several images that share a nonzero id are undone and redone together.
    int transaction_id = 0;
    /// Whether `edits` were restored from a snapshot.
    bool is_restored = false;
  };

  explicit History(const Edits& initial_edits, std::optional<EditTime> edit_time = {})
      : entries_{{std::make_shared<const Edits>(initial_edits), edit_time}} {}

  /// Adds an entry if `edits` have changed, or always for a nonzero `transaction_id`. Call it between gestures.
  void record_edits(const Edits& edits, int transaction_id = 0);
  /// Appends `entry`, discarding the redo entries.
  void push_entry(Entry entry);

  /// The entry last recorded, or selected by undo or redo.
  const Entry& get_current_entry() const { return entries_[current_index_]; }
  const std::shared_ptr<const Edits>& get_current_edits() const { return get_current_entry().edits; }
  const Entry& get_first_entry() const { return entries_.front(); }

  /// The `transaction_id` of the entry that undo_edit() would revert, or redo_edit() would apply; 0 if there is none.
  int get_undo_transaction_id() const { return get_current_entry().transaction_id; }
  int get_redo_transaction_id() const { return can_redo() ? entries_[current_index_ + 1].transaction_id : 0; }

  bool can_undo() const { return current_index_ > 0; }
  bool can_redo() const { return current_index_ + 1 < entries_.size(); }
  void undo_edit(Edits& edits);
  void redo_edit(Edits& edits);

 private:
  std::vector<Entry> entries_;
  size_t current_index_ = 0;
};

}  // namespace limen::gui
