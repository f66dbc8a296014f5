#pragma once

#include "gpu/analysis/methods.hpp"
#include "gpu/filters/global/histogram_threshold.hpp"

namespace limen {

/// The last bin of the pore class, or std::nullopt if there are no pores. `counts` has at least two bins.
std::optional<int> find_pore_level(BinCounts counts);

struct Pores : HistogramThreshold<Pores> {
  static constexpr StepInfo info{
      "pores", "Pores", "The dark phase of a section, however rare, and whatever bright inclusions there are",
      "The solid is the histogram's highest peak, with deviation s from its half width. If more than 0.5% of the "
      "pixels lie 3.5 s below it, the level is Otsu's for the values up to 3 s above it. Fewer count as pores from 6 s "
      "below, with the level halfway to their median; so do those 6 s below a second, darker solid. The peak is itself "
      "the pores if more than 10% of the pixels lie "
      "3.5 s above it, and no darker phase stands apart. Otherwise nothing is selected."};

  float offset = 0;

  constexpr Pores() { exclusion = Exclusion::surroundings; }

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.offset, level_offset_param);
    field(self.scope, scope_param);
    field(self.exclusion, exclusion_param);
  }

  static std::optional<Foreground> get_foreground() { return Foreground::dark; }
  static bool set_foreground(Foreground side) { return side == Foreground::dark; }
  void apply_step(StepResult& step_result) const;
};

}  // namespace limen
