#include "gpu/recipe/step.hpp"

#include <algorithm>
#include <array>

#include "gpu/core/hashing.hpp"
#include "gpu/filters/filter.hpp"
#include "gpu/recipe/fields.hpp"

namespace limen {
namespace {

uint64_t compute_step_key(const Step& step) {
  KeyBuilder builder;
  builder.add_value(get_step_info(step).id);
  for (const Field& field : get_step_fields(step)) {
    const Unit unit = field.value ? field.unit.value_or(Unit{}) : Unit{};
    builder.add_value(field.value.has_value()).add_value(field.value.value_or(0));
    builder.add_value(unit.name).add_value(unit.power).add_value(field.text).add_value(field.points.get_key());
  }
  return builder.get_key();
}

template <class F>
consteval int count_primary_parameters() {
  int count = 0;
  const F filter{};
  F::describe_parameters(filter,
                         [&](const auto& /*member*/, const Param& param) { count += param.role == Role::primary; });
  return count;
}

template <class F>
Step make_default_step() {
  if constexpr (F::family == Family::local) {
    static_assert(count_primary_parameters<F>() == 1, "a local threshold needs one parameter with Role::primary");
  }
  return Step(AnyFilter(F{}));
}

AnyFilter copy_into_variant(const StepInfo& info, const void* filter) {
  const std::span<const Step> steps = get_default_steps();
  const auto match = std::ranges::find(steps, info.id, [](const Step& step) { return get_step_info(step).id; });
  if (match == steps.end()) throw std::logic_error(std::string(info.id) + " is in no type list of filter.hpp");
  return std::visit([&]<class F>(const F&) { return AnyFilter(*static_cast<const F*>(filter)); }, match->get_filter());
}

}  // namespace

Step::Step() : Step(get_default_steps().front()) {}

Step::Step(const AnyFilter& filter) : filter_(std::make_shared<const AnyFilter>(filter)) {
  key_ = compute_step_key(*this);
}

Step::Step(const StepInfo& info, const void* filter) : Step(copy_into_variant(info, filter)) {}

const void* Step::find_filter(const StepInfo& info) const {
  if (info.id != get_step_info(*this).id) return nullptr;
  return std::visit([](const auto& concrete) -> const void* { return &concrete; }, *filter_);
}

std::span<const Step> get_default_steps() {
  static const auto steps = []<class... F>(const std::variant<F...>*) {
    return std::array{make_default_step<F>()...};
  }(static_cast<const AnyFilter*>(nullptr));
  return steps;
}

const StepInfo& get_step_info(const Step& step) {
  return std::visit([]<class F>(const F&) -> const StepInfo& { return F::info; }, step.get_filter());
}

Family get_step_family(const Step& step) {
  return std::visit([]<class F>(const F&) { return F::family; }, step.get_filter());
}

std::string_view get_family_title(Family family) {
  static constexpr std::array<std::string_view, 12> titles{
      "Geometry",     "Region",           "Channel", "Prepare", "Global threshold", "Local threshold",
      "Colour range", "Existing objects", "Mask",    "Objects", "Corrections",      "Table"};
  return titles.at(size_t(family));
}

void check_step_parameters(const Step& step) {
  std::visit([](const auto& concrete) { concrete.check_parameters(); }, step.get_filter());
}

void apply_step(const Step& step, StepResult& step_result) {
  step_result.resolved_values.clear();
  std::visit([&](const auto& concrete) { concrete.apply_step(step_result); }, step.get_filter());
}

std::optional<Foreground> get_step_foreground(const Step& threshold) {
  return std::visit([](const auto& concrete) { return concrete.get_foreground(); }, threshold.get_filter());
}

Foreground get_default_foreground(const Step& threshold) {
  return std::visit([]<class F>(const F&) { return F::default_foreground; }, threshold.get_filter());
}

std::optional<Step> select_step_foreground(const Step& threshold, Foreground side) {
  AnyFilter filter = threshold.get_filter();
  if (!std::visit([&](auto& concrete) { return concrete.set_foreground(side); }, filter)) return {};
  return Step(filter);
}

Warp compute_warp(std::span<const Step> steps, Size image_size, double pixel_aspect) {
  Warp warp{image_size};
  const auto append_step = [&]<class F>(const F& concrete) {
    if constexpr (F::family == Family::geometry)
      warp = warp.append_warp(concrete.get_warp(warp.size, warp.swaps_axes ? 1 / pixel_aspect : pixel_aspect));
  };
  for (const Step& step : steps) std::visit(append_step, step.get_filter());
  return warp;
}

std::optional<Outline> get_region_outline(const Step& step, Size image_size) {
  return std::visit(
      [&]<class F>(const F& concrete) -> std::optional<Outline> {
        if constexpr (F::family == Family::region) {
          return concrete.get_outline(image_size);
        } else {
          return {};
        }
      },
      step.get_filter());
}

}  // namespace limen
