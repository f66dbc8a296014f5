#pragma once

#include <imgui.h>

#include <array>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace limen::gui {

enum class Font { body, strong, small, title, icon, large_icon };

/// Inter and the icon font. The atlas starts with Latin and grows on demand; glyphs that Inter lacks come from system
/// fonts.
class Fonts {
 public:
  ImFont* operator[](Font font) const { return fonts_[size_t(font)]; }
  float get_pixel_size(Font font) const;

  /// Records the characters of `text` that the atlas lacks. They render correctly from the next frame.
  void request_glyphs(std::string_view text);
  bool is_stale() const { return !missing_characters_.empty(); }
  /// Rebuilds the atlas if glyphs are missing or `scale` has changed, and returns whether it did. Call it between
  /// frames.
  bool update_atlas(float scale);

 private:
  struct Fallback {
    std::string bytes;
    /// In Dear ImGui's format: pairs of first and last character, terminated by 0.
    std::vector<ImWchar> ranges;
  };

  void build_atlas();
  void find_fallbacks();

  float scale_ = 0;
  std::array<ImFont*, 6> fonts_{};
  std::set<ImWchar> loaded_characters_;
  std::set<ImWchar> missing_characters_;
  std::vector<ImWchar> text_ranges_;
  std::vector<ImWchar> icon_ranges_;
  /// Keyed by font file and face index.
  std::map<std::pair<std::string, int>, Fallback> fallbacks_;
};

}  // namespace limen::gui
