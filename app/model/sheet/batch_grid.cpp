#include "app/model/sheet/batch_grid.hpp"

#include "app/model/editing/step_transfer.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

namespace limen::gui {
namespace {

/// Enough to keep the previewer busy from one frame to the next.
constexpr size_t max_offscreen_job_count = 128;

/// Whether running `current`'s steps on `other` would hide steps that were chosen for `other`.
bool has_own_steps(const Document& other, const Document& current) {
  if (have_same_shared_steps(other.layers, current.layers)) return false;
  // Images opened with different recipes have their own steps even if unedited.
  const History::Entry& first = other.history.get_first_entry();
  return first.edit_time || !has_same_steps(other.layers, first.edits->layers) ||
         !has_same_steps(other.layers, current.history.get_first_entry().edits->layers);
}

}  // namespace

void BatchGrid::show_grid() {
  is_shown_ = true;
  suggestion_.reset();
  other_edits_.clear();
  update_step_source();
}

void BatchGrid::choose_own_steps(bool uses_own_steps) {
  uses_own_steps_ = prefers_own_steps_ = uses_own_steps;
  keys_.clear();
}

void BatchGrid::update_step_source() {
  const Document* current = documents_->get_current_document();
  std::vector<std::shared_ptr<const Edits>> other_edits;
  for (const Document& document : documents_->get_documents()) {
    other_edits.push_back(&document == current ? nullptr : document.history.get_current_edits());
  }
  // Edits of the current image do not affect `other_edits`, so the tiles continue to track its parameters.
  if (other_edits == other_edits_) return;
  other_edits_ = std::move(other_edits);
  uses_own_steps_ = prefers_own_steps_ ||
                    std::ranges::any_of(documents_->get_documents(),
                                        [&](const Document& document) { return has_own_steps(document, *current); });
  keys_.clear();
}

void BatchGrid::hide_grid() {
  if (!std::exchange(is_shown_, false)) return;
  visible_indices_.clear();
  previewer_.post_jobs({}, {});
}

LayerList BatchGrid::make_document_layers(size_t document_index) const {
  const LayerList& current_layers = documents_->get_current_document()->layers;
  LayerList layers = documents_->get_documents()[document_index].layers;
  if (!uses_own_steps_) return transfer_layers(current_layers, layers);
  if (const auto index = layers.find_layer(current_layers.get_selected_layer().name)) layers.select_layer(*index);
  return layers;
}

EvaluationRequest BatchGrid::make_tile_request(size_t document_index) const {
  const LayerList layers = make_document_layers(document_index);
  Recipe recipe = layers.make_recipe();
  // Later layers cannot affect the one that is shown.
  recipe.layers.resize(layers.get_selected_index() + 1);
  return compute_->make_request(documents_->get_documents()[document_index], std::move(recipe));
}

std::vector<ExportJob> BatchGrid::make_export_jobs() const {
  std::vector<ExportJob> jobs;
  for (const Document& document : documents_->get_documents()) {
    const std::optional<Perturbation>& shared_perturbation = documents_->get_current_document()->perturbation;
    jobs.push_back({compute_->make_request(document, make_document_layers(jobs.size()).make_recipe()),
                    !uses_own_steps_ && shared_perturbation ? shared_perturbation : document.perturbation});
  }
  return jobs;
}

void BatchGrid::open_document(size_t document_index) {
  const Document& source = *documents_->get_current_document();
  const Document& target = documents_->get_documents()[document_index];
  if (!uses_own_steps_ && !have_same_shared_steps(source.layers, target.layers)) {
    suggestion_ = {source.get_name(), transfer_layers(source.layers, target.layers),
                   target.history.get_current_edits()};
  }
  documents_->select_document(document_index);
  hide_grid();
}

const BatchGrid::StepSuggestion* BatchGrid::get_suggestion() const {
  const Document* document = documents_->get_current_document();
  return suggestion_ && document && document->history.get_current_edits() == suggestion_->target_edits ? &*suggestion_
                                                                                                       : nullptr;
}

size_t BatchGrid::count_outlier_tiles() const {
  return std::ranges::count_if(tiles_, [](const Tile& tile) { return !tile.outlier_score.reason.empty(); });
}

void BatchGrid::update_tiles(size_t first, size_t end, Size max_size, bool is_order_locked) {
  update_step_source();
  bool is_changed = sync_with_documents();
  is_changed |= take_results();
  pending_count_ = std::ranges::count(tiles_, false, &Tile::is_current);
  if (pending_count_ == 0 && needs_outlier_update_ && !is_order_locked) update_outlier_scores();
  if (sorts_outliers_first != is_sorted_outliers_first_) update_display_order();

  const auto get_order_iterator = [&](size_t index) {
    return display_order_.begin() + std::ptrdiff_t(std::min(index, display_order_.size()));
  };
  std::vector<size_t> visible_indices(get_order_iterator(first), get_order_iterator(end));
  is_changed |= visible_indices != visible_indices_ || max_size != max_size_;
  visible_indices_ = std::move(visible_indices);
  max_size_ = max_size;
  if (is_changed) post_jobs();
  pending_count_ += std::ranges::count_if(visible_indices_, [&](size_t i) {
    return tiles_[i].is_current && tiles_[i].result->request.max_size != max_size;
  });
}

bool BatchGrid::sync_with_documents() {
  const LayerList& current_layers = documents_->get_current_document()->layers;
  std::vector<JobKey> keys;
  for (const Document& document : documents_->get_documents()) {
    keys.push_back({document.file, document.plane, document.pixel_size_override, document.history.get_current_edits()});
  }
  if (keys == keys_ && current_layers.is_identical_to(layers_)) return false;

  if (!std::ranges::equal(keys, tiles_, {}, &JobKey::file, &Tile::file)) {
    std::vector<Tile> tiles;
    for (const JobKey& key : keys) {
      const auto existing = tile_indices_.find(key.file->get_id());
      tiles.push_back(existing == tile_indices_.end() ? Tile{key.file} : tiles_[existing->second]);
    }
    tiles_ = std::move(tiles);
    tile_indices_.clear();
    for (size_t i = 0; i < tiles_.size(); ++i) tile_indices_[tiles_[i].file->get_id()] = i;
    update_display_order();
  }
  keys_ = std::move(keys);
  layers_ = current_layers;
  for (size_t i = 0; i < tiles_.size(); ++i)
    tiles_[i].is_current = tiles_[i].result && is_current_job(tiles_[i].result->request.request, i);
  needs_outlier_update_ = true;
  return true;
}

bool BatchGrid::is_current_job(const EvaluationRequest& request, size_t document_index) const {
  // During a drag this rejects each tile's result without building its request.
  if (!uses_own_steps_) {
    const auto enabled_steps = std::views::filter(&StepEntry::is_enabled) | std::views::transform(&StepEntry::filter);
    if (!std::ranges::equal(
            request.recipe.layers.back().steps | std::views::filter(is_shared_step),
            layers_.get_selected_layer().steps.get_entries() | enabled_steps | std::views::filter(is_shared_step))) {
      return false;
    }
  }
  // Both back ends give the same result, so a fallback to the CPU does not invalidate it.
  EvaluationRequest expected = make_tile_request(document_index);
  expected.backend = request.backend;
  return request == expected;
}

bool BatchGrid::take_results() {
  std::vector<TileResult> results = previewer_.take_results();
  for (TileResult& result : results) {
    const auto index = tile_indices_.find(result.request.request.image->get_id());
    if (index == tile_indices_.end()) continue;
    Tile& tile = tiles_[index->second];
    const bool is_current = is_current_job(result.request.request, index->second);
    // If a parameter changed and changed back, the job in progress yields a stale result for a tile that is current.
    if (tile.is_current && !is_current) continue;
    tile.result = std::move(result);
    tile.is_current = is_current;
    tile.sequence_number = ++result_count_;
  }
  return !results.empty();
}

void BatchGrid::post_jobs() {
  std::vector<TileJob> jobs;
  std::set<uint64_t> visible_files;
  std::vector<size_t> oldest_first = visible_indices_;
  std::ranges::sort(oldest_first, {}, [&](size_t index) { return std::pair(tiles_[index].sequence_number, index); });
  for (const size_t index : oldest_first) {
    const Tile& tile = tiles_[index];
    visible_files.insert(tile.file->get_id());
    if (!tile.is_current || tile.result->request.max_size != max_size_)
      jobs.push_back({make_tile_request(index), max_size_});
  }
  for (size_t index = 0; index < tiles_.size(); ++index) {
    Tile& tile = tiles_[index];
    if (visible_files.contains(tile.file->get_id())) continue;
    if (!tile.is_current && jobs.size() < visible_files.size() + max_offscreen_job_count)
      jobs.push_back({make_tile_request(index), {}});
    // Release the thumbnails of offscreen tiles to bound memory use.
    if (tile.result)
      std::tie(tile.result->request.max_size, tile.result->thumbnails) = std::pair(std::nullopt, nullptr);
  }
  previewer_.post_jobs(std::move(jobs), std::move(visible_files));
}

void BatchGrid::update_outlier_scores() {
  const auto get_counts = [](const Tile& tile) { return tile.result->counts; };
  const std::vector counts(std::from_range, tiles_ | std::views::transform(get_counts));
  const std::vector<OutlierScore> outlier_scores = compute_outlier_scores(counts);
  for (size_t i = 0; i < tiles_.size(); ++i) tiles_[i].outlier_score = outlier_scores[i];
  needs_outlier_update_ = false;
  update_display_order();
}

void BatchGrid::update_display_order() {
  display_order_.resize(tiles_.size());
  std::ranges::iota(display_order_, 0);
  is_sorted_outliers_first_ = sorts_outliers_first;
  if (!sorts_outliers_first) return;
  std::ranges::sort(display_order_, {},
                    [&](size_t index) { return std::pair(-tiles_[index].outlier_score.score, index); });
}

}  // namespace limen::gui
