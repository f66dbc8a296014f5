#pragma once

#include "gpu/core/bit_mask.hpp"
#include "gpu/core/colocalisation.hpp"
#include "gpu/core/image.hpp"
#include "gpu/core/label_map.hpp"
#include "gpu/core/measure.hpp"
#include "gpu/core/multi_channel_image.hpp"
#include "gpu/core/viewport.hpp"

namespace limen {

struct SpotCriteria;

/// A channel and the foreground that was found in it.
struct MaskedChannel {
  AnyImage image;
  BitMask mask;
  /// See MultiChannelImage::value_offset.
  double value_offset = 0;
};

/// A watershed floods `image` from `first_value` to `last_value`, in 65,000 equal steps. Other values are clamped.
struct GrowthRelief {
  AnyImage image;
  double first_value = 0;
  double last_value = 0;
};

struct GrowthSettings {
  /// Without one, each pixel joins the object with the shortest path to it.
  std::optional<GrowthRelief> relief = {};
  /// In pixel widths, and may be infinite. A pixel without a path this short from any object stays background.
  double max_distance = 0;
  /// A pixel's height over its width.
  double aspect = 1;
};

/// Primitives on label maps.
class ObjectOps {
 public:
  virtual ~ObjectOps() = default;

  virtual LabelMap label_objects(const BitMask& mask, Connectivity connectivity) = 0;
  /// Each pixel's one-based object label; 0 for the background.
  virtual Image<uint32_t> make_label_image(const LabelMap& objects) = 0;
  /// The one-based label of the first foreground pixel under each sample; 0 if there is none.
  virtual Image<uint32_t> sample_labels(const LabelMap& objects, const Viewport& viewport) = 0;
  /// Returns one value per object for each request. Each required pass over the runs executes once for all requests.
  virtual std::vector<Array<double>> measure_objects(const LabelMap& objects, const MultiChannelImage& source,
                                                     const PixelSize& scale,
                                                     std::span<const MeasureRequest> requests) = 0;
  /// One result for each object, or one for the entire plane if `objects` is null. Only the pixels of `valid` count,
  /// which may be null if both images are finite.
  virtual Array<Colocalisation> measure_colocalisation(const LabelMap* objects, const MaskedChannel& first,
                                                       const MaskedChannel& second, const BitMask& valid) = 0;
  /// The objects that have a pixel in `seeds`.
  virtual BitMask select_seeded_objects(const LabelMap& objects, const BitMask& seeds) = 0;
  /// Like select_seeded_objects(), but takes an unlabelled mask, so a back end may skip labelling.
  virtual BitMask reconstruct_from_seeds(const BitMask& mask, Connectivity connectivity, const BitMask& seeds) = 0;
  /// The objects whose entry in `values` is in [low, high].
  virtual BitMask select_objects_in_range(const LabelMap& objects, const Array<double>& values, double low,
                                          double high) = 0;

  /// One object for each value of the valid pixels other than `background`. `channels` is one image, or three integer
  /// images with a `background` of 0. Keys are the values' bits, concatenated with the first channel highest.
  virtual KeyedLabelMap label_values(std::span<const AnyImage> channels, const BitMask& valid, float background) = 0;
  /// One object for each pair of objects that overlap. Keys are `first_index << 32 | second_index`.
  virtual KeyedLabelMap intersect_labels(const LabelMap& first, const LabelMap& second) = 0;
  /// Groups the pixels of `mask`, each of which must be in `first` or `second`. A pixel's key is the index of its
  /// object in `first`, or else the entry in `second_keys` of its object in `second`.
  virtual KeyedLabelMap overlay_labels(const LabelMap& first, const LabelMap& second,
                                       const Array<uint32_t>& second_keys, const BitMask& mask) = 0;

  /// The pixels of `runs`, which may overlap.
  virtual BitMask make_run_mask(Size size, const Array<Run>& runs) = 0;
  /// The objects of `map` within `kept`, with their indices as keys, and over them `runs`, which are in raster order
  /// and have `run_keys`. Runs that touch must differ in their keys from each other and from the kept objects.
  virtual KeyedLabelMap overlay_runs(const LabelMap& map, const BitMask& kept, const Array<Run>& runs,
                                     const Array<uint32_t>& run_keys) = 0;

  // The keys of these four are indices of the objects of `map`.
  /// The objects' pixels that are in `crop_mask`.
  virtual KeyedLabelMap crop_labels(const LabelMap& map, const BitMask& crop_mask) = 0;
  /// One object for each connected part of an object.
  virtual KeyedLabelMap label_parts(const LabelMap& map, Connectivity connectivity) = 0;
  /// Gives each pixel of `allowed`, which may be null, the object of the nearest foreground pixel within
  /// `max_distance` pixel widths, and below 65000. Of equally near pixels the leftmost counts, then the upper one.
  /// A pixel is `aspect` times as high as it is wide.
  virtual KeyedLabelMap expand_labels(const LabelMap& map, const BitMask& allowed, double max_distance,
                                      double aspect) = 0;
  /// Divides `mask` among the objects' pixels in it, along 8-connected paths inside it. Other pixels are dropped.
  virtual KeyedLabelMap grow_labels(const LabelMap& map, const BitMask& mask, const GrowthSettings& settings) = 0;

  /// The lines that split `mask` at saddles more than `depth` below the peaks on both sides. `heights` must be 0
  /// outside the mask and in [1, 65535] inside.
  virtual BitMask compute_watershed_lines(const BitMask& mask, const Image<float>& heights, float depth) = 0;
  /// One object for each local maximum of `response`, the scaled Laplacian of `blurred`, that meets `criteria`.
  virtual LabelMap label_spots(const AnyImage& image, const BitMask& valid, const Image<float>& blurred,
                               const Image<float>& response, const SpotCriteria& criteria) = 0;
};

}  // namespace limen
