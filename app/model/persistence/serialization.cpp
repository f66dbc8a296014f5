#include "app/model/persistence/serialization.hpp"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "app/base/file_error.hpp"
#include "app/recipe_io/step_migration.hpp"
#include "gpu/recipe/step_text.hpp"

namespace limen::gui {
namespace {

using Json = nlohmann::ordered_json;

constexpr int work_version = 2;
constexpr int settings_version = 1;

/// Encodes non-printable `bytes` as an array, because JSON strings must be UTF-8 and a file name may contain any bytes.
Json encode_json_bytes(const std::string& bytes) {
  return escape_non_printable(bytes) == bytes ? Json(bytes) : Json(std::vector<uint8_t>(bytes.begin(), bytes.end()));
}

/// Checks the range of `T`, because nlohmann::json casts without a check.
template <class T>
T parse_json_number(const Json& json) {
  const double value = json;
  if (value < double(std::numeric_limits<T>::lowest()) || value > double(std::numeric_limits<T>::max())) {
    throw Error("a JSON number is out of range for its type");
  }
  return T(value);
}

std::string decode_json_bytes(const Json& json) {
  if (json.is_string()) return json;
  std::string bytes;
  for (const Json& byte : json.get_ref<const Json::array_t&>()) bytes += char(parse_json_number<uint8_t>(byte));
  return bytes;
}

template <class T>
T parse_positive_number(const Json& json) {
  const T value = parse_json_number<T>(json);
  if (value <= 0) throw Error("a width, height, margin or radius is not positive");
  return value;
}

void visit_preferences(auto& preferences, auto&& visit) {
  visit("colour_map", preferences.colour_map);
  visit("overlay_colour", preferences.overlay_colour);
  visit("overlay_opacity", preferences.overlay_opacity_percent);
  visit("object_numbers", preferences.shows_object_numbers);
  visit("pixel_grid", preferences.shows_pixel_grid);
  visit("auto_contrast", preferences.auto_contrast);
  visit("scale_bar", preferences.scale_bar);
  visit("ghosts", preferences.shows_rejected_objects);
  visit("logarithmic", preferences.is_histogram_logarithmic);
  visit("curve", preferences.shows_sweep);
  visit("dock_height", preferences.dock_height);
  visit("left_panel_width", preferences.left_panel_width);
  visit("right_panel_width", preferences.right_panel_width);
}

/// The first release stored an index into amber, blue and yellow. Amber was the default.
int migrate_tint(int tint) { return tint == 1 ? 0x56B4E9 : tint == 2 ? 0xF0E442 : Preferences().overlay_colour; }

Json serialize_layer(const LayerEntry& layer) {
  Json json{
      {"name", layer.name}, {"colour", layer.colour_index}, {"visible", layer.is_visible}, {"steps", Json::array()}};
  for (const StepEntry& step : layer.steps.get_entries()) {
    json["steps"].push_back({{"step", format_step(add_pixel_units(step.filter))}, {"on", step.is_enabled}});
  }
  return json;
}

void visit_group_texts(auto& group, auto&& visit) {
  visit("pattern", group.pattern);
  visit("name", group.wildcard_name);
  visit("channel_prefix", group.channel_prefix);
  visit("error", group.error);
}

void visit_group_lists(auto& group, auto&& visit) {
  visit("files", group.files);
  visit("channel", group.channel_values);
  visit("z", group.z_values);
  visit("t", group.t_values);
}

/// All of it, since its own files do not tell which channels a group lacks.
Json serialize_group(const FileGroup& group) {
  Json json{{"fields", Json::array()}};
  for (const auto& [name, value] : group.fields)
    json["fields"].push_back(Json::array({name, encode_json_bytes(value)}));
  visit_group_texts(group, [&](const char* key, const std::string& text) { json[key] = encode_json_bytes(text); });
  visit_group_lists(group, [&](const char* key, const auto& values) {
    json[key] = Json::array();
    for (const auto& value : values) json[key].push_back(encode_json_bytes(value));
  });
  return json;
}

FileGroup parse_group(const Json& json) {
  FileGroup group;
  for (const Json& field : json.at("fields")) group.fields.emplace_back(field.at(0), decode_json_bytes(field.at(1)));
  visit_group_texts(group, [&](const char* key, std::string& text) { text = decode_json_bytes(json.at(key)); });
  visit_group_lists(group, [&](const char* key, auto& values) {
    for (const Json& value : json.at(key)) values.emplace_back(decode_json_bytes(value));
  });
  size_t expected_count = 1;
  for (const auto* values : {&group.channel_values, &group.z_values, &group.t_values})
    expected_count *= std::max<size_t>(values->size(), 1);
  if (group.files.empty() || (group.error.empty() && group.files.size() != expected_count))
    throw Error("a group's 'files' do not match its axes");
  return group;
}

Json serialize_composite(const Composite& composite) {
  Json json{{"on", composite.is_enabled}, {"channels", Json::array()}};
  for (const auto& [colour, is_visible, range] : composite.channels) {
    json["channels"].push_back({{"colour", colour}, {"visible", is_visible}});
    if (range) json["channels"].back()["range"] = {range->black, range->white};
  }
  return json;
}

Composite parse_composite(const Json& json) {
  Composite composite{.is_enabled = json.at("on")};
  for (const Json& channel : json.at("channels")) {
    composite.channels.push_back({parse_json_number<int>(channel.at("colour")), channel.at("visible")});
    if (const auto range = channel.find("range"); range != channel.end())
      composite.channels.back().range = DisplayRange{range->at(0), range->at(1)};
  }
  return composite;
}

Json serialize_stored_image(const StoredImage& image) {
  const Edits& edits = *image.edits;
  Json json{{"path", encode_json_bytes(image.location.path)},
            {"plane", image.plane},
            {"edited", image.edit_time.has_value()},
            {"selected_layer", edits.layers.get_selected_index()}};
  if (image.edit_time) json["edit_time_us"] = image.edit_time->time_since_epoch().count();
  if (image.is_closed) json["closed"] = true;
  if (image.group) json["group"] = serialize_group(*image.group);
  if (!image.composite.channels.empty()) json["composite"] = serialize_composite(image.composite);
  for (const LayerEntry& layer : edits.layers.get_layers()) json["layers"].push_back(serialize_layer(layer));
  if (const auto& size = edits.pixel_size_override) {
    json["pixel_size"] = {{"width", size->width}, {"height", size->height}, {"unit", encode_json_bytes(size->unit)}};
  }
  if (edits.perturbation)
    json["nudge"] = {{"parameter", edits.perturbation->parameter}, {"margin", edits.perturbation->margin}};
  if (const auto& ground_truth = edits.ground_truth) {
    json["truth"] = {{"path", encode_json_bytes(ground_truth->path)},
                     {"plane", ground_truth->plane},
                     {"inverted", ground_truth->is_inverted}};
  }
  for (const Stroke& stroke : edits.strokes) {
    Json points = Json::array();
    for (const auto [x, y] : stroke.points) points.push_back({x, y});
    json["strokes"].push_back(
        {{"wanted", stroke.is_positive}, {"plane", stroke.plane}, {"radius", stroke.radius}, {"points", points}});
  }
  return json;
}

std::optional<EditTime> parse_edit_time(const Json& image, EditTime default_time) {
  if (!image.value("edited", true)) return {};
  const auto time = image.find("edit_time_us");
  if (time == image.end()) return default_time;
  // Beyond 2^53 a double is inexact, and differences of times could overflow.
  const double microseconds = *time;
  if (std::abs(microseconds) > 0x1p53) throw Error("edit_time_us is out of range");
  return EditTime(EditTime::duration(int64_t(microseconds)));
}

Step parse_stored_step(std::string_view text) {
  std::vector<std::string> keys;
  for (const auto word : text | std::views::split(' ')) keys.emplace_back(word.begin(), std::ranges::find(word, '='));
  return migrate_step(parse_step(text), keys);
}

LayerEntry parse_stored_layer(const Json& json) {
  Steps steps;
  for (const Json& step : json.at("steps")) steps.push_back(parse_stored_step(step.at("step").get<std::string>()));
  LayerEntry layer{json.at("name"), StepList(steps), parse_json_number<uint8_t>(json.at("colour")) % layer_colour_count,
                   json.at("visible")};
  for (size_t i = 0; i < steps.size(); ++i) layer.steps.get_entries()[i].is_enabled = json.at("steps").at(i).at("on");
  return layer;
}

/// In version 1 an image had one list of steps, which becomes its only layer.
Json migrate_image_to_version_2(Json image) {
  const Json layer{{"name", default_layer_name}, {"colour", 0}, {"visible", true}, {"steps", image.at("steps")}};
  image["layers"] = Json::array({layer});
  image["selected_layer"] = 0;
  return image;
}

StoredImage parse_stored_image(const Json& json, EditTime default_edit_time) {
  std::vector<LayerEntry> layers;
  for (const Json& layer : json.at("layers")) layers.push_back(parse_stored_layer(layer));
  Edits edits{LayerList(std::move(layers), parse_json_number<uint32_t>(json.at("selected_layer")))};
  if (const auto size = json.find("pixel_size"); size != json.end()) {
    edits.pixel_size_override = {parse_positive_number<double>(size->at("width")),
                                 parse_positive_number<double>(size->at("height")),
                                 decode_json_bytes(size->at("unit"))};
  }
  if (const auto perturbation = json.find("nudge"); perturbation != json.end()) {
    edits.perturbation = {perturbation->at("parameter"), parse_positive_number<double>(perturbation->at("margin"))};
  }
  if (const auto ground_truth = json.find("truth"); ground_truth != json.end()) {
    edits.ground_truth = std::make_shared<const GroundTruth>(
        GroundTruth{decode_json_bytes(ground_truth->at("path")),
                    std::max(parse_json_number<int>(ground_truth->at("plane")), 0), ground_truth->at("inverted")});
  }
  for (const Json& stroke : json.value("strokes", Json::array())) {
    edits.strokes.push_back({stroke.at("wanted"), parse_json_number<int>(stroke.at("plane")),
                             parse_positive_number<float>(stroke.at("radius"))});
    for (const Json& point : stroke.at("points"))
      edits.strokes.back().points.push_back(
          {parse_json_number<float>(point.at(0)), parse_json_number<float>(point.at(1))});
  }
  return {{decode_json_bytes(json.at("path"))},
          parse_json_number<int>(json.at("plane")),
          std::make_shared<const Edits>(std::move(edits)),
          parse_edit_time(json, default_edit_time),
          json.value("closed", false),
          json.contains("group") ? std::make_shared<const FileGroup>(parse_group(json["group"])) : nullptr,
          json.contains("composite") ? parse_composite(json["composite"]) : Composite()};
}

template <class Content>
std::optional<Content> parse_versioned_json(std::string_view text, const char* version_key, int max_version,
                                            const auto& read_content) try {
  const Json json = Json::parse(text);
  if (parse_json_number<int>(json.at(version_key)) > max_version) return {};
  Content content;
  read_content(json, content);
  return content;
} catch (const Json::exception& error) {
  throw Error(error.what());
}

}  // namespace

std::string format_snapshot(const SessionSnapshot& snapshot) {
  Json json{{"limen_work", work_version}, {"current", snapshot.current_index}, {"images", Json::array()}};
  for (const StoredImage& image : snapshot.images) json["images"].push_back(serialize_stored_image(image));
  return json.dump() + '\n';
}

std::optional<SessionSnapshot> parse_snapshot(std::string_view text, EditTime default_edit_time) {
  return parse_versioned_json<SessionSnapshot>(
      text, "limen_work", work_version, [&](const Json& json, SessionSnapshot& snapshot) {
        const bool needs_migration = parse_json_number<int>(json.at("limen_work")) < 2;
        for (const Json& image : json.at("images")) {
          snapshot.images.push_back(
              parse_stored_image(needs_migration ? migrate_image_to_version_2(image) : image, default_edit_time));
        }
        snapshot.current_index = parse_json_number<uint32_t>(json.at("current"));
        if (snapshot.current_index >= snapshot.images.size())
          throw Error("'current' is not a valid index into 'images'");
      });
}

std::string format_settings(const Settings& settings) {
  Json json{{"limen_settings", settings_version}, {"recent", Json::array()}};
  for (const std::filesystem::path& path : settings.recent_paths) json["recent"].push_back(encode_json_bytes(path));
  visit_preferences(settings.preferences, [&](const char* key, auto value) { json[key] = value; });
  return json.dump(2) + '\n';
}

std::optional<Settings> parse_settings(std::string_view text) {
  return parse_versioned_json<Settings>(
      text, "limen_settings", settings_version, [](const Json& json, Settings& settings) {
        for (const Json& path : json.at("recent")) settings.recent_paths.emplace_back(decode_json_bytes(path));
        settings.preferences.overlay_colour = migrate_tint(parse_json_number<int>(json.value("tint", Json(0))));
        visit_preferences(settings.preferences, [&](const char* key, auto& value) {
          if (json.contains(key))
            value = json[key].is_boolean() ? json[key].get<bool>() : parse_json_number<int>(json[key]);
        });
      });
}

}  // namespace limen::gui
