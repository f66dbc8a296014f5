// Fuzzes the saved session and settings parsers: accepted input must round-trip through serialization.
#include "app/model/persistence/serialization.hpp"
#include "tests/fuzz/target.hpp"

void limen::fuzz::process_input(std::string_view bytes) {
  using namespace gui;
  if (!bytes.contains("images")) {
    const std::optional<Settings> settings = parse_settings(bytes);
    require_success(
        [&] { return !settings || parse_settings(format_settings(*settings))->preferences == settings->preferences; });
  } else if (const std::optional<SessionSnapshot> snapshot = parse_snapshot(bytes)) {
    require_invariant(snapshot->current_index < snapshot->images.size());
    require_success(
        [&] { return format_snapshot(*parse_snapshot(format_snapshot(*snapshot))) == format_snapshot(*snapshot); });
  }
}
