#include "app/ui/commands.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <array>
#include <format>
#include <numbers>

#include "app/model/editing/geometry_edits.hpp"
#include "app/model/editing/transactions.hpp"
#include "app/model/session/imports.hpp"
#include "app/ui/app_context.hpp"
#include "app/ui/dock/classes_tab.hpp"
#include "app/ui/image/layer_colours.hpp"
#include "app/ui/image/scenes.hpp"

namespace limen::gui {
namespace {

constexpr int ctrl = GLFW_MOD_CONTROL;
constexpr int shift = GLFW_MOD_SHIFT;

bool has_document(AppContext& context) { return context.session.documents.get_current_document() != nullptr; }
bool has_image(AppContext& context) { return context.session.previews.get_displayed_preview() != nullptr; }
bool has_colour(AppContext& context) {
  return has_image(context) && context.session.previews.get_displayed_preview()->final_result.source.is_rgb;
}
Camera& get_current_camera(AppContext& context) { return context.session.documents.get_current_document()->camera; }

void prompt_to_open(AppContext& context, FileRequest::Kind kind, std::string title) {
  context.file_chooser.request_paths({kind, std::move(title), context.session.loader.get_working_directory(), "",
                                      [&context](auto paths) { context.session.loader.open_paths(std::move(paths)); }});
}

void prompt_for_label_image(AppContext& context) {
  Session& session = context.session;
  const auto add_layer = [&session, file = session.documents.get_current_document()->file](auto paths) {
    if (Document* document = session.documents.find_document(*file))
      add_label_layer(*document, paths.front(), session.notices);
  };
  context.file_chooser.request_paths(
      {FileRequest::Kind::open_file, "Open a label image", session.loader.get_working_directory(), "", add_layer});
}

template <View Chosen>
constexpr Command make_view_command(int key = 0) {
  return {get_view_info(Chosen).command_id, get_view_info(Chosen).label, {key}, [](AppContext& context) {
            context.state.view = Chosen;
          }};
}

template <Tab Chosen>
void open_tab(AppContext& context) {
  context.state.tab = Chosen;
  context.state.shows_gallery = false;
  context.sheet.hide_grid();
}

template <Tool Chosen>
void select_tool(AppContext& context) {
  context.state.tool = Chosen;
  context.state.shows_gallery = false;
  context.sheet.hide_grid();
  if (Chosen == Tool::positive_brush || Chosen == Tool::negative_brush) context.state.tab = Tab::teach;
  if (Chosen == Tool::pipette && context.state.pipette_key.empty()) context.state.tab = Tab::colour;
}

/// Clears the notices, the selection, the line and the inspected step, cancels fitting, and selects the pan tool.
void reset_transient_state(AppContext& context) {
  context.session.notices.clear_notices();
  context.queries.cancel_fitting();
  context.state.selection.reset();
  context.state.line.reset();
  if (context.session.documents.get_current_document())
    context.session.documents.get_current_document()->inspected_step_id.reset();
  select_tool<Tool::pan>(context);
}

/// Ignored during a drag, which would continue from a state that no longer exists.
template <void (*MoveInHistory)(DocumentList&, NoticeList&)>
void navigate_history(AppContext& context) {
  if (!ImGui::IsAnyMouseDown()) MoveInHistory(context.session.documents, context.session.notices);
}

bool can_undo(AppContext& context) {
  return has_document(context) && context.session.documents.get_current_document()->history.can_undo();
}
bool can_redo(AppContext& context) {
  return has_document(context) && context.session.documents.get_current_document()->history.can_redo();
}

void toggle_flipped_pixels(AppContext& context) {
  context.state.shows_flipped_pixels = !context.state.shows_flipped_pixels;
  if (context.state.shows_flipped_pixels && context.state.view < View::overlay) context.state.view = View::overlay;
}

void toggle_sheet(AppContext& context) {
  context.state.shows_gallery = false;
  context.sheet.is_shown() ? context.sheet.hide_grid() : context.sheet.show_grid();
}

void open_export_popup(AppContext& context) {
  if (!context.sheet.is_shown()) toggle_sheet(context);
  context.state.opens_export = true;
}

void copy_as_command(AppContext& context) {
  const std::string text = context.sheet.is_shown()
                               ? format_run_command(context.sheet.make_export_jobs(), context.sheet.export_choice)
                               : format_run_command(context.session.previews.make_current_request());
  ImGui::SetClipboardText(text.c_str());
  context.session.notices.add_notice(Notice::Kind::success, "Copied the command.");
}

bool is_table_shown(AppContext& context) {
  return has_image(context) && context.state.tab == Tab::objects && !context.state.shows_gallery &&
         !context.sheet.is_shown();
}

/// While a step is inspected, copies that step's result, as displayed.
void copy_view(AppContext& context, View view) {
  Session& session = context.session;
  EvaluationRequest request = session.previews.make_current_request();
  const LayerList& layers = session.documents.get_current_document()->layers;
  // Later layers cannot affect this one.
  request.recipe.layers.resize(layers.get_selected_index() + 1);
  const Preview* preview = session.previews.get_displayed_preview();
  if (preview && preview->options.inspected_step_count) {
    Steps& steps = request.recipe.layers.back().steps;
    steps.erase(steps.begin() + ptrdiff_t(std::min(*preview->options.inspected_step_count, steps.size())), steps.end());
    view = resolve_view(view, *preview);
  }
  const int colour = unpack_rgb(get_selected_layer_colour(layers, context.autosaver.get_preferences(), preview));
  session.saver.start_view_copy(std::move(request), view,
                                {uint8_t(colour >> 16), uint8_t(colour >> 8), uint8_t(colour)});
}

void copy_rows_or_view(AppContext& context) {
  context.state.copies_rows = is_table_shown(context) && context.state.selection;
  if (!context.state.copies_rows) copy_view(context, context.state.view);
}

void toggle_performance(AppContext& context) {
  ViewState& state = context.state;
  state.lists_performance = state.tab != Tab::performance;
  state.lists_performance ? open_tab<Tab::performance>(context) : open_tab<Tab::histogram>(context);
}

template <int Degrees>
void rotate_image(AppContext& context) {
  rotate_document(*context.session.documents.get_current_document(), Degrees);
}

template <bool IsVertical>
void flip_image(AppContext& context) {
  flip_document(*context.session.documents.get_current_document(), IsVertical);
}

template <int Direction>
void step_zoom(AppContext& context) {
  get_current_camera(context).set_zoom(get_current_camera(context).get_zoom() *
                                       std::pow(std::numbers::sqrt2, Direction));
}

template <int Direction>
void change_plane(AppContext& context) {
  Document& document = *context.session.documents.get_current_document();
  document.plane = std::clamp(document.plane + Direction, 0, document.get_info().get_plane_count() - 1);
}

template <int Direction>
void change_image(AppContext& context) {
  context.session.documents.select_document(context.session.documents.get_current_index() + Direction);
}

constexpr std::array commands{
    Command{
        "open",
        "Open…",
        {'O', ctrl},
        [](AppContext& context) { prompt_to_open(context, FileRequest::Kind::open_files, "Open images or a recipe"); }},
    Command{"open-folder",
            "Open folder…",
            {'O', ctrl | shift},
            [](AppContext& context) {
              prompt_to_open(context, FileRequest::Kind::open_directory, "Open a folder of images");
            }},
    Command{"open-regions",
            "Add regions from ImageJ or QuPath…",
            {},
            [](AppContext& context) { prompt_to_open(context, FileRequest::Kind::open_files, "Open ROIs or GeoJSON"); },
            has_document},
    Command{"open-labels", "Add layer from label image…", {}, prompt_for_label_image, has_document},
    Command{"save-mask",
            "Save mask…",
            {'S', ctrl},
            [](AppContext& context) {
              context.commands.prompt_to_save(get_save_kind("mask"),
                                              context.session.documents.get_current_document()->is_stack());
            },
            [](AppContext& context) { return context.commands.can_save(get_save_kind("mask")); }},
    Command{"save-table",
            "Save the object table…",
            {'E', ctrl},
            [](AppContext& context) {
              context.commands.prompt_to_save(get_save_kind("objects"),
                                              context.session.documents.get_current_document()->is_stack());
            },
            [](AppContext& context) { return context.commands.can_save(get_save_kind("objects")); }},
    Command{"export-all", "Export all…", {'E', ctrl | shift}, open_export_popup, has_document},
    Command{"paste",
            "Paste an image or files",
            {'V', ctrl},
            [](AppContext& context) {
              context.session.loader.open_clipboard(context.autosaver.get_pasted_image_directory());
            }},
    Command{"copy", "Copy the view or selected rows", {'C', ctrl}, copy_rows_or_view, has_image},
    Command{"copy-view",
            "Copy this view",
            {},
            [](AppContext& context) { copy_view(context, context.state.view); },
            has_image},
    Command{"copy-mask",
            "Copy the mask",
            {},
            [](AppContext& context) { copy_view(context, View::mask); },
            [](AppContext& context) { return context.commands.can_save(get_save_kind("mask")); }},
    Command{"select-all",
            "Select all rows of the table",
            {'A', ctrl},
            [](AppContext& context) { context.state.selects_all_rows = true; },
            is_table_shown},
    Command{"copy-command", "Copy as command", {'C', ctrl | shift}, copy_as_command, has_document},
    Command{"close",
            "Close image",
            {'W', ctrl},
            [](AppContext& context) {
              context.session.documents.close_document(context.session.documents.get_current_index());
            },
            has_document},
    Command{"reopen",
            "Reopen closed image",
            {'T', ctrl | shift},
            [](AppContext& context) { context.session.loader.reopen_document(); },
            [](AppContext& context) { return context.session.documents.can_reopen(); }},
    Command{"quit", "Quit", {'Q', ctrl}, [](AppContext& context) { context.should_quit = true; }},
    Command{"undo", "Undo", {'Z', ctrl}, navigate_history<undo_transaction>, can_undo},
    Command{"redo", "Redo", {'Z', ctrl | shift}, navigate_history<redo_transaction>, can_redo},
    Command{"redo", "Redo", {'Y', ctrl}, navigate_history<redo_transaction>, can_redo},
    Command{"dismiss", "Leave the tool; dismiss messages", {GLFW_KEY_ESCAPE}, reset_transient_state},
    Command{"shortcuts",
            "List the shortcuts",
            {GLFW_KEY_F1},
            [](AppContext& context) { context.state.opens_shortcuts = true; }},

    Command{"palette",
            "Search commands and steps",
            {'K', ctrl},
            [](AppContext& context) { context.state.opens_palette = true; }},
    Command{"palette",
            "Search commands and steps",
            {'P', ctrl | shift},
            [](AppContext& context) { context.state.opens_palette = true; }},
    make_view_command<View::original>('1'),
    make_view_command<View::filtered>('2'),
    make_view_command<View::overlay>('3'),
    make_view_command<View::outline>('4'),
    make_view_command<View::mask>('5'),
    make_view_command<View::labels>('6'),
    make_view_command<View::page>('7'),
    make_view_command<View::cutout>('8'),
    make_view_command<View::surface>('9'),
    make_view_command<View::inverted>(),
    make_view_command<View::truncate>(),
    make_view_command<View::to_zero>(),
    Command{"numbers",
            "Show the objects' numbers",
            {'J'},
            [](AppContext& context) { context.autosaver.get_preferences().shows_object_numbers ^= true; },
            has_image},
    Command{"split",
            "Split: the original on the left",
            {'S'},
            [](AppContext& context) {
              context.state.split_fraction = context.state.split_fraction ? std::nullopt : std::optional(0.5F);
            },
            has_image},
    Command{"flips", "Show the pixels that would flip", {'U'}, toggle_flipped_pixels, has_image},
    Command{"gallery",
            "Compare all methods",
            {'M'},
            [](AppContext& context) { context.state.shows_gallery ^= true; },
            has_image},
    Command{"sheet", "Contact sheet of all images", {'A'}, toggle_sheet, has_document},
    Command{"tab.histogram", "Histogram and answer curve", {'H'}, open_tab<Tab::histogram>, has_document},
    Command{"tab.objects", "Object table", {'O'}, open_tab<Tab::objects>, has_document},
    Command{"tab.classes",
            "Scatter plot of the classes",
            {},
            open_tab<Tab::classes>,
            [](AppContext& context) {
              const Document* document = context.session.documents.get_current_document();
              return document && std::ranges::any_of(document->get_steps().get_entries(), is_class_entry);
            }},
    Command{"tab.colour",
            "Hue and saturation plot",
            {'C'},
            open_tab<Tab::colour>,
            [](AppContext& context) {
              return has_document(context) && context.session.documents.get_current_document()->get_info().is_rgb;
            }},
    Command{"tab.teach", "Teach by example", {'T'}, open_tab<Tab::teach>, has_document},

    Command{"tab.profile",
            "Profile along the line",
            {},
            open_tab<Tab::profile>,
            [](AppContext& context) { return has_document(context) && context.state.line; }},
    Command{"tab.performance",
            "Performance tab",
            {},
            open_tab<Tab::performance>,
            [](AppContext& context) { return has_document(context) && context.state.lists_performance; }},
    Command{"performance", "Show or hide the performance panel", {'G'}, toggle_performance, has_document},
    Command{"tool.pan", "Pan, select and edit regions", {'V'}, select_tool<Tool::pan>, has_image},
    Command{"tool.rectangle", "Draw a rectangular region", {'R'}, select_tool<Tool::rectangle>, has_image},
    Command{"tool.ellipse", "Draw a round region", {'E'}, select_tool<Tool::ellipse>, has_image},
    Command{"tool.polygon", "Draw a region by its corners", {'P'}, select_tool<Tool::polygon>, has_image},
    Command{"tool.crop", "Crop the image", {'X'}, select_tool<Tool::crop>, has_image},
    Command{"tool.line", "Measure a line; set the scale", {'L'}, select_tool<Tool::line>, has_image},
    Command{"tool.this", "Paint an example of “this”", {'B'}, select_tool<Tool::positive_brush>, has_image},
    Command{"tool.not-this", "Paint an example of “not this”", {'N'}, select_tool<Tool::negative_brush>, has_image},
    Command{"tool.pipette", "Pick a colour from the image", {'I'}, select_tool<Tool::pipette>, has_colour},
    Command{"tool.correct",
            "Correct objects: delete, merge, cut, paint, erase",
            {'D'},
            select_tool<Tool::correct>,
            has_image},

    Command{"rotate-right", "Rotate right", {'R', ctrl}, rotate_image<90>, has_image},
    Command{"rotate-left", "Rotate left", {'R', ctrl | shift}, rotate_image<-90>, has_image},
    Command{"flip-horizontal", "Flip horizontally", {}, flip_image<false>, has_image},
    Command{"flip-vertical", "Flip vertically", {}, flip_image<true>, has_image},
    Command{"pixel-size-to-all",
            "Use this pixel size for all images",
            {},
            [](AppContext& context) { copy_pixel_size_to_all(context.session.documents, context.session.notices); },
            [](AppContext& context) {
              return has_document(context) && can_copy_pixel_size_to_all(context.session.documents);
            }},
    Command{"zoom-in", "Zoom in", {'+'}, step_zoom<1>, has_image},
    Command{"zoom-in", "Zoom in", {'='}, step_zoom<1>, has_image},
    Command{"zoom-out", "Zoom out", {'-'}, step_zoom<-1>, has_image},
    Command{"fit",
            "Fit the image to the window",
            {'F'},
            [](AppContext& context) { get_current_camera(context).fit_image(); },
            has_image},
    Command{"actual-size",
            "One screen pixel per image pixel",
            {'0'},
            [](AppContext& context) { get_current_camera(context).set_zoom(1); },
            has_image},

    Command{"previous-image", "Previous image", {GLFW_KEY_UP}, change_image<-1>, has_document},
    Command{"next-image", "Next image", {GLFW_KEY_DOWN}, change_image<1>, has_document},
    Command{"previous-plane", "Previous plane", {GLFW_KEY_LEFT}, change_plane<-1>, has_document},
    Command{"next-plane", "Next plane", {GLFW_KEY_RIGHT}, change_plane<1>, has_document},
};

}  // namespace

std::string Command::format_shortcut() const {
  switch (shortcut.key) {
    case 0: return "";
    case GLFW_KEY_ESCAPE: return "Esc";
    case GLFW_KEY_F1: return "F1";
    case GLFW_KEY_UP: return "Up";
    case GLFW_KEY_DOWN: return "Down";
    case GLFW_KEY_LEFT: return "Left";
    case GLFW_KEY_RIGHT: return "Right";
    default: break;
  }
  return std::format("{}{}{}", shortcut.modifiers & ctrl ? "Ctrl+" : "", shortcut.modifiers & shift ? "Shift+" : "",
                     char(shortcut.key));
}

std::string Command::format_tooltip() const {
  return shortcut.key == 0 ? std::string(label) : std::format("{}  ({})", label, format_shortcut());
}

std::span<const Command> get_all_commands() { return commands; }

const Command& get_command(std::string_view id) {
  return commands.at(std::ranges::find(commands, id, &Command::id) - commands.begin());
}

}  // namespace limen::gui
