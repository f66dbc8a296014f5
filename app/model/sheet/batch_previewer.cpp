#include "app/model/sheet/batch_previewer.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "gpu/ops/pixel_ops.hpp"

namespace limen::gui {
namespace {

TileThumbnails make_tile_thumbnails(const Preview& preview, Size max_size) {
  const Size image_size = preview.final_result.gray.get_size();
  const double zoom = std::min(double(max_size.width) / image_size.width, double(max_size.height) / image_size.height);
  const Viewport viewport{
      {std::max(int(image_size.width * zoom), 1), std::max(int(image_size.height * zoom), 1)}, 0, 0, zoom};
  TileThumbnails thumbnails{make_thumbnail(preview.original, viewport)};
  if (preview.filtered.channels.front().get_data_address() != preview.original.channels.front().get_data_address()) {
    thumbnails.filtered = make_thumbnail(preview.filtered, viewport);
  }
  if (!preview.final_result.mask || preview.outcome != Preview::Outcome::completed) return thumbnails;

  const BitMask& mask = preview.final_result.mask.get_bits();
  const Image<uint8_t> coverage =
      mask.get_backend().get_pixel_ops().sample_viewport(mask, viewport).transfer_to_backend(get_cpu_backend());
  thumbnails.mask.size = viewport.samples;
  for (int y = 0; y < viewport.samples.height; ++y) {
    for (int x = 0; x < viewport.samples.width; ++x)
      thumbnails.mask.rgba.push_back({255, 255, 255, coverage.get_view()(x, y)});
  }
  return thumbnails;
}

/// Throws DeviceError.
TileResult make_tile_result(const TileJob& tile_job, const Preview& preview) {
  TileResult result{tile_job, {}, preview.error.empty() ? preview.final_result.note : preview.error};
  if (preview.outcome == Preview::Outcome::completed && preview.final_result.mask)
    result.counts = compute_totals(preview.final_result);
  if (tile_job.max_size && preview.has_image())
    result.thumbnails = std::make_shared<TileThumbnails>(make_tile_thumbnails(preview, *tile_job.max_size));
  return result;
}

/// An upper bound for the decoded planes and for one float image per step.
size_t estimate_retained_bytes(const Preview& preview) {
  const ImageSource& image = *preview.request.image;
  size_t byte_count = image.get_plane_bytes() * std::min(image.get_plane_count(), 3);
  for (const Layer& layer : preview.request.recipe.layers) {
    byte_count += layer.steps.size() * preview.final_result.gray.get_size().get_area() * sizeof(float);
  }
  return byte_count;
}

}  // namespace

void BatchPreviewer::post_jobs(std::vector<TileJob> jobs, std::set<uint64_t> visible_image_ids) {
  queue_.clear_pending_tasks();
  const std::scoped_lock lock(mutex_);
  visible_image_ids_ = std::move(visible_image_ids);
  // Free device memory on the thread that used it.
  if (visible_image_ids_.empty()) queue_.post_task([this](const std::stop_token&) { retained_previews_.clear(); });
  for (TileJob& job : jobs) {
    if (job == active_job_ || std::ranges::contains(results_, job, &TileResult::request)) continue;
    queue_.post_task([this, job = std::move(job)](const std::stop_token& stop) {
      std::unique_lock task_lock(mutex_);
      active_job_ = job;
      task_lock.unlock();
      TileResult result = run_tile_job(job, stop);
      task_lock.lock();
      results_.push_back(std::move(result));
      active_job_.reset();
    });
  }
}

std::vector<TileResult> BatchPreviewer::take_results() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(results_, {});
}

TileResult BatchPreviewer::run_tile_job(const TileJob& job, const std::stop_token& stop) try {
  const auto previous = retained_previews_.extract(job.request.image->get_id());
  const auto compute_tile = [&] {
    Preview preview = compute_preview(*evaluator_, job.request, {job.request.recipe.layers.size() - 1}, {stop},
                                      previous ? &previous.mapped() : nullptr);
    TileResult result = make_tile_result(job, preview);
    if (job.max_size && preview.has_image()) retain_preview(std::move(preview));
    return result;
  };
  return evaluator_->run_with_cpu_fallback(job.request, [&] {
    try {
      return compute_tile();
    } catch (const DeviceError&) {
      // The retained previews may be what fills the GPU.
      const auto is_on_device = [](const auto& entry) { return !entry.second.evaluation.get_backend().is_host(); };
      if (std::erase_if(retained_previews_, is_on_device) == 0) throw;
      return compute_tile();
    }
  });
} catch (const std::exception& error) {
  return {job, {}, error.what()};
}

void BatchPreviewer::retain_preview(Preview preview) {
  const auto is_within_budget = [&] {
    const auto retained_bytes =
        retained_previews_ | std::views::values | std::views::transform(estimate_retained_bytes);
    return std::ranges::fold_left(retained_bytes, estimate_retained_bytes(preview), std::plus()) <=
           evaluator_->get_memory_budget(preview.evaluation.get_backend());
  };
  if (!is_within_budget()) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(retained_previews_, [&](const auto& entry) { return !visible_image_ids_.contains(entry.first); });
  }
  const uint64_t image_id = preview.request.image->get_id();
  if (is_within_budget()) retained_previews_.emplace(image_id, std::move(preview));
}

}  // namespace limen::gui
