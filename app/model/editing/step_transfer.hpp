#pragma once

#include "app/model/document/layer_list.hpp"

namespace limen::gui {

/// Whose spatial steps, which are the geometry steps and the regions, an image has after it receives another's layers.
enum class SpatialPolicy { keep_target, copy_source };

/// False for the steps that belong to one image: spatial steps and corrections.
bool is_shared_step(const Step& step);

/// The layers of an image that has `target` and receives `source`. With `keep_target`, the geometry is the target's,
/// and each layer gets the regions of the target's layer of the same name, or else those of its first layer.
/// With either policy, the corrections are those of the target's layer with the same name or, if renamed, index.
LayerList transfer_layers(const LayerList& source, const LayerList& target,
                          SpatialPolicy policy = SpatialPolicy::keep_target);

/// Compares the layers' names and steps, but not their colours, visibility or selection.
bool has_same_steps(const LayerList& a, const LayerList& b);
/// The same, but ignoring spatial steps and corrections. It allocates nothing, so it may be called in each frame.
bool have_same_shared_steps(const LayerList& a, const LayerList& b);

bool has_spatial_steps(const LayerList& layers);

/// RAII scope after which changes to the selected layer's regions are repeated in the layers that had the same ones.
/// Otherwise cells would grow beyond the region of their nuclei, and a count of children would be 0 outside theirs.
class SharedRegionScope {
 public:
  explicit SharedRegionScope(LayerList& layers);
  SharedRegionScope(const SharedRegionScope&) = delete;
  SharedRegionScope& operator=(const SharedRegionScope&) = delete;
  ~SharedRegionScope();

 private:
  LayerList* layers_;
  size_t layer_index_;
  std::vector<StepEntry> old_regions_;
};

}  // namespace limen::gui
