#include "app/model/document/document.hpp"

#include <format>

namespace limen::gui {

std::string Document::describe_source() const {
  const FileGroup* group = get_info().group.get();
  if (!group) return escape_non_printable(file->get_path());
  std::string text = std::format("{}\n{} files", escape_non_printable(location.path), group->files.size());
  for (const auto& [name, value] : group->fields) text += std::format(", {} {}", name, escape_non_printable(value));
  return text;
}

}  // namespace limen::gui
