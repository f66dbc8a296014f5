#include "app/batch/plan.hpp"

#include <algorithm>
#include <format>

#include "app/base/text.hpp"
#include "app/batch/absolute_levels.hpp"
#include "app/batch/input_listing.hpp"
#include "app/batch/region_inputs.hpp"
#include "app/batch/table_unit.hpp"
#include "app/export/outline_export.hpp"
#include "app/recipe_io/label_files.hpp"
#include "gpu/recipe/step_order.hpp"
#include "gpu/recipe/step_text.hpp"

namespace limen::batch {
namespace {

namespace fs = std::filesystem;

/// In a recipe with one layer, --channel replaces the step that chooses or mixes channels. Several layers differ by
/// those steps, so there it applies only to the layers that have none.
void apply_channel_option(EvaluationRequest& evaluation) {
  if (!evaluation.channel) return;
  std::vector<Layer>& layers = evaluation.recipe.layers;
  const Step channel_step = parse_step(std::format("channel number={}", *evaluation.channel + 1));
  if (layers.size() == 1) {
    std::ranges::replace(layers.front().steps, Family::channel, channel_step, get_step_family);
  } else if (std::ranges::none_of(layers, uses_default_channel, &Layer::steps)) {
    throw Error("--channel would have no effect, since every layer chooses its channel; change the recipe instead");
  }
}

void check_global_thresholds(const Recipe& recipe) {
  for (size_t index = 0; index < recipe.layers.size(); ++index) {
    if (std::ranges::contains(recipe.layers[index].steps, Family::global, get_step_family)) continue;
    throw Error(add_layer_context(recipe, index, "--truncate needs a global threshold, such as 'auto' or 'threshold'"));
  }
}

bool is_existing_output(const fs::path& path) {
  std::error_code ignored_error;
  // Resolve first, since `path` may contain ".." after a directory that does not exist yet.
  return exists(resolve_output_path(path), ignored_error);
}

std::optional<double> parse_last_number(std::string_view text) {
  constexpr std::string_view digits = "0123456789";
  const size_t last = text.find_last_of(digits);
  if (last == std::string_view::npos) return {};
  const size_t first = text.find_last_not_of(digits, last) + 1;
  return parse_leading_number(text.substr(first, last + 1 - first));
}

bool has_shard_placeholder(std::string_view pattern) { return convert_to_lower_case(pattern).contains("{shard}"); }

}  // namespace

/// One file that the batch will write.
struct Plan::PlannedOutput {
  std::string_view kind;
  fs::path path;
  /// Null for a table of all inputs.
  const fs::path* input;
  /// Null for a table.
  const ImageTarget* image = nullptr;

  std::string describe_output() const {
    return std::format("the {}{}", kind, input ? " of " + escape_non_printable(*input) : "");
  }
};

void Plan::visit_planned_outputs(const std::function<void(const PlannedOutput&)>& visit) const {
  for (const fs::path& file : request_.files) {
    for (const ImageTarget& image : list_image_targets(file))
      visit({get_kind_name(image.output), image.path, &file, &image});
    for (const TableFile& table : request_.list_input_tables(file))
      visit({get_kind_name(table.kind), table.path, &file});
  }
  for (const TableFile& table : request_.list_joint_tables()) visit({get_kind_name(table.kind), table.path, nullptr});
}

std::vector<ImageTarget> Plan::list_image_targets(const fs::path& input) const {
  const std::vector<Layer>& layers = request_.get_evaluation(input).recipe.layers;
  std::vector<ImageTarget> targets;
  for (const auto& [output, pattern] : request_.images) {
    for (size_t index = 0; index < layers.size(); ++index) {
      targets.push_back({output, index, request_.expand_output_path(pattern, input, layers[index].name)});
    }
  }
  return targets;
}

Plan::Plan(Request request) : request_(std::move(request)), inputs_(request_.files) {
  apply_channel_option(request_.evaluation);
  for (auto& [file, evaluation] : request_.per_file_evaluations) apply_channel_option(evaluation);
  check_steps();
  exclude_label_files();
  if (!request_.regions_pattern.empty()) add_regions();
  if (request_.resume || request_.shard.count > 1) exclude_previous_outputs();
  for (const fs::path& file : request_.protected_files) inputs_.add_path(file);
  check_outputs_are_distinct();
  check_shard_tables();
  if (request_.shard.count > 1) check_shard_inputs_are_stable();
  inspect_inputs();

  if (request_.shard.count > 1) {
    std::erase_if(request_.files,
                  [&](const fs::path& file) { return request_.get_shard_number(file) != request_.shard.number; });
  }
  check_overwrite_conflicts();
}

/// Reads the headers of all shards' inputs, so that every shard validates identically and selects the same unit.
void Plan::inspect_inputs() {
  const bool has_combined_table = request_.has_combined_table();
  const bool has_absolute_level = std::ranges::any_of(request_.list_evaluations(), [](const auto* evaluation) {
    return find_absolute_level(evaluation->recipe).has_value();
  });
  const bool needs_manifest = has_combined_table && (request_.shard.count > 1 || request_.shard.is_explicit);
  if (!needs_manifest && (request_.files.size() < 2 || !(has_combined_table || has_absolute_level))) return;

  const std::vector<InputHeader> headers = read_input_headers(request_);
  if (has_absolute_level) {
    // Regions from files do not make the inputs' recipes different ones.
    check_pixel_types(request_.regions_pattern.empty() ? request_ : Request{request_.files, request_.evaluation},
                      headers);
  }
  if (!has_combined_table) return;
  table_unit_ = select_table_unit(request_, headers);
  for (const TableFile& table : request_.list_joint_tables()) {
    if (!request_.resume) continue;
    // New inputs must not change the unit of a table that is being extended.
    const std::string existing_unit = read_table_unit(table.path);
    if (can_convert_unit(table_unit_, existing_unit)) table_unit_ = existing_unit;
  }
  if (!needs_manifest) return;
  manifest_ = create_manifest(request_, headers);
  const auto readable = std::ranges::find_if(headers, &InputHeader::is_readable);
  if (readable != headers.end()) readable_input_ = request_.files[readable - headers.begin()];
}

/// A label image that lies beside its image is no input of its own.
void Plan::exclude_label_files() {
  InputFiles label_files;
  for (const fs::path& file : request_.files) {
    for (const fs::path& path : list_label_files(request_.get_evaluation(file).recipe, file)) {
      request_.protected_files.push_back(path);
      if (std::error_code ignored_error; !equivalent(path, file, ignored_error)) label_files.add_path(path);
    }
  }
  std::map<fs::path, std::vector<fs::path>> skipped_by_directory;
  std::erase_if(request_.files, [&](const fs::path& file) {
    const bool is_label_file = label_files.contains_path(file);
    if (is_label_file) skipped_by_directory[file.parent_path()].push_back(file);
    return is_label_file;
  });
  for (const auto& [directory, files] : skipped_by_directory)
    notes_.push_back(format_skipped_files(directory, "the label images of other inputs", files));
}

void Plan::add_regions() {
  for (InputRegions& regions : read_input_regions(request_)) {
    request_.protected_files.push_back(regions.region_path);
    if (!regions.note.empty() && (notes_.empty() || notes_.back() != regions.note)) notes_.push_back(regions.note);
    if (regions.evaluation) {
      request_.per_file_evaluations.insert_or_assign(regions.input, std::move(*regions.evaluation));
    } else {
      region_errors_.emplace(regions.input, regions.evaluation.error());
    }
  }
}

void Plan::check_regions(const fs::path& input) const {
  if (region_errors_.contains(input)) throw Error("--regions: " + region_errors_.at(input));
}

/// Images written to the input directory would otherwise be inputs to a later run.
void Plan::exclude_previous_outputs() {
  InputFiles previous_outputs;
  visit_planned_outputs([&](const PlannedOutput& output) {
    if (!output.image || !has_input_placeholder(request_.images.at(output.image->output))) return;
    if (inputs_.contains_path(output.path) && has_same_provenance(*output.image, *output.input))
      previous_outputs.add_path(output.path);
  });
  std::erase_if(request_.files, [&](const fs::path& file) { return previous_outputs.contains_path(file); });
  inputs_ = InputFiles(request_.files);
}

void Plan::check_steps() const {
  std::string_view mask_option_name = request_.tables.empty() ? "" : get_kind_name(request_.tables.begin()->first);
  for (const auto& [output, pattern] : request_.images) {
    if (output != OutputKind::image) mask_option_name = get_kind_name(output);
    if (has_layer_placeholder(pattern) || !request_.has_several_layers()) continue;
    throw Error(std::format("--{}: {} holds one layer, but the recipe has several; put {{layer}} in the path",
                            get_kind_name(output), is_outline_kind(output) ? "a file" : "an image"));
  }
  for (const EvaluationRequest* evaluation : request_.list_evaluations()) {
    const Recipe& recipe = evaluation->recipe;
    check_recipe(recipe);
    if (request_.images.contains(OutputKind::truncate)) check_global_thresholds(recipe);
    const auto maskless = std::ranges::find_if_not(recipe.layers, has_mask_step, &Layer::steps);
    if (mask_option_name.empty() || maskless == recipe.layers.end()) continue;
    throw Error(add_layer_context(
        recipe, maskless - recipe.layers.begin(),
        std::format("--{} needs a threshold; add one, such as --step 'auto method=otsu'", mask_option_name)));
  }
}

void Plan::check_outputs_are_distinct() const {
  // Store only hashes, since the paths of a large batch would use more memory than its images.
  const auto hash_output_path = [&](const PlannedOutput& output) {
    return hash_value(resolve_output_path(output.path));
  };
  std::vector<size_t> hashes;
  visit_planned_outputs([&](const PlannedOutput& output) { hashes.push_back(hash_output_path(output)); });
  std::ranges::sort(hashes);
  if (std::ranges::adjacent_find(hashes) == hashes.end()) return;

  std::map<fs::path, std::string> descriptions;
  visit_planned_outputs([&](const PlannedOutput& output) {
    const fs::path& path = output.path;
    const auto [first, is_new] = descriptions.emplace(resolve_output_path(path), output.describe_output());
    if (is_new) return;
    throw FileError(path, std::format("would be both {} and {}; tell them apart with {{name}}, {{ext}} or {{folder}}",
                                      first->second, output.describe_output()));
  });
}

void Plan::check_shard_tables() const {
  for (const auto& [kind, pattern] : request_.tables) {
    if (request_.shard.count == 1 || has_input_placeholder(pattern)) continue;
    // A digit in a layer's name is no shard number.
    const fs::path path = request_.expand_output_path(pattern, {}, "{layer}");
    if (has_shard_placeholder(pattern) || parse_last_number(path.native()) == request_.shard.number) continue;
    throw FileError(path,
                    std::format("each shard needs a {} of its own; put {{shard}} in the path", get_kind_name(kind)));
  }
}

void Plan::check_shard_inputs_are_stable() const {
  visit_planned_outputs([&](const PlannedOutput& output) {
    if (!output.image) return;
    const fs::path path = resolve_output_path(output.path);
    inputs_.check_not_overwritten(path);
    if (has_shard_placeholder(request_.images.at(output.image->output)) &&
        path.parent_path() == resolve_output_path(*output.input).parent_path()) {
      throw FileError(path,
                      "would be an input to the other shards; take {shard} out of its name, or use another folder");
    }
  });
}

void Plan::check_overwrite_conflicts() const {
  visit_planned_outputs([&](const PlannedOutput& output) {
    const fs::path& path = output.path;
    if (output.image) check_export_format(output.image->output, path, 1);
    if (!is_existing_output(path)) return;
    inputs_.check_not_overwritten(resolve_output_path(path));
    if (request_.overwrite) return;
    if (!request_.resume) {
      throw OutputExistsError(path, "exists; add --overwrite to replace it, or --resume to go on with an earlier run");
    }
    // Whether a table would lose rows is known only when the new one is complete.
    if (output.image && !region_errors_.contains(*output.input) && !has_same_provenance(*output.image, *output.input)) {
      throw OutputExistsError(path, "exists, and was made from another image or with other settings; add --overwrite");
    }
  });
}

bool Plan::has_same_provenance(const ImageTarget& image, const fs::path& input) const try {
  const Provenance expected = request_.make_provenance(input).select_layer(image.layer_index);
  if (is_outline_kind(image.output)) return has_outline_settings(image.path, expected);
  const ImageFile file(image.path);
  if (get_exported_kind(file.get_info()) != get_kind_name(image.output)) return false;
  // Parsed and formatted again, since an earlier version may have spelled the same recipe differently.
  const Provenance recorded = *read_provenance(file);
  return recorded.image_path == resolve_parent_directory(input) / input.filename() &&
         recorded.format_settings() == expected.format_settings();
} catch (const FileError&) {
  return false;
}

IfExists Plan::get_replace_policy(const ImageTarget& image, const fs::path& input) const {
  if (request_.overwrite) return IfExists::replace;
  if (!is_existing_output(image.path)) return IfExists::fail;
  if (request_.resume && has_same_provenance(image, input)) return IfExists::replace;
  throw_concurrent_output_error(image.path);
}

void Plan::prepare_output_path(const fs::path& path) const {
  // Another run may have created the file, or this run on a case-insensitive file system.
  if (!request_.overwrite && !request_.resume && is_existing_output(path)) throw_concurrent_output_error(path);
  create_parent_directories(path);
}

bool Plan::has_current_images(const Provenance& provenance) const try {
  const auto is_current = [&](const ImageTarget& image) {
    const Provenance expected = provenance.select_layer(image.layer_index);
    if (is_outline_kind(image.output)) return has_outline_provenance(image.path, expected);
    return ImageFile(image.path).get_info().software == expected.format_text(get_kind_name(image.output), image.path);
  };
  return request_.has_outputs() && std::ranges::all_of(list_image_targets(provenance.image_path), is_current);
} catch (const FileError&) {
  return false;
}

}  // namespace limen::batch
