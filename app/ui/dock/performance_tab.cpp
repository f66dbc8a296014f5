#include "app/ui/dock/performance_tab.hpp"

#include <algorithm>
#include <format>

#include "app/ui/dock/axes.hpp"
#include "app/ui/toolkit/widgets.hpp"

namespace limen::gui {
namespace {

constexpr float performance_row_height = 20;

std::string format_bytes(double bytes) {
  constexpr std::array units{"B", "kB", "MB", "GB", "TB"};
  size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  return std::format("{:.3g} {}", bytes, units[unit]);
}

/// A name, then right-aligned cells.
void draw_timing_row(Ui& ui, Column& column, std::string_view name, const std::array<std::string, 4>& cells,
                     ImU32 colour) {
  constexpr std::array<float, 4> widths{70, 58, 80, 58};
  Rect row = column.allocate_row(performance_row_height);
  for (size_t i = cells.size(); i-- > 0;) {
    const Rect cell = row.cut_right_strip(ui.scale_px(widths[i]));
    draw_text(ui, cell, cells[i], {colour, Font::small, Align::right});
    ui.widget_rects[std::format("performance.{}.{}.{}", name, i, cells[i])] = cell;
  }
  draw_text(ui, row, name, {colour, Font::small});
}

void draw_step_timings(Ui& ui, Column& column, const Preview& preview, const FrameStatistics& statistics,
                       double peak_bandwidth) {
  const Rect heading = Rect(column.get_remaining_rect()).cut_top_strip(ui.scale_px(performance_row_height));
  add_tooltip(ui, heading,
              "The time of each step, from CUDA events or the CPU's clock.\nA cached step did not run for the last "
              "change. The bandwidth counts a step's input and output once each.");
  draw_timing_row(ui, column, "Step", {"Time", "Cache", "Bandwidth", "Of peak"}, palette::accent);
  const std::vector<Layer>& layers = preview.request.recipe.layers;
  for (size_t layer_index = 0; layer_index < layers.size(); ++layer_index) {
    const LayerResult& layer = preview.evaluation.layers[layer_index];
    for (size_t i = 0; i < layer.step_timings.size(); ++i) {
      const Step& step = layers[layer_index].steps[i];
      const auto [milliseconds, is_cached] = layer.step_timings[i];
      const auto traffic = double(estimate_step_traffic(step, layer.results[i], layer.results[i + 1]));
      const double bandwidth = milliseconds > 0 ? 1000 * traffic / milliseconds : 0;
      const std::string name =
          (layers.size() > 1 ? layers[layer_index].name + ": " : "") + std::string(get_step_info(step).title);
      draw_timing_row(
          ui, column, name,
          {format_milliseconds(milliseconds), is_cached ? "cached" : "ran",
           bandwidth > 0 ? format_bytes(bandwidth) + "/s" : "",
           bandwidth > 0 && peak_bandwidth > 0 ? std::format("{:.0f}%", 100 * bandwidth / peak_bandwidth) : ""},
          is_cached ? palette::muted : palette::text);
    }
  }
  draw_timing_row(ui, column, "Count objects", {format_milliseconds(preview.counting_milliseconds)}, palette::text);
  draw_timing_row(ui, column, "Fill textures", {format_milliseconds(statistics.fill_milliseconds)}, palette::text);
}

void draw_fact(Ui& ui, Column& column, std::string_view name, const std::string& value, std::string_view help) {
  Rect row = column.allocate_row(performance_row_height);
  ui.widget_rects[std::format("performance.{}.{}", name, value)] = row;
  add_tooltip(ui, row, help);
  draw_inline_text(ui, row, name, caption_style);
  draw_text(ui, row, value, {palette::text, Font::small, Align::right});
}

void draw_latency_plot(Ui& ui, Column& column, const std::deque<double>& latencies, float height) {
  std::vector<double> sorted(std::from_range, latencies);
  std::ranges::sort(sorted);
  const auto get_quantile = [&](double quantile) {
    return sorted[size_t(std::ceil(quantile * double(sorted.size()))) - 1];
  };
  draw_fact(ui, column, "Slider to frame",
            sorted.empty() ? "move a slider"
                           : std::format("median {}, 95% {}", format_milliseconds(get_quantile(0.5)),
                                         format_milliseconds(get_quantile(0.95))),
            "From reading the mouse until the frame with the result is drawn, for each recent change");
  Rect plot = column.allocate_row(height).make_inset(0, ui.scale_px(7));
  plot.cut_left_strip(ui.scale_px(vertical_axis_width + 4));
  fill_rect(plot, palette::card, ui.scale_px(4));
  if (sorted.empty()) return;
  const VerticalAxis axis{plot, 0, 1.5 * get_quantile(0.95)};
  draw_vertical_axis(ui, axis, Align::left, palette::muted, 0, " ms");
  ui.widget_rects[std::format("performance.latencies.{}", latencies.size())] = plot;
  const float bar_width = plot.get_width() / float(std::max<size_t>(latencies.size(), 40));
  for (size_t i = 0; i < latencies.size(); ++i) {
    const float right = plot.right - float(latencies.size() - 1 - i) * bar_width;
    fill_rect(
        {right - std::max(bar_width - 1, 1.F), axis.compute_y(std::min(latencies[i], axis.high)), right, plot.bottom},
        palette::accent);
  }
}

void draw_backend_facts(Ui& ui, Column& column, const Backend& backend, const FrameStatistics& statistics,
                        double peak_bandwidth) {
  draw_fact(ui, column, backend.is_host() ? "Memory" : "Device memory",
            std::format("{} of {}", format_bytes(double(backend.get_bytes_in_use())),
                        format_bytes(double(backend.get_capacity()))),
            "The images and masks that are in use");
  draw_fact(ui, column, "Peak bandwidth", peak_bandwidth > 0 ? format_bytes(peak_bandwidth) + "/s" : "",
            backend.is_host() ? "Measured with a copy on all cores" : "From the device's memory clock and bus width");
  draw_fact(ui, column, "Copied to the host", format_bytes(double(statistics.downloaded_bytes)),
            "From the device, in the last frame that showed a new result");
  draw_fact(ui, column, "Display path",
            std::string(statistics.display_path ? get_display_path_name(*statistics.display_path) : ""),
            "How the visible samples reach OpenGL");
}

std::string format_backend_time(std::string_view name, const BackendTime& time) {
  return std::format("{} {}", name, time.error.empty() ? format_milliseconds(time.milliseconds) : "did not run");
}

}  // namespace

void PerformanceTab::draw_tab(Ui& ui, const EditorContext& editor, const FrameStatistics& statistics, Rect header,
                              Rect body) {
  draw_backend_comparison(ui, editor, header);
  const Preview& preview = *editor.get_preview();
  const QueryResult<double> peak_query = editor.queries.request_peak_bandwidth();
  const double peak_bandwidth = peak_query ? *peak_query.result : 0;
  const float plot_height = std::max(body.get_height() / ui.scale - 5 * performance_row_height - 4, 48.F);
  const auto draw_frame_facts = [&](Column& column) {
    draw_backend_facts(ui, column, preview.evaluation.get_backend(), statistics, peak_bandwidth);
    draw_latency_plot(ui, column, statistics.latency_milliseconds, plot_height);
  };
  const bool has_two_columns = body.get_width() > ui.scale_px(680);
  if (has_two_columns) {
    // In a wide window, a value would be far from its label.
    body.cut_right_strip(std::max(body.get_width() - ui.scale_px(1000), 0.F));
    const ScrollArea scroll("facts", body.cut_right_strip(std::min(0.42F * body.get_width(), ui.scale_px(460))));
    body.cut_right_strip(ui.scale_px(32));
    Column column(ui, 0, 0);
    draw_frame_facts(column);
  }
  const ScrollArea scroll("timings", body);
  Column column(ui, 0, 0);
  draw_step_timings(ui, column, preview, statistics, peak_bandwidth);
  if (has_two_columns) return;
  column.add_spacing(metrics::gap);
  draw_frame_facts(column);
}

void PerformanceTab::draw_backend_comparison(Ui& ui, const EditorContext& editor, Rect header) {
  const uint64_t result_key = editor.get_preview()->final_result.cache_key;
  if (std::exchange(compared_key_, result_key) != result_key) {
    is_comparing_ = false;
    comparison_text_.clear();
  }
  const Button button_spec{.label = "Time both",
                           .help =
                               "Runs this recipe on the GPU and on the CPU.\nNothing is cached, and the pixels are "
                               "already in each one's memory. The times are medians.",
                           .variant = Button::Variant::filled,
                           .enabled = !is_comparing_};
  if (draw_button(ui, "performance.compare", header.cut_right_strip(measure_button_width(ui, button_spec)),
                  button_spec)) {
    ++run_count_;
    is_comparing_ = true;
  }
  if (is_comparing_) {
    const QueryResult<BackendComparison> query = editor.queries.request_backend_comparison(run_count_);
    is_comparing_ = query.progress.has_value();
    comparison_text_ = is_comparing_ ? "Timing…" : query.error;
    comparison_help_ = comparison_text_;
    if (query && query.is_current) {
      const auto& [cpu, cuda, are_masks_identical] = *query.result;
      comparison_text_ = std::format("{}, {}", format_backend_time("GPU", cuda), format_backend_time("CPU", cpu));
      comparison_help_ = cuda.error.empty() ? cpu.error : cuda.error;
      if (comparison_help_.empty())
        comparison_text_ += std::format(" ({:.3g}×), {} masks", cpu.milliseconds / cuda.milliseconds,
                                        are_masks_identical ? "same" : "different");
    }
  }
  if (comparison_text_.empty()) return;
  header.cut_right_strip(ui.scale_px(metrics::gap));
  ui.widget_rects["performance.comparison." + comparison_text_] = header;
  add_tooltip(ui, header, comparison_help_);
  draw_text(ui, header, comparison_text_, {palette::text, Font::small, Align::right});
}

}  // namespace limen::gui
