#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/model/document/step_list.hpp"
#include "gpu/recipe/recipe.hpp"

namespace limen::gui {

inline constexpr int layer_colour_count = 8;

struct LayerEntry {
  std::string name;
  StepList steps = StepList();
  /// Below `layer_colour_count`.
  int colour_index = 0;
  bool is_visible = true;

  bool operator==(const LayerEntry&) const = default;
};

/// A recipe while it is being edited. It has at least one layer, all names are valid and distinct, and one layer is
/// selected. The geometry steps stay in whichever layer is first. A method that throws RecipeError changes nothing.
class LayerList {
 public:
  LayerList() : LayerList(Recipe()) {}
  explicit LayerList(const Recipe& recipe);
  /// Throws RecipeError.
  LayerList(std::vector<LayerEntry> layers, size_t selected_index);

  /// Change a name only through rename_layer().
  std::span<LayerEntry> get_layers() { return layers_; }
  std::span<const LayerEntry> get_layers() const { return layers_; }
  size_t get_layer_count() const { return layers_.size(); }
  /// Compares names as a step's reference does.
  std::optional<size_t> find_layer(std::string_view name) const;

  size_t get_selected_index() const { return selected_index_; }
  LayerEntry& get_selected_layer() { return layers_[selected_index_]; }
  const LayerEntry& get_selected_layer() const { return layers_[selected_index_]; }
  void select_layer(size_t index) { selected_index_ = index; }

  /// All layers, hidden or not, with their enabled steps.
  Recipe make_recipe() const;

  /// Appends and selects a layer with an unused name and the least used colour. Throws RecipeError.
  void add_layer(std::span<const Step> steps);
  /// Also updates the steps that name the layer. Throws RecipeError.
  void rename_layer(size_t index, std::string_view name);
  /// Throws RecipeError if it is the only layer, or if an enabled step reads it.
  void remove_layer(size_t index);
  /// Why the layers at `index` and `index + 1` cannot be swapped; empty if they can.
  std::string find_swap_error(size_t index) const;
  /// Throws RecipeError.
  void swap_with_next(size_t index);

  /// A preset with one layer replaces the selected layer's steps as StepList::reset_steps() does; any other replaces
  /// all layers as transfer_layers() does.
  void apply_preset(const Recipe& preset);

  /// The layers that a step of the selected layer may read: the earlier ones that have objects.
  std::vector<std::string> get_input_names() const;
  /// `step`, set to read the nearest of those that is not a copy, if it reads a layer. Throws RecipeError if there is
  /// none.
  Step bind_nearest_input(Step step) const;

  /// Ignores the selection, which is not an edit.
  bool operator==(const LayerList& other) const { return layers_ == other.layers_; }
  bool is_identical_to(const LayerList& other) const {
    return *this == other && selected_index_ == other.selected_index_;
  }

 private:
  bool is_reading_layer(const Step& step, size_t input_index) const;
  /// The first enabled step of layer `reader_index` that reads layer `input_index`, or null.
  const Step* find_reading_step(size_t reader_index, size_t input_index) const;

  std::vector<LayerEntry> layers_;
  size_t selected_index_ = 0;
};

/// The steps of a new image or layer.
Steps make_default_steps();

}  // namespace limen::gui
