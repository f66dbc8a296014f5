#include "app/ui/toolkit/imgui_host.hpp"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <cctype>
#include <functional>

#include "app/ui/toolkit/focus.hpp"

namespace limen::gui {
namespace {

/// Dear ImGui shows some effects of input, such as a new pop-up gaining keyboard focus, only a few frames later.
constexpr int redraw_frame_count = 3;
constexpr const char* glsl_version = "#version 330 core";

bool was_mouse_used() {
  const ImGuiIO& io = ImGui::GetIO();
  return std::ranges::any_of(io.MouseClicked, std::identity()) ||
         std::ranges::any_of(io.MouseReleased, std::identity()) || io.MouseWheel != 0;
}

/// GLFW identifies keys by their position on a US keyboard, while shortcuts use the character in the active layout.
int translate_key_to_layout(int key, int scancode) {
  if (key >= GLFW_KEY_0 && key <= GLFW_KEY_9) return key;
  const char* name = glfwGetKeyName(key, scancode);
  return name && name[0] > 0 && !name[1] ? std::toupper(name[0]) : key;
}

}  // namespace

ImGuiHost::ImGuiHost(NativeWindow& window) : window_(&window) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigInputTextCursorBlink = false;  // Blinking would keep an idle window drawing.

  GLFWwindow* handle = window.get_handle();
  glfwSetWindowUserPointer(handle, this);
  ImGui_ImplGlfw_InitForOpenGL(handle, true);
  ImGui_ImplOpenGL3_Init(glsl_version);
  glfwSetKeyCallback(handle, [](GLFWwindow* source, int key, int scancode, int action, int modifiers) {
    get_host(source).key_events_.push_back({key, scancode, action, modifiers});
  });
  glfwSetCharCallback(handle, [](GLFWwindow* source, unsigned character) {
    get_host(source).key_events_.push_back({.character = character});
  });
  const auto reset_metrics = [](GLFWwindow* source, auto, auto) { get_host(source).metrics_.reset(); };
  glfwSetWindowSizeCallback(handle, reset_metrics);
  glfwSetFramebufferSizeCallback(handle, reset_metrics);
  glfwSetWindowContentScaleCallback(handle, reset_metrics);
  glfwSetDropCallback(handle, [](GLFWwindow* source, int count, const char** paths) {
    std::vector<std::filesystem::path>& dropped = get_host(source).dropped_paths_;
    dropped.insert(dropped.end(), paths, paths + count);
  });
}

ImGuiHost::~ImGuiHost() {
  glfwSetWindowSizeCallback(window_->get_handle(), nullptr);
  glfwSetFramebufferSizeCallback(window_->get_handle(), nullptr);
  glfwSetWindowContentScaleCallback(window_->get_handle(), nullptr);
  glfwSetDropCallback(window_->get_handle(), nullptr);
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

ImGuiHost& ImGuiHost::get_host(GLFWwindow* window) {
  return *static_cast<ImGuiHost*>(glfwGetWindowUserPointer(window));
}

std::optional<KeyPress> ImGuiHost::begin_frame(Ui& ui) {
  if (!metrics_) metrics_ = window_->get_metrics();
  const NativeWindow::Metrics metrics = *metrics_;
  ui.scale = metrics.scale;
  if (std::exchange(theme_scale_, ui.scale) != ui.scale) apply_theme(ui.scale);
  if (ui.fonts.update_atlas(ui.scale)) {
    // The one way to upload a new atlas that works in every version.
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplOpenGL3_Init(glsl_version);
  }

  const bool were_keys_used = !key_events_.empty();
#if IMGUI_VERSION_NUM >= 18700
  // Trickling would defer key events to later frames than the one in which `ui` reports them.
  ImGui::GetIO().ConfigInputTrickleEventQueue = !were_keys_used;
#endif
  const std::optional<KeyPress> press = dispatch_key_events();
  ui.escape_pressed = press && press->key == GLFW_KEY_ESCAPE;
  ui.enter_pressed = press && (press->key == GLFW_KEY_ENTER || press->key == GLFW_KEY_KP_ENTER);
  ui.key_press = press.value_or(KeyPress{});
  ui.tooltip_text.clear();
  ui.elided_texts.clear();
  ui.redraw_delay.reset();
  ui.widget_rects.clear();

  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::GetIO().DisplaySize = {float(metrics.size.width), float(metrics.size.height)};
  ImGui::GetIO().DisplayFramebufferScale = {metrics.density, metrics.density};
  ImGui::NewFrame();
  const bool was_resized = std::exchange(size_, metrics.size) != metrics.size;
  if (were_keys_used || was_mouse_used() || was_resized) pending_frame_count_ = redraw_frame_count;
  return update_focus(ui) ? std::nullopt : press;
}

void ImGuiHost::end_frame(Ui& ui) {
  ImGui::Render();
  if (pending_frame_count_ > 0 || ui.fonts.is_stale()) ui.schedule_redraw(0);
  pending_frame_count_ = std::max(pending_frame_count_ - 1, 0);
}

void ImGuiHost::render_draw_data() { ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData()); }

/// Dear ImGui 1.86 polls the key state once per frame and would miss a press and release between polls. So each frame
/// gets at most one press, and a non-character key gets a separate frame.
std::optional<KeyPress> ImGuiHost::dispatch_key_events() {
  for (bool first = true; !key_events_.empty(); first = false) {
    const KeyEvent event = key_events_.front();
    const bool is_press = event.character == 0 && event.action != GLFW_RELEASE;
    if (is_press && !first && event.key >= GLFW_KEY_ESCAPE) break;
    key_events_.pop_front();
    if (event.character != 0) {
      ImGui_ImplGlfw_CharCallback(window_->get_handle(), event.character);
      continue;
    }
    // Dear ImGui's own tab order has only the text boxes.
    if (event.key != GLFW_KEY_TAB)
      ImGui_ImplGlfw_KeyCallback(window_->get_handle(), event.key, event.scancode, event.action, event.modifiers);
#if IMGUI_VERSION_NUM >= 18900
    // The GLFW back end polled the modifier state, which may be newer than this event.
    if (event.key < GLFW_KEY_LEFT_SHIFT) {
      ImGui::GetIO().AddKeyEvent(ImGuiMod_Ctrl, (event.modifiers & GLFW_MOD_CONTROL) != 0);
      ImGui::GetIO().AddKeyEvent(ImGuiMod_Shift, (event.modifiers & GLFW_MOD_SHIFT) != 0);
    }
#endif
    const int modifiers = event.modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT | GLFW_MOD_SHIFT);
    const bool is_typing =
        ImGui::GetIO().WantTextInput && event.key < GLFW_KEY_ESCAPE && !(modifiers & GLFW_MOD_CONTROL);
    if (is_press && !is_typing) return KeyPress{translate_key_to_layout(event.key, event.scancode), modifiers};
  }
  return {};
}

}  // namespace limen::gui
