#include "app/cli/command_line.hpp"

#include <CLI/CLI.hpp>

#include <format>
#include <ranges>

#include "app/base/text.hpp"
#include "app/batch/group_pattern.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/io/detect.hpp"
#include "app/io/units.hpp"
#include "app/recipe_io/presets.hpp"
#include "app/recipe_io/provenance.hpp"
#include "app/recipe_io/recipe_file.hpp"
#include "app/recipe_io/region_file.hpp"
#include "gpu/analysis/measurements.hpp"
#include "gpu/core/formatting.hpp"
#include "gpu/core/name_matching.hpp"
#include "gpu/recipe/step_order.hpp"
#include "gpu/recipe/step_text.hpp"

namespace limen {
namespace {

using namespace cli;

constexpr std::array<std::string_view, 3> backend_names{"auto", "cuda", "cpu"};

constexpr std::array<std::string_view, output_names.size()> output_help{
    "The gray image that the threshold sees, in its pixel type",
    "Foreground 255, background 0",
    "A page with the darker side black, as 1-bit PNG or Group 4 TIFF",
    "Each object's number, in 16 bits or, if need be, 32",
    "The picture with its foreground tinted and outlined",
    "Background 255, foreground 0",
    "The image of --image with no value above the threshold",
    "The image of --image with 0 in the background",
    "The original with a transparent background",
};

constexpr std::array<std::string_view, table_names.size()> table_help{
    "CSV with a row for each object",
    "CSV with a row for each plane",
};

/// The raw command-line arguments.
struct Arguments {
  std::vector<std::string> paths;
  std::optional<std::string> recipe;
  std::vector<std::string> steps;
  std::string backend = "auto";
  std::optional<std::string> pixel_size;
  std::vector<std::string> columns;
  std::optional<std::string> shard;
  std::string step_id;
  std::string merge_output;
  bool json = false;
  bool markdown = false;
  /// Options that need no further parsing are stored here directly.
  batch::Request request;
};

void add_recipe_options(CLI::App& command, Arguments& arguments) {
  command
      .add_option("--recipe", arguments.recipe,
                  std::format("A recipe file, or a preset: {}", join_strings(get_preset_ids(), ", ")))
      ->type_name("PRESET|FILE");
  command.add_option("--step", arguments.steps, "A step to add, such as 'auto method=otsu'; may be repeated")
      ->type_name("'[LAYER:] ID key=value ...'")
      ->allow_extra_args(false);
  command
      .add_option("--pixel-size", arguments.pixel_size,
                  "Replaces the file's own: 0.65um, 0.5x0.8mm, 300dpi, 1px, or dpi for its print resolution")
      ->type_name("SIZE");
  command.add_option("--backend", arguments.backend, "Where to compute (default: auto)")->type_name("auto|cuda|cpu");
}

void add_group_option(CLI::App& command, Arguments& arguments) {
  const auto store_pattern = [&arguments](const std::string& pattern) {
    const GroupPattern checked_pattern(pattern);
    arguments.request.group_pattern = pattern;
  };
  command
      .add_option_function<std::string>("--group", store_pattern,
                                        "Join files into one image by their names, such as '{well}_w{channel}'; "
                                        "{channel}, {z} and {t} are axes")
      ->type_name("PATTERN");
}

void add_summary_by_option(CLI::App& command, Arguments& arguments) {
  command
      .add_option("--summary-by", arguments.request.summary_by,
                  "Pool the summary's rows by fields of --group, or by file, folder or all")
      ->type_name("A,B")
      ->delimiter(',')
      ->allow_extra_args(false);
}

void add_run_options(CLI::App& run, Arguments& arguments) {
  run.add_option("paths", arguments.paths, "Images, or folders of them")->type_name("FILE|FOLDER")->required();
  add_recipe_options(run, arguments);
  add_group_option(run, arguments);
  run.add_option("--regions", arguments.request.regions_pattern,
                 "Named regions from ImageJ (.roi, .zip) or QuPath (.geojson); with {name}, a file for each image")
      ->type_name("PATH");
  const auto add_index = [&](const std::string& name, std::optional<int>& index, const std::string& help) {
    const auto store_index = [name, &index](int number) {
      if (number < 1) throw CLI::ValidationError(name, "counts from 1");
      index = number - 1;
    };
    run.add_option_function<int>(name, store_index, help)->type_name("N");
  };
  add_index("--plane", arguments.request.evaluation.plane, "Only this plane, from 1 (default: every plane)");
  add_index("--channel", arguments.request.evaluation.channel,
            "From 1; overrides a channel step (default: gray for RGB, otherwise the first)");
  run.add_option("--shard", arguments.shard, "Only the Ith of N subsets of the files, from 1")->type_name("I/N");
  run.add_flag("--resume", arguments.request.resume, "Go on with a run that was cut short, and skip what it finished");
}

void add_output_options(CLI::App& run, Arguments& arguments) {
  run.option_defaults()->group(
      "Outputs (PATH may hold {name}, {ext}, {folder}, {layer}, {shard}; images end in .tif or .png)");
  const auto add_paths = [&]<class Kind>(std::map<Kind, std::string>& paths, const auto& names, const auto& help) {
    for (size_t i = 0; i < names.size(); ++i) {
      const auto store_path = [i, &paths](const std::string& path) { paths[Kind(i)] = path; };
      run.add_option_function<std::string>(std::format("--{}", names.at(i)), store_path, std::string(help.at(i)))
          ->type_name("PATH");
    }
  };
  add_paths(arguments.request.images, output_names, output_help);
  const auto store_outline_paths = [&arguments](const std::vector<std::string>& paths) {
    for (const std::string& path : paths) {
      if (!arguments.request.images.emplace(get_outline_kind(path), path).second)
        throw CLI::ValidationError("--outlines", "give each format once");
    }
  };
  run.add_option_function<std::vector<std::string>>(
         std::format("--{}", outlines_name), store_outline_paths,
         "Each object's outline, as .geojson for QuPath, .zip for ImageJ or .svg; may be repeated")
      ->type_name("PATH")
      ->allow_extra_args(false);
  add_paths(arguments.request.tables, table_names, table_help);
  add_summary_by_option(run, arguments);
  run.add_option("--pooled-summary", arguments.request.pooled_summary,
                 "CSV for the rows of --summary-by, so that --summary keeps a row for each plane")
      ->type_name("PATH")
      ->needs("--summary-by");
  run.add_option("--columns", arguments.columns, "The table's measures, such as area,mean (default: all)")
      ->type_name("A,B")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->needs("--table");
  run.add_flag("--sensitivity", arguments.request.table_options.has_sensitivity,
               "Add how far the summary's numbers move with the threshold")
      ->needs("--summary");
  const auto store_margin = [&arguments](const std::string& text) {
    const size_t separator = text.find('=');
    const bool has_parameter = separator != std::string::npos;
    const std::optional<double> margin =
        parse_number(trim_whitespace(std::string_view(text).substr(has_parameter ? separator + 1 : 0)));
    if (!(margin > 0 && margin < 1e30)) throw CLI::ValidationError("--margin", "must be above 0, such as 5 or k=0.02");
    arguments.request.table_options.perturbation = {has_parameter ? text.substr(0, separator) : "", *margin};
  };
  run.add_option_function<std::string>("--margin", store_margin, "How far --sensitivity moves the threshold each way")
      ->type_name("[PARAMETER=]N")
      ->needs("--sensitivity");
  run.add_flag("--overwrite", arguments.request.overwrite, "Replace existing outputs, though never an input");
  run.add_flag("--json", arguments.json, "Print a line of JSON for each plane");
}

/// Returns the enumerator whose name in `names` matches `text`.
template <class Enum>
Enum parse_choice(std::string_view option, std::span<const std::string_view> names, std::string_view text) {
  if (const auto index = find_name(names, trim_whitespace(text))) return Enum(*index);
  throw Error(std::format("{}: '{}' is not known; {}", option, escape_non_printable(text),
                          format_name_suggestion(names, text)));
}

BackendChoice parse_backend(std::string_view name) {
  return parse_choice<BackendChoice>("--backend", backend_names, name);
}

std::vector<Measure> parse_measures(std::span<const std::string> names) {
  std::vector<Measure> measures;
  for (const std::string& name : names) {
    const auto measure = parse_choice<Measure>("--columns", measure_names, name);
    if (!std::ranges::contains(measures, measure)) measures.push_back(measure);
  }
  return measures;
}

/// Removes a prefix "LAYER:" from `text`, and returns that layer; null if there is no prefix.
Layer* consume_layer_prefix(std::string_view& text, Recipe& recipe) {
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos || text.find('=') < colon) return nullptr;
  const std::vector<std::string_view> names(std::from_range, recipe.layers | std::views::transform(&Layer::name));
  const auto index = parse_choice<size_t>("the layer of --step", names, text.substr(0, colon));
  text.remove_prefix(colon + 1);
  return &recipe.layers[index];
}

/// A --step that names no layer goes to the last, unless it describes the image: a region goes to every layer, and
/// geometry to the first.
Recipe read_recipe_options(const Arguments& arguments) {
  Recipe recipe = arguments.recipe ? read_preset_or_recipe(*arguments.recipe) : Recipe();
  for (std::string_view text : arguments.steps) {
    Layer* const named_layer = consume_layer_prefix(text, recipe);
    const Step step = parse_step(text);
    if (named_layer || get_step_family(step) == Family::geometry) {
      insert_step((named_layer ? *named_layer : recipe.layers.front()).steps, step);
      continue;
    }
    const size_t layer_count = get_step_family(step) == Family::region ? recipe.layers.size() : 1;
    for (Layer& layer : std::span(recipe.layers).last(layer_count)) insert_step(layer.steps, step);
  }
  return recipe;
}

/// std::nullopt unless --recipe is an exported image.
std::optional<Provenance> read_recipe_origin(const Arguments& arguments) {
  if (!arguments.recipe || find_preset(*arguments.recipe) || is_recipe_file(*arguments.recipe) ||
      !is_image_candidate(*arguments.recipe))
    return {};
  return read_provenance(ImageFile(*arguments.recipe));
}

/// Reads --pixel-size, or else the pixel size recorded in the exported image that is the recipe.
void read_pixel_size(const Arguments& arguments, std::optional<PixelSize>& pixel_size, bool& adopts_dpi) {
  if (arguments.pixel_size) {
    const std::string value = convert_to_lower_case(trim_whitespace(*arguments.pixel_size));
    adopts_dpi = value == "dpi" || value == "ppi";
    if (!adopts_dpi) pixel_size = parse_pixel_size(*arguments.pixel_size);
  } else if (const std::optional<Provenance> origin = read_recipe_origin(arguments)) {
    pixel_size = origin->request.pixel_size;
    adopts_dpi = origin->request.adopts_dpi;
  }
}

batch::Shard parse_shard(std::string_view text) {
  std::string_view remaining = text;
  const double number = consume_number(remaining).value_or(0);
  const double count = remaining.starts_with('/') ? parse_number(trim_whitespace(remaining.substr(1))).value_or(0) : 0;
  if (number >= 1 && number <= count && count <= INT32_MAX && number == int(number) && count == int(count)) {
    return {int(number), int(count), true};
  }
  throw Error(std::format("--shard: write I/N with I from 1 to N, such as 2/8, not '{}'", escape_non_printable(text)));
}

batch::Request make_batch_request(const Arguments& arguments) {
  batch::Request request = arguments.request;
  request.files = {arguments.paths.begin(), arguments.paths.end()};
  if (arguments.recipe) request.protected_files = {*arguments.recipe};
  request.evaluation.recipe = read_recipe_options(arguments);
  read_pixel_size(arguments, request.evaluation.pixel_size, request.evaluation.adopts_dpi);
  request.evaluation.backend = parse_backend(arguments.backend);
  if (!arguments.columns.empty()) request.table_options.measures = parse_measures(arguments.columns);
  if (!request.pooled_summary.empty() && !request.tables.contains(TableKind::summary))
    request.tables[TableKind::summary] = std::exchange(request.pooled_summary, {});
  if (arguments.shard) request.shard = parse_shard(*arguments.shard);
  return request;
}

WindowRequest make_window_request(Arguments arguments) {
  WindowRequest request;
  for (const std::string& path : arguments.paths) {
    if (is_region_file(path) || !is_recipe_file(path)) {
      request.paths.emplace_back(path);
    } else if (const auto other = std::exchange(arguments.recipe, find_preset(path) ? "./" + path : path)) {
      throw Error(std::format("{} and {} are both recipes; give one", escape_non_printable(*other),
                              escape_non_printable(path)));
    }
  }
  request.recipe = read_recipe_options(arguments);
  read_pixel_size(arguments, request.pixel_size, request.adopts_dpi);
  request.backend = parse_backend(arguments.backend);
  check_recipe(request.recipe);
  // The window's recipe is for every image that is opened later.
  const Recipe given = std::exchange(request.recipe, request.recipe.copy_without_corrections());
  if (given != request.recipe && !read_recipe_origin(arguments))
    throw Error("'corrections' belong to one image; give them to 'limen run', or draw them in the window");
  return request;
}

/// CLI11 expects the arguments in reverse order.
std::vector<std::string> collect_reversed_arguments(int argc, char** argv) {
  std::vector<std::string> reversed_arguments;
  for (int i = argc - 1; i > 0; --i) {
    const std::string argument = argv[i];
    // CLI11 would parse a directory named "[2024]" as a list.
    reversed_arguments.push_back(argument.starts_with('[') && argument.ends_with(']') ? "./" + argument : argument);
  }
  return reversed_arguments;
}

}  // namespace

std::variant<int, WindowRequest> run_command_line(int argc, char** argv) {
  Arguments arguments;
  CLI::App app("Limen finds the right threshold. Without a command it opens the window.", "limen");
  app.get_formatter()->column_width(34);
  app.set_version_flag("--version", "limen " LIMEN_VERSION);
  app.require_subcommand(0, 1);
  app.add_option("paths", arguments.paths, "What to open")->type_name("FILE|FOLDER|RECIPE|REGIONS");
  add_recipe_options(app, arguments);

  CLI::App& run = *app.add_subcommand("run", "Run a recipe on files, with no window");
  add_run_options(run, arguments);
  add_output_options(run, arguments);
  CLI::App& merge = *app.add_subcommand("merge", "Join the tables of a run's shards");
  merge.add_option("tables", arguments.paths, "The table of each shard")->type_name("TABLE")->required();
  merge.add_option("--output", arguments.merge_output, "The joined table; may hold {layer}")
      ->type_name("FILE")
      ->required();
  add_summary_by_option(merge, arguments);
  merge.add_flag("--overwrite", arguments.request.overwrite,
                 "Replace an existing output, though never a shard's table");
  CLI::App& info = *app.add_subcommand("info", "Print size, depth, channels, planes and scale");
  info.add_option("paths", arguments.paths, "Images, or folders of them")->type_name("FILE|FOLDER")->required();
  add_group_option(info, arguments);
  info.add_flag("--json", arguments.json, "Print a line of JSON for each file");
  CLI::App& steps = *app.add_subcommand("steps", "List every step with its parameters");
  steps.add_option("id", arguments.step_id, "Only this step, with its formula")->type_name("ID");
  steps.add_flag("--markdown", arguments.markdown, "Print the reference page");

  try {
    app.parse(collect_reversed_arguments(argc, argv));
    // Options before the subcommand would be silently overwritten by the subcommand's options.
    if (!app.get_subcommands().empty() && !app.parse_order().empty()) throw Error("the command must come first");
    if (run) return run_recipe(make_batch_request(arguments), read_recipe_origin(arguments), arguments.json);
    const std::vector<std::filesystem::path> paths(arguments.paths.begin(), arguments.paths.end());
    if (merge)
      return merge_shards(paths, arguments.merge_output, arguments.request.overwrite, arguments.request.summary_by);
    if (info) return print_info(paths, arguments.request.group_pattern, arguments.json);
    if (steps) return print_steps(arguments.step_id, arguments.markdown);
    return make_window_request(arguments);
  } catch (const CLI::Success& help_or_version) {
    return app.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    print_diagnostic(std::format("{}; see --help", error.what()));
  } catch (const Error& error) {
    print_diagnostic(error.what());
  }
  return exit_usage;
}

}  // namespace limen
