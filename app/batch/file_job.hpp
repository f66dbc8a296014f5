#pragma once

#include <functional>
#include <list>
#include <stop_token>

#include "app/batch/results.hpp"
#include "app/batch/tables.hpp"
#include "app/export/export_loop.hpp"

namespace limen::batch {

/// Reads one input file, runs the recipe on it and writes its outputs.
class FileJob {
 public:
  /// The outputs of a file, written to temporary paths. Destroying them uncommitted deletes them.
  struct PendingOutputs {
    /// In the order of Plan::list_image_targets().
    std::list<ImageExport> images;
    std::vector<PlaneResult> planes;
  };

  /// Reads the headers and, if there are outputs, hashes the content. Throws FileError.
  FileJob(const Plan& plan, const std::filesystem::path& path);

  const Provenance& get_provenance() const { return provenance_; }
  /// Summed over all planes to compute.
  double get_pixel_count() const { return double(file_->get_info().size.get_area()) * plane_count_; }
  /// The approximate peak memory use, excluding the object table.
  uint64_t estimate_working_bytes() const;

  /// `report_progress` is called for each plane but the last, with its fraction of the file. Throws Error or
  /// OperationCancelled.
  PendingOutputs process_planes(Evaluator& evaluator, TableWriter::InputRows& rows, MemoryBudget& table_memory,
                                const std::stop_token& stop, const std::function<void(double)>& report_progress) const;
  /// Renames the outputs to their final paths; blocks until they are synced to disk.
  void commit_outputs(PendingOutputs& outputs, TableWriter::InputRows& rows) const;

 private:
  std::string format_location(int plane) const;
  PlaneResult make_plane_result(const Evaluation& evaluation, size_t layer_index) const;

  const Plan& plan_;
  std::shared_ptr<const ImageFile> file_;
  Provenance provenance_;
  int first_plane_;
  int plane_count_;
};

}  // namespace limen::batch
