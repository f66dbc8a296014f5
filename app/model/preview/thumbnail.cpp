#include "app/model/preview/thumbnail.hpp"

#include <algorithm>

#include "gpu/ops/pixel_ops.hpp"

namespace limen::gui {

Thumbnail make_thumbnail(Evaluator& evaluator, std::shared_ptr<const ImageSource> image, Size size) {
  // Evaluating a plane of a stack would also decode the next ones.
  if (image->get_plane_count() > 1) image = make_memory_image(image->read_plane(0));
  const Evaluation evaluation = evaluator.evaluate_plane({.image = std::move(image), .backend = BackendChoice::cpu});
  const StepResult& input = evaluation.layers.front().get_last_result();
  const Size image_size = input.gray.get_size();
  const double zoom = std::max(double(size.width) / image_size.width, double(size.height) / image_size.height);
  const Viewport crop{size, (image_size.width - size.width / zoom) / 2, (image_size.height - size.height / zoom) / 2,
                      zoom};
  return make_thumbnail(make_original_display_image(input), crop);
}

Thumbnail make_thumbnail(const DisplayImage& display_image, const Viewport& crop) {
  const Size size = crop.samples;
  Thumbnail thumbnail{size, {size.get_area(), {0, 0, 0, 255}}};
  PixelOps& pixel_ops = display_image.channels.front().get_backend().get_pixel_ops();
  const auto [black, white] = display_image.contrast;
  Image<float> values;
  for (size_t channel_index = 0; channel_index < 3; ++channel_index) {
    if (channel_index < display_image.channels.size())
      values = pixel_ops.sample_viewport(display_image.channels[channel_index], display_image.valid, crop)
                   .transfer_to_backend(get_cpu_backend());
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        const float intensity = 255 * (values.get_view()(x, y) - black) / (white - black);
        thumbnail.rgba[size_t(y) * size.width + x][channel_index] =
            intensity > 0 ? uint8_t(std::min(intensity, 255.F)) : 0;
      }
    }
  }
  return thumbnail;
}

}  // namespace limen::gui
