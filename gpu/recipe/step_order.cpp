#include "gpu/recipe/step_order.hpp"

#include <algorithm>
#include <array>
#include <format>

#include "gpu/core/error.hpp"

namespace limen {
namespace {

/// A step in the families `later` must not follow one in the families `earlier`.
struct ForbiddenOrder {
  struct FamilyRange {
    Family first;
    Family last;

    bool contains_step(const Step& step) const {
      return get_step_family(step) >= first && get_step_family(step) <= last;
    }
  };

  FamilyRange earlier;
  FamilyRange later;
  /// About the later step; {} is the id of the earlier one.
  std::string_view message;

  bool matches_pair(const Step& a, const Step& b) const { return earlier.contains_step(a) && later.contains_step(b); }
};

constexpr ForbiddenOrder::FamilyRange mask_sources{Family::global, Family::labels};
constexpr ForbiddenOrder::FamilyRange gray_steps{Family::channel, Family::prepare};

constexpr std::array<ForbiddenOrder, 9> forbidden_orders{{
    {{Family::region, Family::table},
     {Family::geometry, Family::geometry},
     "changes the image's geometry, so it must come first; move it above '{}'"},
    {mask_sources, mask_sources, "is a second threshold; remove it or '{}'"},
    {mask_sources, {Family::region, Family::prepare}, "works before the threshold; move it above '{}'"},
    {{Family::prepare, Family::prepare},
     {Family::region, Family::region},
     "must be known to '{}'; move it above that step"},
    {gray_steps, {Family::channel, Family::channel}, "would discard the work of '{}'; keep it first"},
    {gray_steps,
     {Family::colour, Family::colour},
     "reads the original colours, so '{}' would have no effect; remove that step"},
    {{Family::mask, Family::table}, {Family::region, Family::labels}, "must come before '{}'; move it above that step"},
    {{Family::manual, Family::manual}, {Family::mask, Family::objects}, "would undo '{}'; move it above that step"},
    {{Family::table, Family::table},
     {Family::mask, Family::manual},
     "changes the objects that '{}' describes; move it above that step"},
}};

}  // namespace

bool can_precede(const Step& earlier, const Step& later) {
  return std::ranges::none_of(forbidden_orders, [&](const auto& rule) { return rule.matches_pair(earlier, later); });
}

bool conflicts_with_step(const Step& step, const Step& added) {
  if (creates_mask(get_step_family(step)) && !creates_mask(get_step_family(added))) return false;
  return !can_precede(step, added) && !can_precede(added, step);
}

bool is_inserted_before(const Step& added, const Step& step) {
  return get_step_family(added) < get_step_family(step) &&
         !(creates_mask(get_step_family(added)) && creates_mask(get_step_family(step)));
}

void insert_step(Steps& steps, const Step& added) {
  const auto follows_added = [&](const Step& step) {
    return get_step_family(added) >= Family::mask ? !can_precede(step, added) : is_inserted_before(added, step);
  };
  steps.insert(std::ranges::find_if(steps, follows_added), added);
}

Steps insert_or_replace_step(Steps steps, const Step& added) {
  std::erase_if(steps, [&](const Step& step) { return conflicts_with_step(step, added); });
  insert_step(steps, added);
  return steps;
}

void check_last_step(std::span<const Step> steps) {
  const Step& step = steps.back();
  const std::span<const Step> earlier_steps = steps.first(steps.size() - 1);
  const auto throw_order_error = [&](std::string_view problem) {
    throw RecipeError(std::format("step {}, '{}', {}", steps.size(), get_step_info(step).id, problem));
  };
  check_step_parameters(step);
  if (get_step_family(step) >= Family::mask && !has_mask_step(earlier_steps)) {
    throw_order_error("needs a mask; put a threshold such as 'auto' before it");
  }
  for (const ForbiddenOrder& rule : forbidden_orders) {
    if (!rule.later.contains_step(step)) continue;
    for (const Step& earlier : earlier_steps) {
      if (rule.earlier.contains_step(earlier))
        throw_order_error(std::vformat(rule.message, std::make_format_args(get_step_info(earlier).id)));
    }
  }
}

const Step* find_threshold_step(std::span<const Step> steps) {
  const auto found = std::ranges::find_if(steps, is_threshold, get_step_family);
  return found == steps.end() ? nullptr : &*found;
}

bool has_mask_step(std::span<const Step> steps) { return std::ranges::any_of(steps, creates_mask, get_step_family); }

bool is_layer_copy(const Step& step) {
  return get_step_family(step) == Family::labels && find_role_field(step, Role::layer);
}

bool uses_default_channel(std::span<const Step> steps) {
  return std::ranges::none_of(
      steps, [](const Step& step) { return get_step_family(step) == Family::channel || is_layer_copy(step); });
}

}  // namespace limen
