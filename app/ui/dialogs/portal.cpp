#include "app/ui/dialogs/portal.hpp"

#include <libportal/portal.h>

namespace limen::gui {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> parse_response_paths(GVariant* response_data) {
  std::vector<fs::path> paths;
  g_autofree const char** uris = nullptr;
  if (!g_variant_lookup(response_data, "uris", "^a&s", &uris)) return paths;
  for (const char** uri = uris; *uri; ++uri) {
    g_autofree char* path = g_filename_from_uri(*uri, nullptr, nullptr);
    paths.emplace_back(path ? path : *uri);
  }
  return paths;
}

/// Sets `*has_exited` when the portal leaves the bus, after which no response will come. Returns the subscription's id.
unsigned subscribe_to_portal_exit(GDBusConnection* bus, bool* has_exited) {
  const GDBusSignalCallback handle_owner_change = [](GDBusConnection*, const char*, const char*, const char*,
                                                     const char*, GVariant* arguments, void* flag) {
    const char* old_owner = "";
    g_variant_get_child(arguments, 1, "&s", &old_owner);
    if (*old_owner != '\0') *static_cast<bool*>(flag) = true;
  };
  return g_dbus_connection_signal_subscribe(bus, "org.freedesktop.DBus", "org.freedesktop.DBus", "NameOwnerChanged",
                                            "/org/freedesktop/DBus", "org.freedesktop.portal.Desktop",
                                            G_DBUS_SIGNAL_FLAGS_NONE, handle_owner_change, has_exited, nullptr);
}

/// The portal's callbacks run in the calling thread's main context.
PortalResponse run_portal_request(const FileRequest& request, GMainContext* context, const std::stop_token& stop) {
  using enum PortalResponse::Status;
  // libportal crashes without a session bus.
  g_autoptr(GDBusConnection) bus = g_bus_get_sync(G_BUS_TYPE_SESSION, nullptr, nullptr);
  if (!bus) return {};
  g_dbus_connection_set_exit_on_close(bus, false);
  g_autoptr(XdpPortal) portal = xdp_portal_new();
  g_autoptr(GCancellable) cancellable = g_cancellable_new();

  bool has_exited = false;
  const unsigned subscription_id = subscribe_to_portal_exit(bus, &has_exited);

  g_autoptr(GAsyncResult) result = nullptr;
  const GAsyncReadyCallback store_result = [](GObject*, GAsyncResult* ready, void* result_slot) {
    *static_cast<GAsyncResult**>(result_slot) = g_object_ref(ready);
  };
  auto* const slot = static_cast<void*>(&result);
  const bool is_saving = request.kind == FileRequest::Kind::save;
  if (is_saving) {
    xdp_portal_save_file(portal, nullptr, request.title.c_str(), request.suggested_name.c_str(),
                         request.directory.c_str(), nullptr, nullptr, nullptr, nullptr, XDP_SAVE_FILE_FLAG_NONE,
                         cancellable, store_result, slot);
  } else {
    const auto flags =
        request.kind == FileRequest::Kind::open_file ? XDP_OPEN_FILE_FLAG_NONE : XDP_OPEN_FILE_FLAG_MULTIPLE;
    xdp_portal_open_file(portal, nullptr, request.title.c_str(), nullptr, nullptr, nullptr, flags, cancellable,
                         store_result, slot);
  }

  const std::stop_callback wake(stop, [&] { g_main_context_wakeup(context); });
  while (!result && !has_exited && !stop.stop_requested()) g_main_context_iteration(context, true);
  g_dbus_connection_signal_unsubscribe(bus, subscription_id);
  if (!result) {
    g_cancellable_cancel(cancellable);
    return {unavailable};
  }

  g_autoptr(GError) error = nullptr;
  g_autoptr(GVariant) response_data =
      (is_saving ? xdp_portal_save_file_finish : xdp_portal_open_file_finish)(portal, result, &error);
  if (response_data) {
    std::vector<fs::path> paths = parse_response_paths(response_data);
    return {paths.empty() ? unavailable : accepted, std::move(paths)};
  }
  // libportal maps response codes 1 and 2 to these errors. Any other comes from the bus.
  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) return {cancelled};
  return {g_error_matches(error, G_IO_ERROR, G_IO_ERROR_FAILED) ? aborted : unavailable};
}

}  // namespace

PortalResponse show_portal_dialog(const FileRequest& request, const std::stop_token& stop) {
  if (request.kind == FileRequest::Kind::open_directory) return {};  // libportal has no call for it.
  g_autoptr(GMainContext) context = g_main_context_new();
  g_main_context_push_thread_default(context);
  PortalResponse response = run_portal_request(request, context, stop);
  g_main_context_pop_thread_default(context);
  return response;
}

}  // namespace limen::gui
