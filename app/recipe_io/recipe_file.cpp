#include "app/recipe_io/recipe_file.hpp"

#include <format>

#include "app/base/text.hpp"
#include "app/io/detect.hpp"
#include "app/io/stream/input_file.hpp"
#include "app/recipe_io/provenance.hpp"
#include "app/recipe_io/recipe_json.hpp"
#include "app/recipe_io/step_migration.hpp"
#include "gpu/core/formatting.hpp"
#include "gpu/core/name_matching.hpp"
#include "gpu/recipe/fields.hpp"
#include "gpu/recipe/step_text.hpp"

namespace limen {
namespace {

using Json = RecipeJsonDocument::Json;
using JsonLocation = RecipeJsonDocument::Location;

constexpr size_t max_recipe_bytes = 16 << 20;
constexpr std::string_view steps_example = R"({"limen_recipe": 1, "steps": [{"step": "gaussian", "sigma": 2}]})";
constexpr std::string_view layers_example =
    R"({"limen_recipe": 2, "layers": [{"name": "nuclei", "steps": [{"step": "auto"}]}]})";

const Json* find_json_member(const Json& object, std::string_view key) {
  for (auto item = object.begin(); object.is_object() && item != object.end(); ++item) {
    if (convert_to_lower_case(item.key()) == key) return &*item;
  }
  return nullptr;
}

void check_known_keys(const RecipeJsonDocument& document, JsonLocation location, const Json& object,
                      const std::vector<std::string_view>& known_keys) {
  for (const auto& item : object.items()) {
    if (std::ranges::contains(known_keys, convert_to_lower_case(item.key()))) continue;
    document.throw_recipe_error(location, item.key(),
                                std::format(R"("{}" is not known; {})", escape_non_printable(item.key()),
                                            format_name_suggestion(known_keys, item.key())));
  }
}

const Json& read_list(const RecipeJsonDocument& document, JsonLocation location, const Json& object,
                      std::string_view key, std::string_view example) {
  const Json* list = find_json_member(object, key);
  if (list && list->is_array()) return *list;
  document.throw_recipe_error(location, list ? key : "", std::format("\"{}\" must be a list, as in {}", key, example));
}

Step read_step(const RecipeJsonDocument& document, JsonLocation location, const Json& step) {
  const Json* id = find_json_member(step, "step");
  if (!id || !id->is_string()) {
    document.throw_recipe_error(location, "", R"(a step needs its name, as in {"step": "gaussian"})");
  }
  std::string_view key = "step";
  try {
    Step parsed_step = make_step(id->get<std::string>());
    std::vector<std::string> keys;
    for (auto item = step.begin(); item != step.end(); ++item) {
      key = item.key();
      keys.emplace_back(key);
      if (&*item == id) continue;
      if (item->is_null()) {
        set_parameter_value(parsed_step, key, {});
      } else {
        set_parameter_text(parsed_step, key,
                           trim_whitespace(item->is_string() ? item->get<std::string>() : item->dump()));
      }
    }
    // Limen 0.1.0 wrote no layers.
    return location.layer_number == 0 ? migrate_step(parsed_step, keys) : parsed_step;
  } catch (const RecipeError& error) {
    document.throw_recipe_error(location, key, error.what());
  }
}

/// `owner` is a layer, or the root in format 1, where `layer_number` is 0.
Steps read_step_list(const RecipeJsonDocument& document, int layer_number, const Json& owner) {
  Steps steps;
  for (const Json& step :
       read_list(document, {layer_number, 0}, owner, "steps", layer_number == 0 ? steps_example : layers_example)) {
    steps.push_back(read_step(document, {layer_number, int(steps.size()) + 1}, step));
  }
  return steps;
}

Recipe read_layer_list(const RecipeJsonDocument& document) {
  std::vector<Layer> layers;
  for (const Json& layer : read_list(document, {}, document.get_root(), "layers", layers_example)) {
    const JsonLocation location{int(layers.size()) + 1, 0};
    const Json* name = find_json_member(layer, "name");
    if (!name || !name->is_string()) {
      document.throw_recipe_error(location, "", R"(a layer needs its name, as in {"name": "nuclei", "steps": []})");
    }
    check_known_keys(document, location, layer, {"name", "steps"});
    try {
      check_layer_name(name->get<std::string>());
    } catch (const RecipeError& error) {
      document.throw_recipe_error(location, "name", escape_non_printable(error.what()));
    }
    layers.push_back({name->get<std::string>(), read_step_list(document, location.layer_number, layer)});
  }
  Recipe recipe(std::move(layers));
  check_layer_names(recipe);
  return recipe;
}

int read_format_version(const RecipeJsonDocument& document) {
  const Json* version = find_json_member(document.get_root(), "limen_recipe");
  if (!version) throw RecipeError(std::format("\"limen_recipe\" is missing; a recipe looks like {}", steps_example));
  for (const int number : {1, 2}) {
    if (*version == number || *version == std::to_string(number)) return number;
  }
  document.throw_recipe_error({}, "limen_recipe",
                              std::format("this Limen reads versions 1 and 2 of recipes, not {}", version->dump()));
}

/// ASCII, as a TIFF tag requires.
std::string format_json_string(const std::string& text) {
  return Json(text).dump(-1, ' ', true, Json::error_handler_t::replace);
}

std::string format_json_step(const Step& step) {
  std::string text = std::format(R"({{"step": "{}")", get_step_info(step).id);
  for (const Field& field : get_step_fields(add_pixel_units(step))) {
    if (field.type == Field::Type::text && field.text.empty()) continue;
    const bool is_number = field.value && !(field.unit && field.unit != Unit{}) &&
                           (field.type == Field::Type::integer || field.type == Field::Type::real);
    text += std::format(R"(, "{}": {})", field.param.key,
                        is_number ? field.format_value() : format_json_string(field.format_value()));
  }
  return text + "}";
}

/// A JSON array whose brackets are indented by `indent`.
std::string format_step_list(std::span<const Step> steps, std::string_view indent) {
  std::vector<std::string> lines;
  for (const Step& step : steps) lines.push_back(std::format("\n{}  {}", indent, format_json_step(step)));
  return std::format("[{}\n{}]", join_strings(lines, ","), indent);
}

std::string read_optional_text(const RecipeJsonDocument& document, std::string_view key) {
  const Json* value = find_json_member(document.get_root(), key);
  if (!value || value->is_null()) return "";
  if (!value->is_string()) document.throw_recipe_error({}, key, std::format("\"{}\" must be text", key));
  return value->get<std::string>();
}

}  // namespace

TitledRecipe parse_titled_recipe(std::string_view json) {
  if (json.substr(0, 4).contains('\0')) throw RecipeError("a recipe must be saved as UTF-8 text");
  const RecipeJsonDocument document(json);
  const Json& root = document.get_root();
  const bool has_layers = read_format_version(document) == 2;
  if (const std::string_view other_key = has_layers ? "steps" : "layers"; find_json_member(root, other_key)) {
    document.throw_recipe_error({}, other_key,
                                has_layers
                                    ? std::format("in version 2, steps belong to a layer, as in {}", layers_example)
                                    : R"("layers" needs "limen_recipe": 2)");
  }
  check_known_keys(document, {}, root, {"limen_recipe", "title", "description", has_layers ? "layers" : "steps"});
  return {read_optional_text(document, "title"), read_optional_text(document, "description"),
          has_layers ? read_layer_list(document) : Recipe(read_step_list(document, 0, root))};
}

Recipe parse_recipe(std::string_view json) { return parse_titled_recipe(json).recipe; }

std::string format_recipe(const Recipe& recipe) {
  if (recipe.layers.size() == 1 && recipe.layers.front().name == default_layer_name) {
    return std::format("{{\n  \"limen_recipe\": 1,\n  \"steps\": {}\n}}\n",
                       format_step_list(recipe.layers.front().steps, "  "));
  }
  std::vector<std::string> layers;
  layers.reserve(recipe.layers.size());
  for (const Layer& layer : recipe.layers) {
    layers.push_back(std::format("\n    {{\"name\": {}, \"steps\": {}}}", format_json_string(layer.name),
                                 format_step_list(layer.steps, "    ")));
  }
  return std::format("{{\n  \"limen_recipe\": 2,\n  \"layers\": [{}\n  ]\n}}\n", join_strings(layers, ","));
}

Recipe read_recipe(const std::filesystem::path& path) {
  if (!is_recipe_file(path) && is_image_candidate(path)) {
    if (const std::optional<Provenance> provenance = read_provenance(ImageFile(path)))
      return provenance->request.recipe;
    throw FileError(path, "is an image that carries no recipe");
  }
  return call_with_path_context(path, [&] {
    const InputFile file(path);
    if (file.get_size() > max_recipe_bytes) throw Error("is too large to be a recipe");
    return parse_recipe(file.read_text(0, max_recipe_bytes));
  });
}

void write_recipe(const std::filesystem::path& path, const Recipe& recipe, const InputFiles& inputs) {
  OutputFile file(path, inputs);
  file.write_bytes(format_recipe(recipe));
  file.commit_file();
}

bool is_recipe_file(const std::filesystem::path& path) {
  if (convert_to_lower_case(path.extension().native()) == ".json") return true;
  try {
    // An image can embed a recipe too, but has NUL bytes near its start.
    const std::string start = convert_to_lower_case(InputFile(path).read_text(0, 4096));
    return start.contains("\"limen_recipe\"") && !start.contains('\0');
  } catch (const Error&) {
    return false;
  }
}

}  // namespace limen
