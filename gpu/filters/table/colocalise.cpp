#include "gpu/filters/table/colocalise.hpp"

#include <cmath>
#include <format>

#include "gpu/ops/object_ops.hpp"
#include "gpu/ops/operators.hpp"

namespace limen {
namespace {

MaskedChannel make_masked_channel(const StepResult& result) {
  return {result.unfiltered.get_image(), result.mask.get_bits(), result.source.value_offset};
}

double compute_jaccard_index(const BitMask& first, const BitMask& second, const BitMask& valid) {
  const uint64_t union_count = count_set_pixels(restrict_mask(first | second, valid));
  return union_count > 0 ? double(count_set_pixels(restrict_mask(first & second, valid))) / double(union_count) : NAN;
}

}  // namespace

void Colocalise::apply_step(StepResult& step_result) const {
  const auto make_name = [&](std::string_view suffix) {
    return std::format("{}_{}", step_result.input_layer_name, suffix);
  };
  // A repeated step would add the same columns again.
  const std::vector<SummaryValue>& summary = step_result.summary_values;
  if (std::ranges::find(summary, make_name("jaccard"), &SummaryValue::name) != summary.end()) return;

  const StepResult& other = get_input_layer(step_result);
  const MaskedChannel first = make_masked_channel(step_result);
  const MaskedChannel second = make_masked_channel(other);
  const BitMask valid = restrict_mask(step_result.gray.get_valid_mask(), other.gray.get_valid_mask());
  ObjectOps& ops = first.mask.get_backend().get_object_ops();

  const std::vector<Colocalisation> objects =
      ops.measure_colocalisation(&step_result.mask.get_label_map(), first, second, valid).copy_to_vector();
  const auto append_column = [&](std::string_view suffix, auto get_value) {
    MeasurementColumn column{make_name(suffix), "", std::vector<double>(objects.size())};
    std::ranges::transform(objects, column.values.begin(), get_value);
    step_result.table_columns.push_back(std::make_shared<const MeasurementColumn>(std::move(column)));
  };
  append_column("overlap", [](const Colocalisation& object) { return object.overlaps[0]; });
  append_column("manders", [](const Colocalisation& object) { return object.manders[0]; });
  append_column("pearson", [](const Colocalisation& object) { return object.pearson; });

  const Colocalisation plane = ops.measure_colocalisation(nullptr, first, second, valid).fetch_element(0);
  step_result.summary_values.insert(step_result.summary_values.end(),
                                    {{make_name("pearson"), plane.pearson},
                                     {make_name("manders_m1"), plane.manders[0]},
                                     {make_name("manders_m2"), plane.manders[1]},
                                     {make_name("jaccard"), compute_jaccard_index(first.mask, second.mask, valid)}});
}

}  // namespace limen
