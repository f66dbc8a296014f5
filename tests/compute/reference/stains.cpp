#include <array>

#include "gpu/analysis/channel_selection.hpp"
#include "gpu/filters/prepare/separate_stain.hpp"
#include "tests/compute/reference/reference.hpp"

namespace limen::test {
namespace {

using StainVector = std::array<double, 3>;
using StainMatrix = std::array<StainVector, 3>;

double compute_determinant(const StainMatrix& rows) {
  double sum = 0;
  for (int i = 0; i < 3; ++i)
    sum += rows[0][i] * (rows[1][(i + 1) % 3] * rows[2][(i + 2) % 3] - rows[1][(i + 2) % 3] * rows[2][(i + 1) % 3]);
  return sum;
}

StainVector read_components(const std::string& text) {
  return {std::stod(text), std::stod(text.substr(text.find(',') + 1)), std::stod(text.substr(text.rfind(',') + 1))};
}

StainVector convert_to_densities(const StainVector& colour, const StainVector& background) {
  StainVector densities{};
  for (int i = 0; i < 3; ++i) densities[i] = -std::log10(std::max(colour[i] / background[i], 1.0 / 255));
  return densities;
}

/// The unit vector of the stain, and two vectors that must not contribute to it.
StainMatrix make_stain_basis(const SeparateStain& filter) {
  using enum SeparateStain::Stain;
  constexpr StainMatrix standard{{{0.65, 0.70, 0.29}, {0.07, 0.99, 0.11}, {0.27, 0.57, 0.78}}};
  const auto get_vector = [&](SeparateStain::Stain stain, const std::string& colour) {
    return colour == "default"
               ? standard.at(size_t(stain))
               : convert_to_densities(read_components(colour), read_components(filter.background_colour));
  };
  StainMatrix basis{get_vector(filter.stain, filter.stain_colour), standard[1], standard[2]};
  const double length = std::hypot(basis[0][0], basis[0][1], basis[0][2]);
  for (double& component : basis[0]) component /= length;
  if (filter.stain == haematoxylin && !filter.counterstain && filter.counterstain_colour == "default") return basis;
  basis[1] = get_vector(filter.counterstain.value_or(haematoxylin), filter.counterstain_colour);
  for (int i = 0; i < 3; ++i) {
    StainVector axis{};
    axis[i] = 1;
    basis[2][i] = compute_determinant({basis[0], basis[1], axis});
  }
  return basis;
}

}  // namespace

// By Cramer's rule. Reuses the production estimate of white.
ReferenceOutput compute_reference(const SeparateStain& filter, const ReferenceInput& input) {
  const StainMatrix basis = make_stain_basis(filter);
  StainVector background = read_components(filter.background_colour);
  const double white = filter.white.value_or(estimate_white(input.step_result.source));
  for (double& component : background) component *= white / 255;
  const auto compute_density = [&](int x, int y) {
    const StainVector colour{input.channels[0](x, y), input.channels[1](x, y), input.channels[2](x, y)};
    if (std::isnan(input.gray(x, y))) return invalid;
    return compute_determinant({convert_to_densities(colour, background), basis[1], basis[2]}) /
           compute_determinant(basis);
  };
  return {generate_grid<double>(input.get_size(), compute_density), 5e-6};
}

}  // namespace limen::test
