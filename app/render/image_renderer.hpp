#pragma once

#include <array>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/model/document/composite.hpp"
#include "app/model/preview/preview.hpp"
#include "app/render/sample_texture.hpp"
#include "gpu/core/viewport.hpp"

namespace limen::gui {

using Rgb = std::array<float, 3>;

/// How a pane draws its mask. `page` is black on white, even at invalid pixels. shaders/image.frag has the same order.
enum class Shading { image, overlay, outline, mask, labels, page, cutout };

/// Pixels drawn in `colour` on top of a view.
struct Highlight {
  BitMask mask = {};
  Rgb colour = {};
  /// The interior's opacity, and the additional opacity at the edge.
  float fill_opacity = 0;
  float edge_opacity = 0;
};

/// One term of the sum that gives the image's colour.
struct SceneChannel {
  AnyImage pixels;
  BitMask valid;
  Contrast contrast;
  /// At the white level.
  Rgb colour;
};

/// A screen area that shows the image with its own mask. Coordinates are framebuffer pixels.
struct Pane {
  int left = 0;
  /// From the bottom of the framebuffer, as in OpenGL.
  int bottom = 0;
  BitMask mask = {};
  /// The objects of `mask` if they may touch, so that their borders are drawn; otherwise no mask.
  Mask touching_objects = {};
  /// Replaces the scene's `foreground`.
  std::optional<Rgb> colour = {};
  /// Whether the fill is lighter, for a layer that is not selected.
  bool is_secondary = false;
};

/// The input of ImageRenderer. All panes show the same `viewport` of `display_image`.
struct Scene {
  Viewport viewport = {};
  Shading shading = Shading::image;
  DisplayImage display_image = {};
  /// If there are any, they are drawn in place of `display_image`. At most `max_visible_channel_count`.
  std::vector<SceneChannel> composite_channels = {};
  /// Pixels outside this mask are dimmed.
  BitMask region = {};
  std::vector<Pane> panes = {};
  /// Whether the panes are layers at one position. Only the first then draws the image, and only the last the marks,
  /// the selection and the region.
  bool stacks_panes = false;
  /// Needed only for the label view and the selection; otherwise empty.
  Mask objects = {};
  /// 1-based; 0 for no selection.
  uint32_t selected_label = 0;
  std::array<Highlight, 2> highlights = {};
  /// If set, only this many sample columns from the left are drawn.
  std::optional<int> clip_width = {};

  int outline_width = 1;
  Rgb background = {};
  Rgb foreground = {};
  /// Of the overlay's fill.
  float opacity = 0.5F;
  /// Evenly spaced colour stops from the black level to the white level; replaces the gray ramp.
  std::optional<std::array<Rgb, 5>> colour_map = {};
};

/// Draws a Scene. Only the visible samples are uploaded, so OpenGL's texture size limit does not restrict the image
/// size.
class ImageRenderer {
 public:
  /// A non-empty `interop_error` disables CUDA interop, so device samples are copied through the host.
  explicit ImageRenderer(std::string interop_error) : interop_error_(std::move(interop_error)) {}

  /// Resamples the inputs that changed since the last call. Throws DeviceError.
  void set_scene(Scene scene);
  /// Releases the scene's buffers; draw_scene() then does nothing.
  void clear_scene();
  void draw_scene();

  /// How long set_scene() took when it last wrote a texture.
  double get_fill_milliseconds() const { return fill_milliseconds_; }
  /// The transfer path of the displayed samples.
  std::optional<DisplayPath> get_display_path() const { return display_path_; }
  const std::string& get_interop_error() const { return interop_error_; }

 private:
  /// Compiles on first use, so that an empty window opens sooner.
  const ScreenShader& get_shader(size_t pane_index);
  void set_uniforms(const ScreenShader& shader) const;

  std::string interop_error_;
  std::optional<DisplayPath> display_path_;
  double fill_milliseconds_ = 0;
  /// Keyed by the GLSL constants prepended to the source.
  std::map<std::string, ScreenShader> shaders_;
  std::array<SampleTexture<float>, max_visible_channel_count> channel_textures_;
  std::deque<SampleTexture<uint8_t>> coverage_;
  std::deque<SampleTexture<uint32_t>> pane_labels_;
  SampleTexture<uint8_t> region_coverage_;
  std::array<SampleTexture<uint8_t>, 2> highlight_coverage_;
  SampleTexture<uint32_t> labels_;
  /// The source of the textures' contents. Retaining its buffers makes comparing their addresses safe.
  Scene scene_;
  std::vector<SceneChannel> channels_;
};

}  // namespace limen::gui
