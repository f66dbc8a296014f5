#include "app/render/image_renderer.hpp"

#include <algorithm>
#include <chrono>
#include <format>

#include "app/export/picture_rasters.hpp"
#include "app/model/session/embedded.hpp"
#include "gpu/ops/object_ops.hpp"
#include "gpu/ops/pixel_ops.hpp"

namespace limen::gui {
namespace {

/// The channels take the last of the 16 texture units that OpenGL guarantees.
constexpr int first_channel_unit = 16 - max_visible_channel_count;

bool is_same_mask_buffer(const BitMask& a, const BitMask& b) { return a.get_view().data == b.get_view().data; }

bool is_same_image_buffer(const SceneChannel& a, const SceneChannel& b) {
  return is_same_mask_buffer(a.valid, b.valid) && a.pixels.get_data_address() == b.pixels.get_data_address();
}

std::vector<SceneChannel> list_scene_channels(const Scene& scene) {
  if (!scene.composite_channels.empty()) return scene.composite_channels;
  const DisplayImage& image = scene.display_image;
  std::vector<SceneChannel> channels;
  for (const AnyImage& pixels : image.channels) {
    Rgb colour{};
    if (image.channels.size() == 1) colour.fill(1);
    colour.at(channels.size()) = 1;
    channels.push_back({pixels, image.valid, image.contrast, colour});
  }
  return channels;
}

}  // namespace

void ImageRenderer::set_scene(Scene scene) {
  std::vector<SceneChannel> channels = list_scene_channels(scene);
  const Viewport& viewport = scene.viewport;
  Backend& backend = channels.front().pixels.get_backend();
  const bool has_viewport_changed = viewport != scene_.viewport;
  const auto start_time = std::chrono::steady_clock::now();
  TextureBatch batch{interop_error_};
  const auto update_coverage = [&](SampleTexture<uint8_t>& texture, const BitMask& mask, const BitMask& cached_mask) {
    if (mask && (has_viewport_changed || !is_same_mask_buffer(mask, cached_mask)))
      texture.add_write(backend.get_pixel_ops().sample_viewport(mask, viewport), batch);
  };

  const auto update_labels = [&](SampleTexture<uint32_t>& texture, const Mask& mask, const Mask& cached_mask) {
    if (mask && (has_viewport_changed || !cached_mask || &mask.get_label_map() != &cached_mask.get_label_map())) {
      texture.add_write(backend.get_object_ops().sample_labels(mask.get_label_map(), viewport), batch);
    }
  };

  for (size_t i = 0; i < channels.size(); ++i) {
    if (!has_viewport_changed && i < channels_.size() && is_same_image_buffer(channels[i], channels_[i])) continue;
    channel_textures_.at(i).add_write(
        backend.get_pixel_ops().sample_viewport(channels[i].pixels, channels[i].valid, viewport), batch);
  }
  coverage_.resize(scene.panes.size());
  scene_.panes.resize(scene.panes.size());
  pane_labels_.resize(scene.panes.size());
  for (size_t i = 0; i < scene.panes.size(); ++i) {
    update_coverage(coverage_[i], scene.panes[i].mask, scene_.panes[i].mask);
    update_labels(pane_labels_[i], scene.panes[i].touching_objects, scene_.panes[i].touching_objects);
  }
  for (size_t i = 0; i < highlight_coverage_.size(); ++i)
    update_coverage(highlight_coverage_[i], scene.highlights[i].mask, scene_.highlights[i].mask);
  update_coverage(region_coverage_, scene.region, scene_.region);
  update_labels(labels_, scene.objects, scene_.objects);
  // The scene's buffers may be freed at any time after this, so no kernel may still be reading them.
  if (!batch.host_writes.empty()) {
    display_path_ = batch.write_textures();
    backend.synchronize_stream();
    fill_milliseconds_ =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start_time).count();
  }
  scene_ = std::move(scene);
  channels_ = std::move(channels);
}

void ImageRenderer::clear_scene() {
  scene_ = {};
  channels_.clear();
  display_path_.reset();
}

void ImageRenderer::draw_scene() {
  const Size samples = scene_.viewport.samples;
  glEnable(GL_SCISSOR_TEST);
  for (size_t i = 0; i < scene_.panes.size(); ++i) {
    const Pane& pane = scene_.panes[i];
    const ScreenShader& shader = get_shader(i);
    shader.bind_program();
    set_uniforms(shader);
    glUniform3fv(shader.get_uniform_location("foreground"), 1, pane.colour.value_or(scene_.foreground).data());
    glUniform2f(shader.get_uniform_location("overlay_opacity"), scene_.opacity * (pane.is_secondary ? 0.4F : 1),
                pane.is_secondary ? 0.6F : std::max(0.9F - scene_.opacity, 0.F));
    if (scene_.stacks_panes && i == 1) {
      glEnable(GL_BLEND);
      glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    }
    const auto bind_texture = [&](const char* name, int unit, GLuint texture) {
      glActiveTexture(GL_TEXTURE0 + unit);
      glBindTexture(GL_TEXTURE_2D, texture);
      glUniform1i(shader.get_uniform_location(name), unit);
    };
    for (size_t channel = 0; channel < channels_.size(); ++channel) {
      bind_texture(std::format("channels[{}]", channel).c_str(), first_channel_unit + int(channel),
                   channel_textures_[channel].get_id());
    }
    bind_texture("pane_labels", 5, pane_labels_[i].get_id());
    bind_texture("labels", 4, labels_.get_id());
    bind_texture("second_mark", 3, highlight_coverage_[1].get_id());
    bind_texture("first_mark", 2, highlight_coverage_[0].get_id());
    bind_texture("region", 1, region_coverage_.get_id());
    bind_texture("coverage", 0, coverage_[i].get_id());
    glViewport(pane.left, pane.bottom, samples.width, samples.height);
    glScissor(pane.left, pane.bottom, scene_.clip_width.value_or(samples.width), samples.height);
    shader.draw_fullscreen_triangle();
  }
  glDisable(GL_BLEND);
  glDisable(GL_SCISSOR_TEST);
}

const ScreenShader& ImageRenderer::get_shader(size_t pane_index) {
  const Pane& pane = scene_.panes[pane_index];
  const Shading shading = pane.mask ? scene_.shading : Shading::image;
  const bool is_bottom = !scene_.stacks_panes || pane_index == 0;
  const bool is_top = !scene_.stacks_panes || pane_index + 1 == scene_.panes.size();
  const bool is_composite = !scene_.composite_channels.empty();
  const bool is_gray = !is_composite && channels_.size() == 1;
  // GLSL 3.30 indexes an array of samplers only by constants.
  std::string channel_calls;
  for (size_t channel = 0; channel < channels_.size(); ++channel) channel_calls += std::format(" CALL({})", channel);
  const std::string constants = std::format(
      "#version 330 core\n#define FOR_EACH_CHANNEL(CALL){}\nconst int channel_count = {}, shading = {};\n"
      "const bool is_composite = {}, has_colour_map = {}, has_region = {}, "
      "has_first_mark = {}, has_second_mark = {}, has_selection = {}, draws_image = {}, has_borders = {};\n",
      channel_calls, channels_.size(), int(shading), is_composite, scene_.colour_map && is_gray,
      is_top && scene_.region, is_top && scene_.highlights[0].mask, is_top && scene_.highlights[1].mask,
      is_top && scene_.selected_label != 0, is_bottom, bool(pane.touching_objects));
  if (!shaders_.contains(constants))
    shaders_.try_emplace(constants, constants + std::string(get_embedded_file("image")));
  return shaders_.at(constants);
}

void ImageRenderer::set_uniforms(const ScreenShader& shader) const {
  const Viewport& viewport = scene_.viewport;
  const Size image = channels_.front().pixels.get_size();
  const auto convert_to_sample = [&](double position, double corner) {
    return float((position - corner) * viewport.zoom);
  };
  glUniform1ui(shader.get_uniform_location("selected"), scene_.selected_label);
  glUniform2i(shader.get_uniform_location("samples"), viewport.samples.width, viewport.samples.height);
  glUniform4f(shader.get_uniform_location("image_bounds"), convert_to_sample(0, viewport.left),
              convert_to_sample(0, viewport.top), convert_to_sample(image.width, viewport.left),
              convert_to_sample(image.height, viewport.top));
  for (size_t i = 0; i < channels_.size(); ++i) {
    const auto [black, white] = channels_[i].contrast;
    glUniform2f(shader.get_uniform_location(std::format("contrasts[{}]", i).c_str()), black, white);
    glUniform3fv(shader.get_uniform_location(std::format("channel_colours[{}]", i).c_str()), 1,
                 channels_[i].colour.data());
  }
  glUniform1i(shader.get_uniform_location("outline_width"), scene_.outline_width);
  glUniform3fv(shader.get_uniform_location("background"), 1, scene_.background.data());
  std::array<Rgb, label_colours.size()> label_palette{};
  for (size_t i = 0; i < label_palette.size(); ++i)
    std::ranges::transform(label_colours[i], label_palette[i].begin(), [](float value) { return value / 255; });
  glUniform3fv(shader.get_uniform_location("label_colours"), label_palette.size(), label_palette.front().data());
  if (const auto& stops = scene_.colour_map)
    glUniform3fv(shader.get_uniform_location("colour_map"), GLsizei(stops->size()), stops->front().data());
  const auto set_highlight_uniforms = [&](const Highlight& highlight, const char* colour, const char* opacity) {
    glUniform3fv(shader.get_uniform_location(colour), 1, highlight.colour.data());
    glUniform2f(shader.get_uniform_location(opacity), highlight.fill_opacity, highlight.edge_opacity);
  };
  set_highlight_uniforms(scene_.highlights[0], "first_mark_colour", "first_mark_opacity");
  set_highlight_uniforms(scene_.highlights[1], "second_mark_colour", "second_mark_opacity");
}

}  // namespace limen::gui
