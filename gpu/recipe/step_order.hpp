#pragma once

#include <span>

#include "gpu/recipe/fields.hpp"

// The rules for the order of a layer's steps. All of them derive from one table of forbidden pairs.
namespace limen {

/// Whether `earlier` may come anywhere before `later` in one layer.
bool can_precede(const Step& earlier, const Step& later);

/// Whether `step` must be removed or disabled when `added` joins its layer: no order of the two is valid, and `step`
/// is not a threshold that `added` would merely precede.
bool conflicts_with_step(const Step& step, const Step& added);

/// Whether the family of `added` comes before that of `step`. Thresholds and sources of labels count as one family.
bool is_inserted_before(const Step& added, const Step& step);
/// Inserts `added` at the end of its family. Steps on masks and on objects keep the order in which they come.
void insert_step(Steps& steps, const Step& added);
/// `steps` with `added` inserted, less those that conflict with it.
Steps insert_or_replace_step(Steps steps, const Step& added);

/// Throws a RecipeError if the last of `steps` has invalid values or cannot follow the others. The message names the
/// step and suggests the fix.
void check_last_step(std::span<const Step> steps);

/// Null if there is none.
const Step* find_threshold_step(std::span<const Step> steps);
/// Whether a threshold or a source of labels is among `steps`.
bool has_mask_step(std::span<const Step> steps);
/// Whether `step` takes its objects from another layer.
bool is_layer_copy(const Step& step);
/// Whether `steps` read the input's default channel: none of them chooses a channel or copies another layer's.
bool uses_default_channel(std::span<const Step> steps);

}  // namespace limen
