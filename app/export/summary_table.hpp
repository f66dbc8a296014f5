#pragma once

#include "app/export/table.hpp"

namespace limen {

/// One row for the layer, and one more for each named region. Throws StepError.
Table make_summary_table(Evaluator& evaluator, const Evaluation& evaluation, size_t layer_index,
                         const TableOptions& options);

}  // namespace limen
