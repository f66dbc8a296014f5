#pragma once

#include <functional>
#include <list>

#include "app/base/memory_budget.hpp"
#include "app/export/export.hpp"
#include "app/export/table.hpp"
#include "gpu/eval/evaluator.hpp"

namespace limen {

/// One image file to write.
struct ImageTarget {
  OutputKind output;
  size_t layer_index = 0;
  std::filesystem::path path;
};

struct ExportRequest {
  /// Its request is evaluated, and must have an ImageFile as its image.
  Provenance provenance;
  std::vector<ImageTarget> images = {};
  std::vector<TableTarget> tables = {};
  TableOptions table_options = {};
  /// If set, each object table is reserved from it while it exists; its size is known only once the objects are.
  MemoryBudget* table_memory = nullptr;
  std::stop_token stop = {};
};

/// Any of them may throw to end the export.
struct ExportCallbacks {
  /// Called before the first plane, and again if the CPU fallback restarts the export: earlier rows are then void.
  std::function<void()> on_start = [] {};
  std::function<void(const TableTarget&, Table)> on_table = [](const TableTarget&, const Table&) {};
  /// Called after the plane's images and tables.
  std::function<void(const Evaluation&)> on_plane = [](const Evaluation&) {};
};

/// Evaluates the requested planes and writes their outputs, on the CPU if the GPU fails. Returns the images in the
/// order of `request.images`, for the caller to commit. Throws Error or OperationCancelled, and then leaves no file.
std::list<ImageExport> export_planes(Evaluator& evaluator, const ExportRequest& request, const InputFiles& inputs,
                                     const ExportCallbacks& callbacks);

/// About the memory that measuring one object takes, without the table's columns.
uint64_t estimate_measurement_bytes(size_t channel_count);

}  // namespace limen
