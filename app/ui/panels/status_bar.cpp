#include "app/ui/panels/status_bar.hpp"

#include <format>

#include "app/ui/commands.hpp"

namespace limen::gui {
namespace {

struct DisplayPathStatus {
  std::string_view name;
  std::string reason;
  bool on_gpu = false;
};

DisplayPathStatus get_display_path_status(const StatusBarContext& context) {
  Session& session = context.session;
  const CudaStatus* cuda = session.compute.get_device_status();
  const Document* document = session.documents.get_current_document();
  if (session.compute.get_backend_choice() == BackendChoice::cpu)
    return {"CPU", "The steps run on the CPU, as --backend cpu asked."};
  if (!cuda) return {"Starting…", "Looking for a GPU."};
  if (!cuda->backend) return {"CPU", std::format("The steps run on the CPU. {}", cuda->detail)};
  const std::string failure = document ? session.compute.get_evaluator().get_device_failure(*document->file) : "";
  if (!failure.empty()) {
    return {"CPU", std::format("The GPU failed on this image, so the steps run on the CPU. {}", failure)};
  }
  const std::string device_text = std::format("The steps run on the {}.", cuda->detail);
  if (context.renderer.get_display_path() == DisplayPath::interop) {
    return {"CUDA, interop", device_text + " It writes its results straight into OpenGL's textures.", true};
  }
  if (context.renderer.get_display_path() == DisplayPath::host_copy) {
    return {"CUDA, host copy",
            std::format("{} What is on screen is copied through main memory. {}", device_text,
                        context.renderer.get_interop_error()),
            true};
  }
  return {"CUDA", device_text, true};
}

void draw_compute_time(Ui& ui, const StatusBarContext& context, Rect slot, double milliseconds) {
  slot.cut_right_strip(ui.scale_px(metrics::gap));
  const std::string text = format_milliseconds(milliseconds);
  const Button button_spec{.label = text,
                           .help = "The time of all steps at full resolution.\nClick for the performance panel  (G)",
                           .is_checked = context.state.tab == Tab::performance};
  if (draw_button(ui, "performance", slot.make_centred_row(ui.scale_px(24)), button_spec))
    context.commands.run_command("performance");
}

void draw_zoom_controls(Ui& ui, const StatusBarContext& context, Rect& row) {
  const Camera& camera = context.session.documents.get_current_document()->camera;
  const auto draw_tool_button = [&](const std::string& id, const Button& button_spec) {
    context.commands.draw_command_button(
        ui, id, row.cut_right_strip(measure_button_width(ui, button_spec)).make_centred_row(ui.scale_px(24)),
        button_spec);
  };
  draw_tool_button("actual-size", {.label = "1:1", .is_checked = !camera.is_fitted() && camera.get_zoom() == 1});
  draw_tool_button("fit", {.label = "Fit", .is_checked = camera.is_fitted()});
  row.cut_right_strip(ui.scale_px(4));
  draw_tool_button("zoom-in", {.icon = Icon::zoom_in});
  draw_text(ui, row.cut_right_strip(ui.scale_px(56)),
            std::format("{:.{}f}%", camera.get_zoom() * 100, camera.get_zoom() < 0.1 ? 1 : 0),
            {palette::muted, Font::body, Align::centre});
  draw_tool_button("zoom-out", {.icon = Icon::zoom_out});
}

/// Returns false if no operation is running, or if it started less than `activity_delay` ago, which avoids flicker.
bool draw_activity(Ui& ui, Session& session, Rect row) {
  const std::optional<Activity> activity = session.get_activity();
  if (!activity) return false;
  constexpr std::chrono::duration<double> activity_delay(0.3);
  ui.schedule_redraw(activity_delay.count());
  if (std::chrono::steady_clock::now() - activity->start_time < activity_delay) return false;
  draw_progress_bar(ui, row.cut_left_strip(ui.scale_px(120)), activity->fraction_done);
  row.cut_left_strip(ui.scale_px(metrics::gap));
  if (draw_button(ui, "cancel", row.cut_left_strip(ui.scale_px(64)).make_centred_row(ui.scale_px(24)),
                  {.label = "Cancel", .variant = Button::Variant::filled})) {
    session.cancel_activity();
  }
  row.cut_left_strip(ui.scale_px(metrics::gap));
  draw_text(ui, row, activity->text, {palette::accent});
  return true;
}

/// Throws DeviceError.
std::string describe_pixel(const Preview& preview, PixelPosition position) {
  const DisplayImage& original = preview.original;
  if (original.valid && !original.valid.fetch_bit(position.x, position.y)) return "no data";
  std::string text;
  for (const AnyImage& channel : original.channels) {
    text += (text.empty() ? "" : ", ") +
            format_value(channel.fetch_pixel(position.x, position.y) + preview.final_result.source.value_offset);
  }
  const AnyImage& filtered = preview.final_result.gray.get_image();
  if (filtered.get_data_address() != original.channels.front().get_data_address()) {
    text += std::format("   {} {}", original.channels.size() > 1 ? "gray" : "filtered",
                        format_value(filtered.fetch_pixel(position.x, position.y) + preview.final_result.value_offset));
  }
  return text;
}

void draw_pixel_readout(Ui& ui, Rect row, const StatusBarContext& context) {
  const Preview& preview = *context.session.previews.get_displayed_preview();
  const PixelPosition position = *context.state.hovered_pixel;
  draw_text(ui, row.cut_left_strip(ui.scale_px(124)), std::format("x {}   y {}", position.x, position.y), label_style);
  const std::string values = describe_pixel(preview, position);
  const float min_width = ui.scale_px(preview.original.channels.size() > 1 ? 176 : 150);
  draw_text(ui, row.cut_left_strip(std::max(min_width, measure_text(ui, values).x + ui.scale_px(12))), values);
  if (!context.state.hovered_provenance) return;
  const PixelProvenance::Kind kind = context.state.hovered_provenance->kind;
  const bool is_set = kind == PixelProvenance::Kind::selected || kind == PixelProvenance::Kind::added;
  const ImU32 colour = is_set                                   ? palette::foreground
                       : kind == PixelProvenance::Kind::removed ? palette::rejected
                                                                : palette::muted;
  draw_text(ui, row, preview.describe_provenance(*context.state.hovered_provenance), {colour});
}

}  // namespace

void draw_status_bar(Ui& ui, const StatusBarContext& context, const Rect& area) {
  const Panel panel("status", area);
  Session& session = context.session;
  Rect row = area.make_inset(ui.scale_px(metrics::padding), 0);

  const DisplayPathStatus path = get_display_path_status(context);
  Rect slot = row.cut_right_strip(measure_text(ui, path.name).x + ui.scale_px(24));
  ui.widget_rects["display-path"] = slot;
  add_tooltip(ui, slot, path.reason);
  draw_icon(ui, slot.cut_left_strip(ui.scale_px(20)), path.on_gpu ? Icon::gpu : Icon::cpu,
            path.on_gpu ? palette::success : palette::muted);
  draw_text(ui, slot, path.name, {palette::muted, Font::body, Align::right});

  if (const Preview* preview = session.previews.get_displayed_preview()) {
    draw_compute_time(ui, context, row.cut_right_strip(ui.scale_px(92)), preview->compute_total_milliseconds());
    draw_zoom_controls(ui, context, row);
  }
  if (!draw_activity(ui, session, row) && session.previews.get_displayed_preview() && context.state.hovered_pixel)
    draw_pixel_readout(ui, row, context);
}

}  // namespace limen::gui
