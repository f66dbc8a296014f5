#include "app/ui/dock/teach_tab.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <memory>
#include <optional>
#include <string_view>

namespace limen::gui {
namespace {

Rect allocate_control_row(const Ui& ui, Rect& remaining) {
  return remaining.cut_top_strip(ui.scale_px(36)).make_centred_row(ui.scale_px(metrics::control));
}

void draw_brushes(Ui& ui, const EditorContext& editor, Rect& remaining) {
  Document& document = editor.document;
  Rect row = allocate_control_row(ui, remaining);
  const Button clear{.icon = Icon::close, .help = "Remove all strokes", .enabled = !document.strokes.empty()};
  if (draw_button(ui, "teach.clear", row.cut_right_strip(row.get_height()), clear)) document.strokes.clear();
  const float width = std::floor(row.get_width() / 2) - ui.scale_px(4);
  editor.commands.draw_command_button(ui, "tool.this", row.cut_left_strip(width),
                                      {.label = "This",
                                       .icon = Icon::positive_example,
                                       .variant = Button::Variant::filled,
                                       .is_checked = editor.state.tool == Tool::positive_brush});
  row.cut_left_strip(ui.scale_px(4));
  editor.commands.draw_command_button(ui, "tool.not-this", row.cut_left_strip(width),
                                      {.label = "Not this",
                                       .icon = Icon::negative_example,
                                       .variant = Button::Variant::filled,
                                       .is_checked = editor.state.tool == Tool::negative_brush});

  constexpr float max_radius = 30;
  row = allocate_control_row(ui, remaining);
  draw_text(ui, row.cut_left_strip(ui.scale_px(48)), "Brush", label_style);
  if (const auto position =
          draw_stepped_slider(ui, "teach.brush", row, {(editor.state.brush_radius - 1) / (max_radius - 1)}, 0.02)) {
    editor.state.brush_radius = std::round(std::lerp(1.F, max_radius, float(*position)));
  }
  add_tooltip(ui, "The brush's size on screen. Zoom in to paint thin lines.");
}

void draw_ground_truth_controls(Ui& ui, const EditorContext& editor, Rect row) {
  Document& document = editor.document;
  if (!document.has_ground_truth()) {
    const Button load{.label = "Load a truth mask…",
                      .help = "A mask or label image of the same size that says what is right",
                      .variant = Button::Variant::filled};
    if (draw_button(ui, "teach.truth", row, load)) editor.commands.prompt_for_ground_truth();
    return;
  }
  const std::shared_ptr<const GroundTruth> ground_truth = document.ground_truth;
  if (draw_button(ui, "teach.truth.remove", row.cut_right_strip(row.get_height()),
                  {.icon = Icon::close, .help = "Remove the truth"})) {
    document.ground_truth = nullptr;
  }
  const Button swap{.icon = Icon::swap,
                    .help = "Swap the truth's foreground and background",
                    .is_checked = ground_truth->is_inverted};
  if (draw_button(ui, "teach.truth.swap", row.cut_right_strip(row.get_height()), swap))
    editor.commands.load_ground_truth(ground_truth->path, !ground_truth->is_inverted);
  add_tooltip(ui, row, escape_non_printable(ground_truth->path));
  draw_text(ui, row.make_inset(ui.scale_px(2), 0), escape_non_printable(ground_truth->path.filename()));
}

void draw_accuracy_metrics(Ui& ui, Rect row, const ConfusionCounts& confusion_counts) {
  const auto draw_metric = [&, width = std::min(std::floor(row.get_width() / 3), ui.scale_px(130))](
                               double value, std::string_view name, std::string_view help) {
    Rect box = row.cut_left_strip(width);
    add_tooltip(ui, box, help);
    draw_text(ui, box.cut_top_strip(ui.scale_px(32)), std::format("{:.1f}%", 100 * value),
              {palette::text, width > ui.scale_px(84) ? Font::title : Font::strong});
    draw_text(ui, box.cut_top_strip(ui.scale_px(16)), name, caption_style);
  };
  draw_metric(confusion_counts.compute_precision(), "Precision", "The share of the selected pixels that are right");
  draw_metric(confusion_counts.compute_recall(), "Recall", "The share of the right pixels that are selected");
  draw_metric(confusion_counts.compute_f_measure(), "F-measure",
              "The harmonic mean of the two, which teaching makes as high as it can");
}

/// Draws the metrics before and after `proposal`. The fit covers only example pixels; the other two cover the entire
/// image.
void draw_proposal(Ui& ui, Rect body, const RecipeProposal& proposal, std::string_view description) {
  using Score = RecipeProposal::Score;
  using Cells = std::array<std::string, 3>;
  body.right = std::min(body.right, body.left + ui.scale_px(380));
  draw_text(ui, body.cut_top_strip(ui.scale_px(28)), std::format("Proposal: {}", description), heading_style);
  const float cell_width = std::floor(body.get_width() * 0.3F);
  const auto draw_row = [&](const Cells& cells, const TextStyle& style, ImU32 after_colour, std::string_view help) {
    Rect row = body.cut_top_strip(ui.scale_px(24));
    if (!help.empty()) add_tooltip(ui, row, help);
    fill_rect(Rect(row).cut_bottom_strip(1), palette::line);
    draw_text(ui, row.cut_right_strip(cell_width), cells[2], {after_colour, style.font, Align::right});
    draw_text(ui, row.cut_right_strip(cell_width), cells[1], {style.colour, style.font, Align::right});
    draw_text(ui, row, cells[0], label_style);
  };
  const auto draw_measure = [&](const char* name, auto&& format, bool is_large_change, std::string_view help) {
    draw_row({name, proposal.before ? format(*proposal.before) : "none", format(proposal.after)}, {},
             is_large_change ? palette::warning : palette::text, help);
  };
  const auto is_twofold_change = [](double a, double b) { return std::max(a, b) > 2 * std::min(a, b); };
  const MaskStatistics after = proposal.after.statistics;
  const MaskStatistics before = proposal.before ? proposal.before->statistics : after;
  draw_row({"", "Now", "Proposed"}, caption_style, palette::muted, "");
  draw_measure(
      "Fit to examples",
      [](const Score& score) { return std::format("{:.1f}%", 100 * score.confusion.compute_f_measure()); }, false,
      "The F-measure on the example pixels. Strokes say little about the rest of the image.");
  draw_measure(
      "Objects", [](const Score& score) { return format_grouped_integer(score.statistics.object_count); },
      is_twofold_change(before.object_count, after.object_count),
      "In the whole image. Yellow if it more than doubles or halves.");
  draw_measure(
      "Foreground", [](const Score& score) { return std::format("{:.2f}%", 100 * score.statistics.area_fraction); },
      is_twofold_change(before.area_fraction, after.area_fraction),
      "Of the whole image. Yellow if it more than doubles or halves.");
}

void draw_actions(Ui& ui, const EditorContext& editor, Rect header) {
  PreviewQueries& queries = editor.queries;
  if (queries.get_proposal()) {
    const Button discard{.label = "Discard", .help = "Keeps your steps", .variant = Button::Variant::filled};
    const Button apply{
        .label = "Apply", .help = "Replaces your threshold and channel", .variant = Button::Variant::primary};
    const bool discards = draw_button(ui, "teach.discard", header.cut_right_strip(ui.scale_px(84)), discard);
    header.cut_right_strip(ui.scale_px(metrics::gap));
    if (draw_button(ui, "teach.apply", header.cut_right_strip(ui.scale_px(84)), apply)) queries.apply_proposal();
    if (discards) queries.discard_proposal();
    return;
  }
  const bool is_running = queries.get_fit_progress().has_value();
  const Button fit{.label = is_running ? "Cancel" : "Find the best fit",
                   .help = "Proposes the channel, method and parameters that agree best with the examples",
                   .variant = is_running ? Button::Variant::filled : Button::Variant::primary,
                   .enabled = editor.document.has_examples()};
  if (draw_button(ui, "teach.fit", header.cut_right_strip(ui.scale_px(128)), fit)) {
    is_running ? queries.cancel_fitting() : queries.start_fitting();
  }
}

}  // namespace

void draw_teach_tab(Ui& ui, const EditorContext& editor, Rect header, Rect body) {
  const Document& document = editor.document;
  const std::optional<double> progress = editor.queries.get_fit_progress();
  draw_actions(ui, editor, header);

  body.cut_top_strip(ui.scale_px(4));
  Rect controls = body.cut_left_strip(std::min(ui.scale_px(236), std::floor(body.get_width() / 2)));
  draw_brushes(ui, editor, controls);
  draw_ground_truth_controls(ui, editor, allocate_control_row(ui, controls));
  body.cut_left_strip(ui.scale_px(24));

  if (const RecipeProposal* proposal = editor.queries.get_proposal()) {
    return draw_proposal(ui, body, *proposal, editor.queries.get_fit_description());
  }
  if (const ErrorMasks* errors = editor.queries.get_error_masks()) {
    draw_accuracy_metrics(ui, body.cut_top_strip(ui.scale_px(58)), errors->confusion);
    Rect row = body.cut_top_strip(ui.scale_px(26));
    const Button overlay{.label = "Errors",
                         .help = "Colour the pixels that differ from the truth",
                         .variant = Button::Variant::filled,
                         .is_checked = editor.state.shows_errors};
    if (document.has_ground_truth()) {
      if (draw_button(ui, "teach.errors", row.cut_left_strip(measure_button_width(ui, overlay)), overlay))
        editor.state.shows_errors ^= true;
      row.cut_left_strip(ui.scale_px(metrics::gap));
    }
    draw_text_if_it_fits(ui, row, document.has_ground_truth() ? "Against the truth mask" : "On what the strokes mark",
                         caption_style);
  } else if (!progress) {
    const std::string_view hint =
        document.has_strokes(true)    ? "Now paint a stroke of “not this”, best on what is wrongly selected."
        : document.has_strokes(false) ? "Now paint a stroke of “this”."
                                      : "Paint a few strokes of “this” and “not this” on the image, or load a truth "
                                        "mask. Limen then proposes the "
                                        "channel, method and parameters that fit best.";
    draw_wrapped_text(ui, body.make_inset(0, ui.scale_px(8)), hint, label_style);
  }
  body.cut_top_strip(ui.scale_px(6));
  if (progress) return draw_progress_bar(ui, body.cut_top_strip(ui.scale_px(20)), *progress);
  draw_wrapped_text(ui, body, editor.queries.get_fit_description(), label_style);
}

}  // namespace limen::gui
