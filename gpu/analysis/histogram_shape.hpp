#pragma once

#include <functional>
#include <optional>

#include "gpu/ops/histogram.hpp"

namespace limen {

/// Whether skewness and kurtosis are near those of camera noise.
bool is_bell_shaped(const Histogram& histogram);
/// Whether the 2% of the pixels at either end add far more to the variance than in a normal distribution.
bool has_dominant_tails(const Histogram& histogram);

/// Whether the distribution is wider, or has a longer tail, than noise of standard deviation `noise` explains.
bool has_structure(const Histogram& histogram, double noise);

/// Removes the few pixels that are separated from the rest by a gap wider than the range of the rest. Returns
/// std::nullopt if there are no such pixels, or if the rest is only noise, in which case the outliers are the signal.
/// `get_noise` is called only if such a gap exists.
std::optional<Histogram> remove_outliers(const Histogram& histogram, const std::function<double()>& get_noise);

}  // namespace limen
