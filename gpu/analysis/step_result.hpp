#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpu/analysis/gray_image.hpp"
#include "gpu/analysis/measurement_column.hpp"
#include "gpu/analysis/object_attributes.hpp"
#include "gpu/analysis/quantity.hpp"
#include "gpu/core/label_map.hpp"
#include "gpu/core/multi_channel_image.hpp"
#include "gpu/core/warp.hpp"

namespace limen {

/// A foreground and its objects. False before any threshold.
class Mask {
 public:
  Mask() = default;
  /// The objects are the connected components of `bits`, found on first use.
  explicit Mask(BitMask bits, Connectivity connectivity = Connectivity::eight)
      : bits_(std::move(bits)), connectivity_(connectivity) {}
  /// A labelled mask. `connectivity` is for later steps.
  Mask(const LabelMap& label_map, Connectivity connectivity, ObjectAttributes attributes);

  explicit operator bool() const { return bool(bits_); }
  const BitMask& get_bits() const { return bits_; }
  Connectivity get_connectivity() const { return connectivity_; }

  /// Whether the objects have an identity, which later steps preserve even where objects touch or fall apart.
  bool is_labelled() const { return attributes_ != nullptr; }
  /// Empty unless the mask is labelled.
  const ObjectAttributes& get_attributes() const;

  uint64_t get_pixel_count() const;
  const LabelMap& get_label_map() const;
  /// Each pixel's label, from 1 in raster order; 0 for the background.
  Image<uint32_t> make_label_image() const;

 private:
  BitMask bits_;
  Connectivity connectivity_ = Connectivity::eight;
  std::shared_ptr<const ObjectAttributes> attributes_;
  Lazy<uint64_t> pixel_count_;
  Lazy<LabelMap> label_map_;
};

/// The value range that a global threshold selected. An unset bound is unbounded.
struct ThresholdBounds {
  /// The value reported as the threshold.
  double threshold = 0;
  std::optional<double> low;
  std::optional<double> high;
  /// True for a manual bound, which is inclusive; a computed level is exclusive.
  bool includes_low = false;
  /// Whether the values are known to be integers.
  bool is_integer = false;
};

enum class Foreground { bright, dark };
enum class Scope { plane, stack };
/// The pixels that a threshold step automatically removes from the region.
enum class Exclusion { none, padding, surroundings };

struct StackQuery {
  /// If false, the query covers only the z stack that contains the plane.
  bool spans_file = false;
  Exclusion exclusion = Exclusion::none;

  bool operator==(const StackQuery&) const = default;
};

/// A value that a step estimated from the image because its parameter was set to automatic.
struct Estimate {
  std::string_view name;
  std::string value;
};

/// What an automatic parameter came to. A choice is its index.
struct ResolvedValue {
  std::string_view key;
  double value;
};

/// Such as "foreground: dark; diameter: 21.0 px".
std::string format_estimates(std::span<const Estimate> estimates);

/// A number for the summary, such as the fraction of one phase.
struct SummaryValue {
  std::string name;
  double value;
};

struct NamedRegion {
  std::string name;
  /// The included shapes with this name.
  BitMask shapes = {};
};

/// The region of interest: `included`, or the entire image if that is null, minus `excluded`.
struct Region {
  BitMask included;
  BitMask excluded;
  /// The parts of `included` that have names, in the order of their first shapes.
  std::vector<NamedRegion> named = {};

  /// Returns a null mask if there are no shapes.
  BitMask make_mask() const;
};

/// The state after a step. Cheap to copy: results share the buffers that a step did not change.
struct StepResult {
  /// The original channels, after the geometry steps.
  MultiChannelImage source;
  /// All geometry steps so far; see get_warp().
  std::optional<Warp> warp;
  /// See EvaluationRequest::channel.
  std::optional<int> requested_channel;
  /// Of the image, from 0.
  int plane = 0;
  PixelSize pixel_size;
  /// See ImageScale.
  PixelSize native_pixel_size;
  /// The selected channel with its file values, before any region or gray step.
  GrayImage unfiltered;
  /// Whether a step chose that channel, and not the request or the default.
  bool has_channel_step = false;
  Region region;

  /// No step after the threshold changes it, so in the last result it is the threshold's input.
  GrayImage gray;
  /// Added to a value of `gray` to convert it to file units. See MultiChannelImage::value_offset.
  double value_offset = 0;
  /// Reapplies the gray steps to another region of `unfiltered`. Empty if there were none.
  std::function<GrayImage(const GrayImage&)> apply_gray_steps;
  /// The exclusion that the threshold step applied to the region.
  Exclusion exclusion = Exclusion::none;
  Mask mask;
  /// Whether the foreground is ink, which a bitonal export renders black even if it is bright.
  bool is_ink = false;
  /// Unset for local thresholds.
  std::optional<ThresholdBounds> threshold_bounds;
  /// Set by a local threshold: computes the level that each pixel of `gray` was compared with, as float. Where no value
  /// would be selected, the level may be as large as a float can be.
  std::function<AnyImage()> compute_surface;
  /// Explains an unexpected result, such as the empty mask of a constant image; usually empty.
  std::string note;
  /// The estimates of all steps so far, in step order.
  std::vector<Estimate> estimates;
  /// What all steps so far add to the summary.
  std::vector<SummaryValue> summary_values;
  /// What steps of Family::table add to the object table: finished columns, and rules that need other columns.
  std::vector<std::shared_ptr<const MeasurementColumn>> table_columns;
  std::vector<ColumnRule> column_rules;
  /// Of the last step only. A step that finds nothing to select may leave some out.
  std::vector<ResolvedValue> resolved_values;
  /// The histogram of `gray` over several planes, if the threshold used one.
  std::shared_ptr<const Histogram> stack_histogram;
  /// A hash of the input and of all steps so far, set by the Evaluator.
  uint64_t cache_key = 0;

  // The Evaluator sets these only while a step runs.
  /// For a global threshold: the histogram of `gray` over several planes, or null for a single plane.
  std::function<std::shared_ptr<const Histogram>(const StackQuery&)> get_stack_histogram;
  /// For a step that names a layer: that layer's name and last result.
  std::string_view input_layer_name;
  const StepResult* input_layer = nullptr;
  /// For a step that names a label image: its plane, on the host and before the geometry steps.
  const MultiChannelImage* label_image = nullptr;

  /// From the file's plane to `source`.
  Warp get_warp() const { return warp.value_or(Warp{gray.get_size()}); }
  ImageScale get_scale() const { return {pixel_size, native_pixel_size}; }
  /// The reported value of a global threshold, in file units.
  std::optional<double> get_threshold() const {
    return threshold_bounds ? std::optional(threshold_bounds->threshold + value_offset) : std::nullopt;
  }

  /// The channel of `source` that `unfiltered` is, from 1; std::nullopt for a mix of colours.
  std::optional<int> find_channel_number() const;
  /// Sets `channel`, restricted to the region, as the input of the following steps.
  void set_source_channel(const GrayImage& channel);
};

}  // namespace limen
