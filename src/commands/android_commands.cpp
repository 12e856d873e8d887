// Commands about Android devices.
#include "api/host.hpp"
#include "engine/android.hpp"

namespace handrail {
namespace {

struct ListDevices : Args {
  static constexpr Traits traits{.name = "devices",
                                 .summary = "List the Android devices, starting the adb server if need be.",
                                 .example = "devices",
                                 .effect = Effect::reads,
                                 .permissions = use_android,
                                 .may_launch = true};

  static Reply<std::vector<DeviceInfo>> run(Context& context) {
    return listing(context.host.backends().devices(context.request.environment, context.deadline), "no devices",
                   [](const DeviceInfo& each) {
                     return fmt::format("{}{}{}", printable(each.serial),
                                        each.model.empty() ? "" : " " + quote_brief(each.model),
                                        each.state == "device" ? "" : fmt::format(" [{}]", printable(each.state)));
                   });
  }
};

// Applications use typographic quotation marks; people type plain ones.
std::string loosely(std::string_view text) {
  std::string plain = comparable(text);
  for (const std::string_view mark : {"‘", "’", "“", "”", "\""}) plain = replaced(plain, mark, "'");
  return plain;
}

std::string view_line(const AndroidView& view) {
  std::string line = "- " + printable(abbreviate(view.class_, 100));
  for (const auto& [name, text] :
       {std::pair("resource-id", &view.resource_id), {"text", &view.text}, {"content-desc", &view.content_desc}}) {
    if (!text->empty()) line += fmt::format(" [{}={}]", name, quote_brief(*text));
  }
  return fmt::format("{} [{}]", line, view.ref.substr(1));
}

struct ListViews : Args {
  static constexpr Traits traits{"views",
                                 "List an Android screen's own views with their resource ids, and give each a ref.",
                                 "views --id title", Effect::reads, any_target};
  std::optional<std::string> id = option("id", "Only with this resource id, or this after its `:id/`.");
  std::optional<std::string> text = option("text", "Only with this whole text or content description, in any case.");
  std::optional<std::string> description =
      option("description", "Only with this whole content description, in any case.");

  bool fits(const AndroidView& view) const {
    const auto says = [](std::string_view words, std::string_view wanted) {
      return !words.empty() && loosely(words) == loosely(wanted);
    };
    return (!id || view.resource_id == *id || view.resource_id.ends_with(":id/" + *id)) &&
           (!text || says(view.text, *text) || says(view.content_desc, *text)) &&
           (!description || says(view.content_desc, *description));
  }

  Reply<std::vector<AndroidView>> run(Context& context) const {
    Session& session = context.session;
    const auto* const screen = session.backend().as<AndroidViews>();
    if (screen == nullptr)
      throw Error(Code::action_not_supported, "This session's target is not an Android screen",
                  "Pass --device, or --file with a dump.");
    const ViewPtr screen_view = session.capture({}, context.deadline);
    std::vector<AndroidView> views;
    for (NodeIndex at = 1; at < screen_view->tree.size(); ++at) {
      const std::optional<AndroidView> view = screen->view_of(screen_view->tree[at].handle);
      if (view && fits(*view)) views.emplace_back(*view).ref = ref_id(session.refs.assign(*screen_view, at));
    }
    return listing(std::move(views), "no matches", view_line);
  }
};

}  // namespace

void android_commands(Table& table) { table.add<ListDevices, ListViews>(); }

}  // namespace handrail
