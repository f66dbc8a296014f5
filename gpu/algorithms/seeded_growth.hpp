#pragma once

#include <cmath>

#include "gpu/algorithms/relabelling.hpp"
#include "gpu/core/error.hpp"
#include "gpu/kernels/object/flooding.hpp"
#include "gpu/ops/object_ops.hpp"

namespace limen {

/// Owns a FloodGrid. gpu/kernels/object/flooding.hpp describes the method.
template <class Executor>
class SeededFlood {
 public:
  /// A pixel is `aspect` times as high as it is wide.
  SeededFlood(BitMask seeds, double aspect) : seeds_(std::move(seeds)), aspect_(aspect) {
    const Size size = seeds_.get_size();
    grid_.tiles = {divide_rounding_up(size.width, FloodGrid::tile_side),
                   divide_rounding_up(size.height, FloodGrid::tile_side)};
    const Size padded_size{size.get_pitch() + 2 * FloodGrid::left_margin,
                           grid_.tiles.height * FloodGrid::tile_side + 2};
    costs_ = Image<uint32_t>(seeds_.get_backend(), padded_size);
    levels_ = Image<uint16_t>(seeds_.get_backend(), padded_size);
    grid_.costs = &costs_.get_view()(FloodGrid::left_margin, 1);
    grid_.levels = &levels_.get_view()(FloodGrid::left_margin, 1);
    grid_.pitch = padded_size.get_pitch();
  }

  /// Returns the pixels of `passable` whose path from a seed is at most `max_distance` pixel widths long.
  BitMask flood_by_distance(const BitMask& passable, double max_distance) {
    constexpr double cost_per_width = 256;
    grid_.steps = make_step_costs(cost_per_width);
    // The margin includes a pixel at exactly `max_distance`, even if a unit's conversion rounded that.
    grid_.unreached_cost = uint32_t(std::min(max_distance * cost_per_width + 1.001, double(max_cost)));
    return flood_pixels(passable, FlatLevels{});
  }

  /// Returns the pixels of `passable` that are connected to a seed.
  BitMask flood_by_level(const BitMask& passable, const GrowthRelief& relief) {
    grid_.steps = make_step_costs(16);
    grid_.unreached_cost = max_cost;
    const double range = relief.last_value - relief.first_value;
    const float scale = range == 0 ? 0 : float(std::clamp(FloodGrid::max_level / range, -1e38, 1e38));
    return std::visit(
        [&]<class T>(const Image<T>& image) {
          return flood_pixels(passable, GrayLevels<T>{image.get_view(), float(relief.first_value), scale});
        },
        relief.image);
  }

  /// `reached` is the result of the last flood.
  void link_to_predecessors(const BitMask& reached, ImageView<uint32_t> links) const {
    Executor::run_functor(get_size_in_packs(links.size), LinkToPredecessors{grid_, reached.get_view(), links});
  }

 private:
  static constexpr uint32_t max_cost = FloodGrid::get_floor(FloodGrid::blocked_level);

  static Size get_size_in_packs(Size size) { return {size.get_pitch() / FloodGrid::pack_width, size.height}; }

  StepCosts make_step_costs(double cost_per_width) const {
    const auto round_cost = [&](double length) {
      return uint32_t(std::clamp(std::round(length * cost_per_width), 1.0, 65535.0));
    };
    return {round_cost(1), round_cost(aspect_), round_cost(std::sqrt(1 + aspect_ * aspect_))};
  }

  template <class Levels>
  BitMask flood_pixels(const BitMask& passable, const Levels& levels) {
    Backend& backend = passable.get_backend();
    const BitMask& seeds = seeds_;
    Executor::run_functor(get_size_in_packs(costs_.get_size()),
                          InitialiseFlood<Levels>{grid_, seeds.get_view(), passable.get_view(), levels});
    Image<uint32_t> tile_flags(backend, grid_.tiles);
    Executor::run_functor(grid_.tiles, FlagPassableTiles{passable.get_view(), tile_flags.get_view()});
    Executor::relax_flood_costs(grid_, tile_flags);
    BitMask reached(backend, passable.get_size());
    Executor::run_functor(get_size_in_packs(passable.get_size()),
                          SelectReachedPixels{grid_, passable.get_view(), reached.get_view()});
    return reached;
  }

  BitMask seeds_;
  double aspect_;
  Image<uint32_t> costs_;
  Image<uint16_t> levels_;
  FloodGrid grid_{};
};

/// See ObjectOps::grow_labels().
template <class Executor>
KeyedLabelMap grow_seeds(const LabelMap& seeds, const BitMask& mask, const GrowthSettings& settings) {
  Backend& backend = mask.get_backend();
  const Size size = mask.get_size();
  const size_t pixel_count = size.get_padded_pixel_count();
  if (pixel_count + seeds.count > UINT32_MAX)
    throw StepError("the image's pixels and the seeds together exceed 2^32; crop the image or remove small seeds");
  const auto first_root = uint32_t(pixel_count);
  Array<uint32_t> link_buffer(backend, pixel_count + seeds.count);
  const ImageView<uint32_t> links{link_buffer.get_data(), size};

  const BitMask seed_pixels = seeds.mask & mask;
  BitMask reached = mask - seeds.mask;
  {
    SeededFlood<Executor> flood(seed_pixels, settings.aspect);
    if (!settings.relief || std::isfinite(settings.max_distance))
      reached = flood.flood_by_distance(reached, settings.max_distance);
    if (settings.relief) reached = flood.flood_by_level(reached, *settings.relief);
    flood.link_to_predecessors(reached, links);
  }
  Executor::run_functor(seeds.runs.get_size(),
                        LinkSeedRun{seeds.runs.get_data(), seeds.object_indices.get_data(), links, first_root});
  Executor::run_functor(seeds.count, InitialiseSeedRoot{links.data, first_root});
  Executor::compress_links(reached, links.data);
  return group_pixels_by_key<Executor>(backend, size, SeedKeys{links, first_root}, UINT64_MAX, reached | seed_pixels,
                                       seeds.count);
}

}  // namespace limen
