#include "app/model/session/clipboard.hpp"

#include <glib.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <format>
#include <fstream>
#include <ranges>
#include <sstream>

#include "app/base/temporary_directory.hpp"
#include "gpu/core/formatting.hpp"

namespace limen::gui {
namespace {

namespace fs = std::filesystem;

/// Clipboard types with their extensions, lossless ones first.
constexpr std::array<std::pair<const char*, std::string_view>, 5> image_types{{{"image/png", ".png"},
                                                                               {"image/tiff", ".tif"},
                                                                               {"image/bmp", ".bmp"},
                                                                               {"image/gif", ".gif"},
                                                                               {"image/jpeg", ".jpg"}}};

/// Returns whether xclip succeeded. The descriptor that it does not use is -1.
bool run_xclip(const std::string& type, int input_descriptor, int output_descriptor) {
  constexpr int timeout_status = 124;
  constexpr int not_found_status = 127;
  // The clipboard's owner may never answer.
  std::array<const char*, 9> arguments{"timeout",   "10",      "xclip",      "-selection",
                                       "clipboard", "-target", type.c_str(), input_descriptor < 0 ? "-out" : "-in"};
  const auto flags = GSpawnFlags(G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL |
                                 (output_descriptor < 0 ? G_SPAWN_STDOUT_TO_DEV_NULL : 0));
  GPid process = 0;
  int status = 0;
  const bool has_run = g_spawn_async_with_fds(nullptr, const_cast<char**>(arguments.data()), nullptr, flags, nullptr,
                                              nullptr, &process, input_descriptor, output_descriptor, -1, nullptr) &&
                       waitpid(process, &status, 0) == process;
  if (!has_run || WEXITSTATUS(status) == not_found_status)
    throw Error("The clipboard needs the xclip program, which did not start. Install it with: sudo apt install xclip");
  if (WEXITSTATUS(status) == timeout_status) throw Error("The program that holds the clipboard did not answer.");
  return status == 0;
}

/// Empty if the clipboard has no such type.
std::string read_clipboard_text(const std::string& type) {
  const TemporaryDirectory directory;
  const OutputFile file(directory.get_path() / "text");
  if (!run_xclip(type, -1, file.get_descriptor())) return {};
  return (std::ostringstream() << std::ifstream(file.get_temporary_path()).rdbuf()).str();
}

fs::path store_clipboard_image(const char* type, std::string_view extension, const fs::path& directory) {
  std::error_code error;
  // As private as the stored work beside it.
  for (const fs::path& level : {directory.parent_path(), directory}) {
    if (fs::create_directories(level, error)) fs::permissions(level, fs::perms::owner_all, error);
  }
  fs::path path;
  for (int number = 1; path.empty() || fs::exists(path, error); ++number)
    path = directory / std::format("pasted-{}{}", number, extension);
  OutputFile file(path);
  if (!run_xclip(type, -1, file.get_descriptor())) throw FileError(path, "the clipboard's image could not be stored");
  file.commit_file(IfExists::fail);
  return path;
}

}  // namespace

void write_clipboard(const OutputFile& content, const std::string& type) {
  if (!run_xclip(type, content.get_descriptor(), -1)) throw Error("xclip could not reach the clipboard.");
}

PastedFiles read_clipboard(const fs::path& image_directory) {
  const std::string types = '\n' + read_clipboard_text("TARGETS");
  const auto has_type = [&](std::string_view type) { return types.contains(std::format("\n{}\n", type)); };
  const auto read_paths = [&](const char* type) {
    return parse_path_list(has_type(type) ? read_clipboard_text(type) : "");
  };
  for (const char* type : {"text/uri-list", "x-special/gnome-copied-files"}) {
    if (std::vector<fs::path> paths = read_paths(type); !paths.empty()) return {std::move(paths)};
  }
  for (const auto& [type, extension] : image_types) {
    if (has_type(type)) return {{store_clipboard_image(type, extension, image_directory)}, true};
  }
  return {read_paths("UTF8_STRING")};
}

std::vector<fs::path> parse_path_list(std::string_view text) {
  std::vector<fs::path> paths;
  for (const auto characters : text | std::views::split('\n')) {
    const std::string line(trim_whitespace(std::string_view(characters)));
    const std::unique_ptr<char, decltype(&g_free)> decoded(g_filename_from_uri(line.c_str(), nullptr, nullptr), g_free);
    if (decoded || line.starts_with('/')) paths.emplace_back(decoded ? decoded.get() : line);
  }
  return paths;
}

}  // namespace limen::gui
