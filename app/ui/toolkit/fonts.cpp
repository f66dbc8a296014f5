#include "app/ui/toolkit/fonts.hpp"

#include <fontconfig/fontconfig.h>
#include <imgui_internal.h>
#if LIMEN_IMGUI_HAS_FREETYPE
#include <imgui_freetype.h>
#endif

#include <cmath>
#include <fstream>
#include <memory>
#include <sstream>

#include "app/model/session/embedded.hpp"
#include "app/ui/toolkit/icons.hpp"

namespace limen::gui {
namespace {

struct Face {
  std::string_view file;
  float size;
};

/// In the order of Font.
constexpr std::array<Face, 6> faces{{{"Inter-Regular", 16},
                                     {"Inter-SemiBold", 16},
                                     {"Inter-Regular", 14},
                                     {"Inter-SemiBold", 26},
                                     {"MaterialIcons-Regular", 18},
                                     {"MaterialIcons-Regular", 48}}};

constexpr std::u16string_view common_characters = u"µ²°≤≥±·×–…“”\uFFFD";

void add_range(std::vector<ImWchar>& ranges, ImWchar first, ImWchar last) {
  if (!ranges.empty()) ranges.pop_back();
  ranges.insert(ranges.end(), {first, last, 0});
}

/// FreeType renders small text more sharply, but conda-forge builds Dear ImGui without it.
void use_freetype([[maybe_unused]] ImFontAtlas& atlas) {
#if LIMEN_IMGUI_HAS_FREETYPE && IMGUI_VERSION_NUM >= 19200
  atlas.SetFontLoader(ImGuiFreeType::GetFontLoader());
  atlas.FontLoaderFlags = ImGuiFreeTypeLoaderFlags_LightHinting;
#elif LIMEN_IMGUI_HAS_FREETYPE
  atlas.FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
  atlas.FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
#endif
}

ImFont* add_font(std::string_view bytes, float size, const std::vector<ImWchar>& ranges, ImFontConfig config = {}) {
  config.FontDataOwnedByAtlas = false;
  return ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(bytes.data()), int(bytes.size()), size, &config,
                                                    ranges.data());
}

/// The file and index of an installed outline font that has the character; the file is empty if there is none.
std::pair<std::string, int> find_system_font(ImWchar character) {
  using Pattern = std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)>;
  const std::unique_ptr<FcCharSet, decltype(&FcCharSetDestroy)> requested_charset(FcCharSetCreate(), FcCharSetDestroy);
  FcCharSetAddChar(requested_charset.get(), character);
  const Pattern query(FcPatternBuild(nullptr, FC_CHARSET, FcTypeCharSet, requested_charset.get(), FC_OUTLINE,
                                     FcTypeBool, FcTrue, FC_COLOR, FcTypeBool, FcFalse, nullptr),
                      FcPatternDestroy);
  FcConfigSubstitute(nullptr, query.get(), FcMatchPattern);
  FcDefaultSubstitute(query.get());
  FcResult result{};
  const Pattern match(FcFontMatch(nullptr, query.get(), &result), FcPatternDestroy);

  FcCharSet* font_charset = nullptr;
  FcChar8* file = nullptr;
  FcBool is_outline = FcFalse;
  int index = 0;
  if (!match) return {};
  FcPatternGetCharSet(match.get(), FC_CHARSET, 0, &font_charset);
  FcPatternGetString(match.get(), FC_FILE, 0, &file);
  FcPatternGetBool(match.get(), FC_OUTLINE, 0, &is_outline);
  FcPatternGetInteger(match.get(), FC_INDEX, 0, &index);
  if (!file || !is_outline || !FcCharSetHasChar(font_charset, character)) return {};
  return {reinterpret_cast<const char*>(file), index};
}

}  // namespace

float Fonts::get_pixel_size(Font font) const { return std::round(faces[size_t(font)].size * scale_); }

void Fonts::request_glyphs(std::string_view text) {
  for (const char* next = text.data(); next < text.data() + text.size();) {
    unsigned character = 0;
    next += std::max(1, ImTextCharFromUtf8(&character, next, text.data() + text.size()));
    if (character > '~' && !loaded_characters_.contains(ImWchar(character)))
      missing_characters_.insert(ImWchar(character));
  }
}

bool Fonts::update_atlas(float scale) {
  if (scale == scale_ && !is_stale()) return false;
  if (text_ranges_.empty()) {
    add_range(text_ranges_, ' ', '~');
    for (const Icon icon : all_icons) add_range(icon_ranges_, ImWchar(icon), ImWchar(icon));
    for (const char16_t character : common_characters) add_range(text_ranges_, character, character);
    loaded_characters_.insert(common_characters.begin(), common_characters.end());
  }
  scale_ = scale;
  ImGui::GetIO().Fonts->Clear();
  find_fallbacks();
  build_atlas();
  return true;
}

void Fonts::find_fallbacks() {
  for (const ImWchar character : missing_characters_) {
    add_range(text_ranges_, character, character);
    const auto font = find_system_font(character);
    if (font.first.empty()) continue;
    Fallback& fallback = fallbacks_[font];
    if (fallback.bytes.empty()) fallback.bytes = (std::ostringstream() << std::ifstream(font.first).rdbuf()).str();
    add_range(fallback.ranges, character, character);
  }
  loaded_characters_.merge(missing_characters_);
}

void Fonts::build_atlas() {
  use_freetype(*ImGui::GetIO().Fonts);
  for (size_t i = 0; i < faces.size(); ++i) {
    const bool is_text = Font(i) < Font::icon;
    fonts_[i] =
        add_font(get_embedded_file(faces[i].file), get_pixel_size(Font(i)), is_text ? text_ranges_ : icon_ranges_);
    // The first font with a character supplies it, so these add only what Inter lacks.
    for (const auto& [font, fallback] : fallbacks_) {
      ImFontConfig merged;
      merged.MergeMode = true;
      merged.FontNo = font.second;
      if (is_text && !fallback.bytes.empty())
        add_font(fallback.bytes, get_pixel_size(Font(i)), fallback.ranges, merged);
    }
  }
}

}  // namespace limen::gui
