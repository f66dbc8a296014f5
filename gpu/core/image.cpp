#include "gpu/core/image.hpp"

namespace limen {

AnyImage::operator bool() const {
  return std::visit([](const auto& image) { return bool(image); }, *this);
}

Size AnyImage::get_size() const {
  return std::visit([](const auto& image) { return image.get_size(); }, *this);
}

Backend& AnyImage::get_backend() const {
  return std::visit([](const auto& image) -> Backend& { return image.get_backend(); }, *this);
}

AnyImage AnyImage::transfer_to_backend(Backend& target) const {
  return std::visit([&](const auto& image) -> AnyImage { return image.transfer_to_backend(target); }, *this);
}

float AnyImage::fetch_pixel(int x, int y) const {
  return std::visit([&](const auto& image) -> float { return image.fetch_pixel(x, y); }, *this);
}

const void* AnyImage::get_data_address() const {
  return std::visit([](const auto& image) -> const void* { return image.get_view().data; }, *this);
}

}  // namespace limen
