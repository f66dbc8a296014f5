#include "gpu/filters/prepare/separate_stain.hpp"

#include <algorithm>
#include <format>

#include "gpu/analysis/channel_selection.hpp"
#include "gpu/analysis/stains.hpp"
#include "gpu/core/error.hpp"
#include "gpu/core/formatting.hpp"

namespace limen {
namespace {

using Stain = SeparateStain::Stain;

/// Below this optical density, rounding to 8 bits determines the direction of a colour's vector.
constexpr double min_stain_density = 0.02;

/// Ruifrok and Johnston's optical densities. `stain` is not Stain::other.
RgbVector get_standard_vector(Stain stain) {
  constexpr std::array<RgbVector, 3> vectors{{{0.65, 0.70, 0.29}, {0.07, 0.99, 0.11}, {0.27, 0.57, 0.78}}};
  return vectors.at(size_t(stain));
}

[[noreturn]] void throw_colour_error(std::string_view key, std::string_view text, std::string_view reason) {
  throw RecipeError(std::format("separate-stain: {}={} {}", key, text, reason));
}

RgbVector parse_colour(std::string_view key, std::string_view text) {
  const std::optional<RgbVector> colour = parse_rgb_vector(text);
  if (!colour || std::ranges::min(*colour) < 0 || std::ranges::max(*colour) > max_colour_component)
    throw_colour_error(key, text, "is not a colour; write R,G,B from 0 to 255 at any bit depth, as in 150,100,60");
  return *colour;
}

RgbVector parse_background(std::string_view text) {
  const RgbVector background = parse_colour("background_colour", text);
  if (std::ranges::min(background) <= 1)
    throw_colour_error("background_colour", text, "has a component of 1 or less; use the colour of the empty slide");
  return background;
}

/// The optical density that a colour parameter states; std::nullopt for the default.
std::optional<RgbVector> parse_stain_vector(std::string_view key, std::string_view text, const RgbVector& background) {
  const std::string lower_case = convert_to_lower_case(trim_whitespace(text));
  if (lower_case.empty() || lower_case == SeparateStain::default_keyword) return {};
  if (lower_case.starts_with("od:")) {
    const std::optional<RgbVector> vector = parse_rgb_vector(lower_case.substr(3));
    if (!vector || compute_vector_length(*vector) < min_stain_density || compute_vector_length(*vector) > 1000)
      throw_colour_error(key, text, "is not a vector of length 0.02 to 1000; write od:R,G,B, as in od:0.27,0.57,0.78");
    return vector;
  }
  const RgbVector colour = parse_colour(key, text);
  if (std::ranges::max(colour) <= 1)
    throw_colour_error(key, text, std::format("is black; for a vector of optical densities write od:{}", text));
  const RgbVector density = compute_optical_density(colour, background);
  if (std::ranges::max(density) < min_stain_density)
    throw_colour_error(key, text, "is not darker than background_colour; use the colour of a stained area");
  return density;
}

RgbVector compute_stain_weights(const SeparateStain& step) {
  const RgbVector background = parse_background(step.background_colour);
  const auto picked_stain = parse_stain_vector("stain_colour", step.stain_colour, background);
  const auto picked_counterstain = parse_stain_vector("counterstain_colour", step.counterstain_colour, background);
  if (step.stain == Stain::other && !picked_stain)
    throw RecipeError("separate-stain: stain=other needs stain_colour; pick it on the image or write R,G,B");

  const bool has_two_counterstains = step.stain == Stain::haematoxylin && !step.counterstain && !picked_counterstain;
  const Stain counterstain = step.counterstain.value_or(has_two_counterstains ? Stain::eosin : Stain::haematoxylin);
  const std::optional<RgbVector> weights =
      compute_unmixing_weights(picked_stain ? *picked_stain : get_standard_vector(step.stain),
                               picked_counterstain.value_or(get_standard_vector(counterstain)),
                               has_two_counterstains ? std::optional(get_standard_vector(Stain::dab)) : std::nullopt);
  if (weights) return *weights;
  const auto get_name = [](Stain stain) { return std::string(SeparateStain::stain_names[size_t(stain)]); };
  throw RecipeError(std::format(
      "separate-stain: the vectors of the stain ({}) and the counterstain ({}) are collinear to within 3 degrees, so "
      "they cannot be separated; change one of them",
      picked_stain ? step.stain_colour : get_name(step.stain),
      picked_counterstain     ? step.counterstain_colour
      : has_two_counterstains ? "a mix of eosin and dab"
                              : get_name(counterstain)));
}

}  // namespace

void SeparateStain::check_parameters() const { compute_stain_weights(*this); }

void SeparateStain::apply_step(StepResult& step_result) const {
  const MultiChannelImage& source = step_result.source;
  if (!source.is_rgb) {
    throw StepError(std::format("separate-stain needs an RGB image of a bright-field slide; this one has {} gray {}",
                                source.channels.size(), source.channels.size() == 1 ? "channel" : "channels"));
  }
  if (source.value_offset != 0)
    throw StepError("separate-stain: the image has integers above 16777216; convert it to 16 bits or to float");
  SeparateStain resolved = *this;
  if (!white) resolved.white = estimate_white(source);
  if (!white && !std::holds_alternative<Image<uint8_t>>(source.channels[0]))
    step_result.estimates.push_back({"white", format_number(*resolved.white)});
  record_resolved_values(step_result, resolved);

  RgbVector background = parse_background(background_colour);
  for (double& component : background) component *= *resolved.white / max_colour_component;
  step_result.set_source_channel(
      compute_stain_density(source, background, compute_stain_weights(*this), stain_names[size_t(stain)]));
  step_result.has_channel_step = true;
}

}  // namespace limen
