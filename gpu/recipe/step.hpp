#pragma once

#include <concepts>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "gpu/filters/family.hpp"
#include "gpu/kernels/pixel/outline.hpp"

namespace limen {

struct AnyFilter;

template <class F>
concept FilterType = std::derived_from<F, FilterBase<F, F::family>>;

/// A filter and its parameter values, as an immutable value that is cheap to copy. It hides the variant of filters, so
/// that a file depends only on the filters that it names. fields.hpp reads and replaces the values.
class Step {
 public:
  /// A placeholder for containers: the first of get_default_steps().
  Step();
  explicit Step(const AnyFilter& filter);
  template <FilterType F>
  Step(const F& filter) : Step(F::info, &filter) {}

  /// For std::visit, which needs gpu/filters/filter.hpp.
  const AnyFilter& get_filter() const { return *filter_; }
  /// Null for another type. Valid while a copy of this step exists.
  template <FilterType F>
  const F* get_if() const {
    return static_cast<const F*>(find_filter(F::info));
  }
  /// A hash of the filter's id and values.
  uint64_t get_key() const { return key_; }

  bool operator==(const Step& other) const { return key_ == other.key_; }

 private:
  /// `filter` points to an object of the type that `info` belongs to.
  Step(const StepInfo& info, const void* filter);
  const void* find_filter(const StepInfo& info) const;

  std::shared_ptr<const AnyFilter> filter_;
  uint64_t key_ = 0;
};

using Steps = std::vector<Step>;

/// One step for each filter, with its default values, in the order of the families.
std::span<const Step> get_default_steps();

const StepInfo& get_step_info(const Step& step);
Family get_step_family(const Step& step);
/// A heading for menus and help, such as "Local threshold".
std::string_view get_family_title(Family family);
inline bool has_same_filter(const Step& a, const Step& b) { return get_step_info(a).id == get_step_info(b).id; }

/// Throws RecipeError for values that are valid individually but not together.
void check_step_parameters(const Step& step);
void apply_step(const Step& step, StepResult& step_result);

/// The side that a threshold's parameters select; std::nullopt if it depends on the image.
std::optional<Foreground> get_step_foreground(const Step& threshold);
/// What an automatic foreground is unless the image contradicts it.
Foreground get_default_foreground(const Step& threshold);
/// `threshold` set to select `side`; std::nullopt if it cannot do so without values from the user.
std::optional<Step> select_step_foreground(const Step& threshold, Foreground side);
/// The combined effect of the geometry steps among `steps`, without running them. Throws StepError as they would.
Warp compute_warp(std::span<const Step> steps, Size image_size, double pixel_aspect);
/// The shape of a region step on an image of `image_size`; std::nullopt for other steps.
std::optional<Outline> get_region_outline(const Step& step, Size image_size);

}  // namespace limen
