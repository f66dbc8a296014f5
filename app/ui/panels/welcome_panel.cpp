#include "app/ui/panels/welcome_panel.hpp"

#include <format>

#include "app/ui/commands.hpp"
#include "app/ui/image/scenes.hpp"
#include "app/ui/toolkit/widgets.hpp"

namespace limen::gui {
namespace {

constexpr float card_width = 168;
constexpr float sample_thumbnail_height = 112;
constexpr float card_height = sample_thumbnail_height + 52;
constexpr float card_gap = 16;

void draw_drop_hint(Ui& ui, const CommandDispatcher& commands, const Rect& box) {
  fill_rect(box, palette::panel, ui.scale_px(12));
  ImGui::GetWindowDrawList()->AddRect(box.get_min_corner(), box.get_max_corner(), palette::control, ui.scale_px(12));
  Rect remaining = box.make_centred_row(ui.scale_px(176));
  draw_icon(ui, remaining.cut_top_strip(ui.scale_px(52)), Icon::add_image, palette::accent, Font::large_icon);
  draw_text(ui, remaining.cut_top_strip(ui.scale_px(44)), "Drop images here",
            {palette::text, Font::title, Align::centre});
  draw_text(ui, remaining.cut_top_strip(ui.scale_px(22)),
            "TIFF stacks, PNG, JPEG and more. Folders, recipes and Ctrl+V work too.",
            {palette::muted, Font::body, Align::centre});
  const Command& open = get_command("open");
  const std::string help = open.format_tooltip();
  if (draw_button(ui, "open",
                  remaining.cut_bottom_strip(ui.scale_px(34)).make_centred_rect(ui.scale_px(120), ui.scale_px(34)),
                  {.label = open.label, .help = help, .variant = Button::Variant::primary})) {
    commands.run_command(open.id);
  }
}

}  // namespace

void WelcomePanel::draw_panel(Ui& ui, DocumentLoader& loader, Evaluator& evaluator, const CommandDispatcher& commands,
                              const Rect& area) {
  if (!std::exchange(requested_, true)) request_thumbnails(ui, loader, evaluator);
  const Panel panel("welcome", area, palette::none);
  const float width =
      float(get_samples().size()) * (ui.scale_px(card_width) + ui.scale_px(card_gap)) - ui.scale_px(card_gap);
  Rect remaining =
      area.make_centred_rect(width, std::min(ui.scale_px(card_height + 330), area.get_height() - ui.scale_px(32)));
  draw_samples(ui, loader, remaining.cut_bottom_strip(ui.scale_px(card_height)));
  draw_text(ui, remaining.cut_bottom_strip(ui.scale_px(36)), "Or try a sample", label_style);
  remaining.cut_bottom_strip(ui.scale_px(20));
  draw_drop_hint(ui, commands, remaining);
}

void WelcomePanel::request_thumbnails(const Ui& ui, DocumentLoader& loader, Evaluator& evaluator) {
  const Size size =
      compute_sample_size(Rect::make_from_corner({}, {ui.scale_px(card_width), ui.scale_px(sample_thumbnail_height)}));
  loader.make_sample_thumbnails(evaluator, size, [this](const std::vector<Thumbnail>& thumbnails) {
    for (const Thumbnail& thumbnail : thumbnails) thumbnails_.emplace_back(thumbnail);
  });
}

void WelcomePanel::draw_samples(Ui& ui, DocumentLoader& loader, Rect row) {
  for (size_t i = 0; i < get_samples().size(); ++i) {
    const Sample& sample = get_samples()[i];
    const Rect card = row.cut_left_strip(ui.scale_px(card_width));
    row.cut_left_strip(ui.scale_px(card_gap));
    if (add_button_area(ui, std::format("sample.{}", sample.title), card)) loader.open_sample(sample);
    const bool hovered = ImGui::IsItemHovered();
    fill_rounded_rect(ui, card, hovered ? palette::control : palette::card);

    Rect remaining = card;
    const Rect thumbnail_rect = remaining.cut_top_strip(ui.scale_px(sample_thumbnail_height));
    if (i < thumbnails_.size()) {
      draw_texture(thumbnail_rect, thumbnails_[i].get_id(), ui.scale_px(metrics::rounding),
                   ImDrawFlags_RoundCornersTop);
    }
    remaining = remaining.make_inset(ui.scale_px(metrics::padding), ui.scale_px(7));
    draw_text(ui, remaining.cut_top_strip(ui.scale_px(20)), sample.title, heading_style);
    draw_text(ui, remaining, sample.caption, caption_style);
    if (hovered) stroke_rounded_rect(ui, card, palette::accent);
  }
}

}  // namespace limen::gui
