// File dialogs through a mock desktop portal on a private D-Bus.

#include <gio/gio.h>

#include <atomic>
#include <deque>
#include <format>

#include "tests/window/driver/wait.hpp"
#include "tests/window/window_test.hpp"

namespace limen::driver {
namespace {

/// A session bus without activatable services.
class PrivateBus {
 public:
  PrivateBus() {
    std::ofstream(directory_.get_path() / "config") << std::format(
        R"(<busconfig><listen>{}</listen><policy context="default">
           <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>)",
        get_address());
    const std::filesystem::path log = directory_.get_path() / "log";
    daemon_.emplace(std::vector<std::string>{"dbus-daemon", "--nofork", "--print-address", "--config-file",
                                             directory_.get_path() / "config"},
                    std::vector<std::string>(), log);
    wait_until("the bus", [&] { return read_file(log).contains("guid="); });
  }

  std::string get_address() const { return "unix:path=" + (directory_.get_path() / "socket").string(); }

 private:
  TemporaryDirectory directory_;
  std::optional<Process> daemon_;
};

/// A choice that stands for response code 2, which the portal sends when its back end fails.
constexpr const char* back_end_failure = "/failure";

/// Answers each dialog with the next of `choices`: a path, an empty one for Cancel, or `back_end_failure`.
class MockPortal {
 public:
  MockPortal(const PrivateBus& bus, std::deque<std::filesystem::path> choices) : choices_(std::move(choices)) {
    const auto flags = GDBusConnectionFlags(int(G_DBUS_CONNECTION_FLAGS_AUTHENTICATION_CLIENT) |
                                            G_DBUS_CONNECTION_FLAGS_MESSAGE_BUS_CONNECTION);
    connection_ = g_dbus_connection_new_for_address_sync(bus.get_address().c_str(), flags, nullptr, nullptr, nullptr);
    g_dbus_connection_add_filter(connection_, intercept_message, this, nullptr);
    g_variant_unref(g_dbus_connection_call_sync(
        connection_, "org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus", "RequestName",
        g_variant_new("(su)", "org.freedesktop.portal.Desktop", 0), nullptr, {}, -1, nullptr, nullptr));
  }
  MockPortal(const MockPortal&) = delete;
  MockPortal& operator=(const MockPortal&) = delete;
  ~MockPortal() {
    g_dbus_connection_close_sync(connection_, nullptr, nullptr);
    g_object_unref(connection_);
  }

  int get_dialog_count() const { return dialog_count_; }

  /// Ends the dialog that stayed open with response code 2.
  void abort_open_dialog() const {
    g_dbus_connection_emit_signal(connection_, last_sender_.c_str(), last_request_.c_str(),
                                  "org.freedesktop.portal.Request", "Response",
                                  g_variant_new_parsed("(uint32 2, @a{sv} {})"), nullptr);
  }

 private:
  static GDBusMessage* intercept_message(GDBusConnection* /*connection*/, GDBusMessage* message, gboolean incoming,
                                         void* self) {
    if (!incoming || g_strcmp0(g_dbus_message_get_interface(message), "org.freedesktop.portal.FileChooser") != 0) {
      return message;
    }
    static_cast<MockPortal*>(self)->reply_to_call(message);
    g_object_unref(message);
    return nullptr;
  }

  /// With no choice left, the dialog stays open.
  void reply_to_call(GDBusMessage* call) {
    g_autoptr(GVariant) options = g_variant_get_child_value(g_dbus_message_get_body(call), 2);
    const char* token = "";
    g_variant_lookup(options, "handle_token", "&s", &token);
    const char* sender = g_dbus_message_get_sender(call);
    std::string request = std::format("/org/freedesktop/portal/desktop/request/{}/{}", sender + 1, token);
    std::ranges::replace(request, '.', '_');

    g_autoptr(GDBusMessage) reply = g_dbus_message_new_method_reply(call);
    g_dbus_message_set_body(reply, g_variant_new("(o)", request.c_str()));
    g_dbus_connection_send_message(connection_, reply, {}, nullptr, nullptr);
    last_sender_ = sender;
    last_request_ = request;
    ++dialog_count_;
    if (choices_.empty()) return;

    const bool cancelled = choices_.front().empty();
    g_autofree char* uri = g_filename_to_uri(cancelled ? "/" : choices_.front().c_str(), nullptr, nullptr);
    const unsigned response_code = choices_.front() == back_end_failure ? 2 : unsigned{cancelled};
    choices_.pop_front();
    g_dbus_connection_emit_signal(connection_, sender, request.c_str(), "org.freedesktop.portal.Request", "Response",
                                  g_variant_new_parsed("(%u, {'uris': <[%s]>})", response_code, uri), nullptr);
  }

  GDBusConnection* connection_;
  std::deque<std::filesystem::path> choices_;
  /// Written before `dialog_count_` changes.
  std::string last_sender_;
  std::string last_request_;
  std::atomic<int> dialog_count_ = 0;
};

class Portal : public WindowTest {
 protected:
  void SetUp() override {
    g_autofree const char* program = g_find_program_in_path("dbus-daemon");
    if (!program) GTEST_SKIP() << "dbus-daemon is not installed.";
    bus.emplace();
  }

  std::vector<std::string> make_bus_environment() const { return {"DBUS_SESSION_BUS_ADDRESS=" + bus->get_address()}; }

  void expect_built_in_dialog_saves(LimenDriver& limen) const {
    limen.enter_text(get_path("mask.png"));
    wait_for_notice(limen, "Saved");
    EXPECT_TRUE(exists(get_path("mask.png")));
  }

  std::optional<PrivateBus> bus;
};

TEST_F(Portal, OpensSavesAndHandlesCancellation) {
  const MockPortal portal(*bus, {scene::write_image(get_path("100% 細胞.pgm")), get_path("a #1.png"), ""});
  LimenDriver limen(screen, {}, make_bus_environment());
  limen.press_keys("ctrl+o");
  const double level = limen.wait_for_report("shown", "100% 細胞.pgm").parse_numbers("threshold").at(0);
  limen.press_keys("ctrl+s");
  wait_for_notice(limen, "Saved");
  EXPECT_EQ(scene::count_mismatched_pixels(get_path("a #1.png"), level), 0);

  // The fourth dialog can open only if cancelling the third did not open the built-in dialog.
  wait_until("two more dialogs", [&] {
    limen.press_keys("ctrl+o");
    return portal.get_dialog_count() == 4;
  });
  EXPECT_EQ(limen.quit_program(), 0) << "even with a dialog open";
}

TEST_F(Portal, AFailingBackEndFallsBackToTheBuiltInDialog) {
  const MockPortal portal(*bus, {back_end_failure});
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm"))}, make_bus_environment());
  limen.wait_for_report("objects", "6");
  limen.press_keys("ctrl+s");
  expect_built_in_dialog_saves(limen);
}

TEST_F(Portal, AnAbortAfterAVisibleDialogIsACancelOnlyOnce) {
  const MockPortal portal(*bus, {});
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm"))}, make_bus_environment());
  limen.wait_for_report("objects", "6");
  for (const int dialog_count : {1, 2}) {
    run_xdotool({"search", "--name", "discs.pgm - Limen", "windowfocus", "--sync"});
    wait_until("the request", [&] {
      limen.press_keys("ctrl+s");
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
      return portal.get_dialog_count() == dialog_count;
    });
    // The root window takes the focus, as a dialog would. The reported pointer move proves that the window has
    // processed the focus change.
    run_xdotool({"search", "--maxdepth", "0", "--name", "", "windowfocus"});
    limen.move_pointer({10 * dialog_count, 2});
    portal.abort_open_dialog();
  }
  expect_built_in_dialog_saves(limen);
}

TEST_F(Portal, AnExitDuringARequestFallsBackToTheBuiltInDialog) {
  std::optional<MockPortal> portal(std::in_place, *bus, std::deque<std::filesystem::path>());
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm"))}, make_bus_environment());
  limen.wait_for_report("objects", "6");
  limen.press_keys("ctrl+s");
  wait_until("the request", [&] { return portal->get_dialog_count() == 1; });
  portal.reset();
  expect_built_in_dialog_saves(limen);
}

TEST_F(Portal, RepeatingAnUnansweredRequestOpensTheBuiltInDialog) {
  const MockPortal portal(*bus, {});
  LimenDriver limen(screen, {scene::write_image(get_path("discs.pgm"))}, make_bus_environment());
  limen.wait_for_report("objects", "6");
  wait_until("the built-in dialog", [&] {
    limen.press_keys("ctrl+s");
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    return limen.read_report().has_key("at.dialog.accept");
  });
  expect_built_in_dialog_saves(limen);
}

TEST_F(Portal, BusWithoutPortalFallsBackToTheBuiltInDialog) {
  LimenDriver limen(screen, {}, make_bus_environment());
  limen.press_keys("ctrl+o");
  limen.enter_text(scene::write_image(get_path("discs.pgm")));
  EXPECT_EQ(limen.wait_for_report("shown", "discs.pgm")["objects"], "6");
}

}  // namespace
}  // namespace limen::driver
