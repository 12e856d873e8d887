// Which browser a session uses.
#include "base/text.hpp"
#include "commands/areas.hpp"
#include "commands/host.hpp"
#include "os/files.hpp"

namespace handrail {
namespace {

// What the call leaves open is the server's choice.
BrowserOptions completed(BrowserOptions wanted, const BrowserOptions& usual) {
  if (wanted == BrowserOptions()) return usual;
  if (!wanted.cdp.empty()) return wanted;
  if (wanted.browser.empty()) wanted.browser = usual.browser;
  if (wanted.profile.empty()) wanted.profile = usual.profile;
  wanted.headed = wanted.headed || usual.headed;
  return wanted;
}

}  // namespace

std::vector<Param> with_browser_params(std::vector<Param> params) {
  params.insert(
      params.end(),
      {{"headed", Type::flag, Place::option, "Show the browser's window."},
       {"profile", Type::path, Place::option, "Keep the browser's profile in this folder."},
       {"cdp", Type::text, Place::option, "Attach to a running browser: its port, or its http:// or ws:// address."},
       {"browser", Type::text, Place::option, "chromium, chrome, or a program's name or path."}});
  return params;
}

BrowserOptions browser_options(const Args& args, const std::string& folder) {
  BrowserOptions wanted{args.text("browser"), args.text("profile"), args.text("cdp"), args.flag("headed")};
  if (contains(wanted.browser, "/")) wanted.browser = os::absolute_path(wanted.browser, folder);
  if (!wanted.cdp.empty() && wanted != BrowserOptions{.cdp = wanted.cdp}) {
    throw Error(Code::invalid_args, "--cdp attaches to a browser that is already set up",
                "Leave out --headed, --profile and --browser.");
  }
  return wanted;
}

Browsing& ensure_browser(Context& context) {
  const Request& request = context.request;
  BrowserOptions wanted = browser_options(context.args, request.folder);
  Session& session = context.session;
  const std::optional<BrowserOptions> running = session.browser_options();
  const auto agrees = [&](auto BrowserOptions::* option) {
    return wanted.*option == BrowserOptions().*option || wanted.*option == running.value_or(wanted).*option;
  };
  if (running && agrees(&BrowserOptions::browser) && agrees(&BrowserOptions::profile) && agrees(&BrowserOptions::cdp) &&
      agrees(&BrowserOptions::headed)) {
    session.resume_browser();
    session.browsing().confine(request.policy, context.deadline);
    return session.browsing();
  }
  wanted = completed(wanted, request.browser);
  // A profile serves one browser at a time.
  if (running && !wanted.profile.empty() && running->profile == wanted.profile) session.close();
  session.bind_browser(context.host.backends().browser(wanted, request.environment, request.policy, context.deadline),
                       wanted);
  return session.browsing();
}

}  // namespace handrail
