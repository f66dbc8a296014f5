#pragma once

#include <deque>

#include "app/model/session/document_loader.hpp"
#include "app/render/gl_objects.hpp"
#include "app/ui/commands.hpp"

namespace limen::gui {

/// Shown when no image is open: a drop target and the sample images.
class WelcomePanel {
 public:
  void draw_panel(Ui& ui, DocumentLoader& loader, Evaluator& evaluator, const CommandDispatcher& commands,
                  const Rect& area);

 private:
  void request_thumbnails(const Ui& ui, DocumentLoader& loader, Evaluator& evaluator);
  void draw_samples(Ui& ui, DocumentLoader& loader, Rect row);

  bool requested_ = false;
  std::deque<Texture> thumbnails_;
};

}  // namespace limen::gui
