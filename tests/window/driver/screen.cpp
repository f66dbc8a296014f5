#include "tests/window/driver/screen.hpp"

#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <X11/extensions/XTest.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <format>
#include <fstream>

#include "tests/window/driver/wait.hpp"

namespace limen::driver {
namespace {

constexpr long xdnd_version = 5;

std::string format_uri_list(std::span<const std::filesystem::path> paths) {
  std::string list;
  for (const std::filesystem::path& path : paths) {
    list += "file://";
    for (const unsigned char byte : path.native()) {
      list += std::isalnum(byte) || byte == '/' ? std::string(1, char(byte)) : std::format("%{:02X}", byte);
    }
    list += "\r\n";
  }
  return list;
}

}  // namespace

struct Screen::Connection {
  std::unique_ptr<Display, decltype(&XCloseDisplay)> owner{XOpenDisplay(nullptr), XCloseDisplay};
  Display* display = owner.get();

  Atom intern_atom(const char* name) const { return XInternAtom(display, name, False); }

  /// Empty if `window` has no title.
  std::string get_window_title(Window window) const {
    XTextProperty property{};
    if (!XGetTextProperty(display, window, &property, intern_atom("_NET_WM_NAME"))) return {};
    std::string title(property.value, property.value + property.nitems);
    XFree(property.value);
    return title;
  }

  /// Searches recursively, since a window manager inserts frames between the root and the window.
  Window find_limen_window(Window parent) const {
    if (get_window_title(parent).ends_with("Limen")) return parent;
    Window ignored = 0;
    Window* children = nullptr;
    unsigned count = 0;
    XQueryTree(display, parent, &ignored, &ignored, &children, &count);
    Window found = 0;
    for (unsigned i = 0; i < count && !found; ++i) found = find_limen_window(children[i]);
    XFree(children);
    return found;
  }

  Window get_limen_window() const {
    const Window window = find_limen_window(DefaultRootWindow(display));
    if (!window) throw std::runtime_error("Limen has no window");
    return window;
  }

  void send_client_message(Window target, const char* type, const std::array<long, 5>& data) const {
    XEvent event{.xclient = {ClientMessage, 0, True, display, target, intern_atom(type), 32, {}}};
    std::ranges::copy(data, event.xclient.data.l);
    XSendEvent(display, target, False, NoEventMask, &event);
    XFlush(display);
  }

  XEvent wait_for_event(Window window, int type, const std::string& description) const {
    XEvent event{};
    wait_until(description, [&] { return XCheckTypedWindowEvent(display, window, type, &event); });
    return event;
  }

  void reply_to_selection_request(const XSelectionRequestEvent& request, const std::string& data) const {
    XChangeProperty(display, request.requestor, request.property, request.target, 8, PropModeReplace,
                    reinterpret_cast<const unsigned char*>(data.data()), int(data.size()));
    XEvent reply{.xselection = {SelectionNotify, 0, True, display, request.requestor, request.selection, request.target,
                                request.property, request.time}};
    XSendEvent(display, request.requestor, False, NoEventMask, &reply);
    XFlush(display);
  }
};

void Screenshot::write_ppm(const std::filesystem::path& path) const {
  std::ofstream file(path, std::ios::binary);
  file << std::format("P6\n{} {}\n255\n", size.width, size.height);
  file.write(reinterpret_cast<const char*>(pixels.data()), std::streamsize(pixels.size() * sizeof(Colour)));
}

Screen::Screen(Size size, int dpi) {
  if (!std::getenv("LIMEN_USE_DISPLAY")) {
    const std::filesystem::path display_number_path = directory_.get_path() / "display";
    server_.emplace(std::vector<std::string>{"sh", "-c",
                                             "exec Xvfb -displayfd 3 -screen 0 \"$1\" -nolisten tcp -noreset 3>\"$0\"",
                                             display_number_path, std::format("{}x{}x24", size.width, size.height)});
    wait_until("Xvfb to start",
               [&] { return read_file(display_number_path).ends_with('\n') || server_->poll_exit_status(); });
    if (server_->poll_exit_status()) throw std::runtime_error("Xvfb did not start");
    setenv("DISPLAY", std::format(":{}", std::stoi(read_file(display_number_path))).c_str(), 1);
  }
  connection_ = std::make_unique<Connection>();
  if (!connection_->display) throw std::runtime_error("The display cannot be opened");
  if (!server_) return;
  const std::string resources = std::format("Xft.dpi:\t{}\n", dpi);
  XChangeProperty(connection_->display, DefaultRootWindow(connection_->display),
                  connection_->intern_atom("RESOURCE_MANAGER"), connection_->intern_atom("STRING"), 8, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(resources.data()), int(resources.size()));
  XSync(connection_->display, False);
}

Screen::~Screen() = default;

std::string Screen::get_title() const { return connection_->get_window_title(connection_->get_limen_window()); }

std::array<int, 2> Screen::get_window_origin() const {
  int x = 0;
  int y = 0;
  Window ignored = 0;
  XTranslateCoordinates(connection_->display, connection_->get_limen_window(), DefaultRootWindow(connection_->display),
                        0, 0, &x, &y, &ignored);
  return {x, y};
}

void Screen::move_pointer(int x, int y) const {
  XWarpPointer(connection_->display, None, connection_->get_limen_window(), 0, 0, 0, 0, x, y);
  XSync(connection_->display, False);
}

void Screen::set_button(int button, bool down) const {
  XTestFakeButtonEvent(connection_->display, button, down, CurrentTime);
  XSync(connection_->display, False);
}

void Screen::set_key(const std::string& key, bool down) const {
  XTestFakeKeyEvent(connection_->display, XKeysymToKeycode(connection_->display, XStringToKeysym(key.c_str())), down,
                    CurrentTime);
  XSync(connection_->display, False);
}

void Screen::resize_window(Size size) const {
  XMoveResizeWindow(connection_->display, connection_->get_limen_window(), 0, 0, size.width, size.height);
  XSync(connection_->display, False);
}

void Screen::set_minimised(bool minimised) const {
  const std::array<long, 2> state{minimised ? IconicState : NormalState, None};
  XChangeProperty(connection_->display, connection_->get_limen_window(), connection_->intern_atom("WM_STATE"),
                  connection_->intern_atom("WM_STATE"), 32, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(state.data()), state.size());
  (minimised ? XUnmapWindow : XMapWindow)(connection_->display, connection_->get_limen_window());
  XSync(connection_->display, False);
}

Screenshot Screen::capture_screenshot() const {
  XWindowAttributes window{};
  XGetWindowAttributes(connection_->display, connection_->get_limen_window(), &window);
  const auto [left, top] = get_window_origin();
  XImage* image = XGetImage(connection_->display, DefaultRootWindow(connection_->display), left, top, window.width,
                            window.height, AllPlanes, ZPixmap);
  Screenshot screenshot{{window.width, window.height}, {}};
  for (int y = 0; y < window.height; ++y) {
    for (int x = 0; x < window.width; ++x) {
      const unsigned long pixel = XGetPixel(image, x, y);
      screenshot.pixels.push_back({uint8_t(pixel >> 16), uint8_t(pixel >> 8), uint8_t(pixel)});
    }
  }
  XDestroyImage(image);
  return screenshot;
}

void Screen::drop_files(std::span<const std::filesystem::path> paths) const {
  const Connection& connection = *connection_;
  const Window target = connection.get_limen_window();
  const Window source =
      XCreateSimpleWindow(connection.display, DefaultRootWindow(connection.display), 0, 0, 1, 1, 0, 0, 0);
  XSetSelectionOwner(connection.display, connection.intern_atom("XdndSelection"), source, CurrentTime);

  const auto [left, top] = get_window_origin();
  const long packed_position = long(left + 300) << 16 | (top + 300);
  connection.send_client_message(target, "XdndEnter",
                                 {long(source), xdnd_version << 24, long(connection.intern_atom("text/uri-list"))});
  connection.send_client_message(
      target, "XdndPosition",
      {long(source), 0, packed_position, CurrentTime, long(connection.intern_atom("XdndActionCopy"))});
  const bool accepts = connection.wait_for_event(source, ClientMessage, "XdndStatus").xclient.data.l[1] & 1;
  if (!accepts) throw std::runtime_error("The window rejected the XDND drop");

  connection.send_client_message(target, "XdndDrop", {long(source), 0, CurrentTime});
  connection.reply_to_selection_request(
      connection.wait_for_event(source, SelectionRequest, "the request for the paths").xselectionrequest,
      format_uri_list(paths));
  connection.wait_for_event(source, ClientMessage, "XdndFinished");
  XDestroyWindow(connection.display, source);
}

}  // namespace limen::driver
