// The tools for navigation, the page, tabs and the browser.

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "frontends/compat/selenium/reports.hpp"

namespace handrail::selenium {
namespace {

constexpr int usual_scroll = 500;

std::string navigate_to(Call& call) {
  call.look("open", {{"url", call.text("url")}});
  return fmt::format("Navigated to \"{}\" ({})", call.page->title, call.page->url);
}

std::string travel(Call& call, std::string_view command, const char* words) {
  call.look(command);
  return words + call.page->url;
}

// A read-only server runs no script to ask.
std::string scroll_position(Call& call, const Json& scrolled, bool is_vertical) {
  try {
    Json place = member(call.run("eval", {{"script", "({x: Math.round(scrollX), y: Math.round(scrollY)})"}}), "result");
    // What scrolled may be a pane that fills the page.
    if (member(scrolled, "position").is_number() && place.is_object())
      place.get_object()[is_vertical ? "y" : "x"] = member(scrolled, "position");
    return fmt::format(" — scroll position: ({}, {})", int_at(place, "x"), int_at(place, "y"));
  } catch (const Error&) {
    return "";
  }
}

std::string scroll_page(Call& call) {
  if (!call.text("selector").empty()) {
    call.run("scroll", {{"selector", call.text("selector")}});
    return fmt::format("Scrolled \"{}\" into view{}", call.shown("selector"), scroll_position(call, nullptr, true));
  }
  if (!call.has("direction")) reject("Either direction or selector must be provided", "Pass one of them.");
  const std::string direction = call.text("direction");
  const Json data = call.run("scroll", {{"direction", direction}, {"pixels", call.number("amount", usual_scroll)}});
  return fmt::format("Scrolled {} by {}px{}", direction, int_at(data, "moved"),
                     scroll_position(call, data, direction == "up" || direction == "down"));
}

std::string take_screenshot(Call& call) {
  JsonObject args{{"full", call.text("origin") == "document"}};
  if (!call.text("ref").empty()) args = JsonObject{{"ref", call.text("ref")}};
  if (const std::string name = call.text("filename"); !name.empty())
    args["path"] = (contains(name, "/") ? name : "screenshots/" + name) +
                   (contains(name.substr(name.rfind('/') + 1), ".") ? "" : ".png");
  const Json data = call.run("screenshot", std::move(args));
  if (call.text("format") == "jpeg") call.events.emplace_back("! it is a PNG: handrail makes no JPEG");
  if (member(data, "path").is_null())
    return fmt::format("Screenshot taken ({}x{})", int_at(data, "width"), int_at(data, "height"));
  call.images.clear();
  return "Screenshot saved to " + printable(string_at(data, "path"));
}

std::string tab_list(Call& call) {
  const Json tabs = call.run("tabs");
  std::string text = "Open tabs:";
  int index = 0;
  for (const Json& tab : array_of(tabs)) {
    text += fmt::format("\nTab {}: {} - {}{}", index++, printable(abbreviate(string_at(tab, "title"), 200)),
                        printable(abbreviate(string_at(tab, "url"), 300)), flag_at(tab, "current") ? " (current)" : "");
  }
  return text;
}

int tab_number(Call& call) {
  const Json all = call.run("tabs");
  const JsonArray& tabs = array_of(all);
  const auto index = static_cast<std::size_t>(call.number("tabId", 0));
  if (index >= tabs.size())
    throw Error(Code::target_gone,
                fmt::format("Tab ID {} not found. Available tabs: 0-{}", index, std::ssize(tabs) - 1), "Run `tabs`.");
  return int_at(tabs[index], "tab");
}

std::string tab_new(Call& call) {
  const bool is_blank = call.text("url").empty();
  call.look("tab", {{"action", "new"}, {"url", is_blank ? Json() : Json(call.text("url"))}});
  return is_blank ? "Opened new blank tab" : "Opened new tab and navigated to " + call.page->url;
}

std::string tab_select(Call& call) {
  call.look("tab", JsonObject{{"number", tab_number(call)}});
  return fmt::format("Switched to tab {}: {}", call.number("tabId", 0), call.page->title);
}

std::string tab_close(Call& call) {
  call.run("tab", {{"action", "close"}, {"number", tab_number(call)}});
  return fmt::format("Closed tab {}", call.number("tabId", 0));
}

std::string execute_javascript(Call& call) {
  const std::string script = fmt::format("(async function () {{{}\n}})(...{})", call.text("script"),
                                         to_json_text(array_at(call.arguments, "args")));
  const Json result = member(call.run("eval", {{"script", script}}), "result");
  const bool is_plain = result.is_string() && printable(string_of(result)) == string_of(result);
  return "JavaScript executed. Result: " +
         (result.is_null() ? "undefined" : (is_plain ? std::string(string_of(result)) : to_indented_json(result)));
}

std::string resize_window(Call& call) {
  static const std::map<std::string, std::string> presets{
      {"mobile", "375x812"}, {"tablet", "768x1024"}, {"desktop", "1280x800"}, {"desktop-hd", "1920x1080"}};
  if (!call.has("preset") && !(call.has("width") && call.has("height")))
    reject("The size is missing", "Pass width and height, or a preset.");
  const std::string size = call.has("preset") ? presets.at(call.text("preset"))
                                              : fmt::format("{}x{}", call.number("width", 0), call.number("height", 0));
  const Json now = call.run("viewport", {{"viewport", size}});
  return fmt::format("Resized window to {}x{}", int_at(now, "width"), int_at(now, "height"));
}

std::string dialog_text(Call& call) {
  try {
    call.run("get", {{"property", "title"}});
  } catch (const Error& error) {
    const std::size_t start = error.message.find('"');
    if (error.code != Code::dialog_open || start == std::string::npos) throw;
    return "Dialog text: " +
           printable(string_of(parse_json(error.message.substr(start)).value_or(Json(error.message.substr(start)))));
  }
  throw Error(Code::action_failed, "No dialog is open", "A dialog in the page itself is answered with click_element.");
}

std::string dialog_handle(Call& call) {
  const std::string action = call.text("action");
  if (action == "get_text") return dialog_text(call);
  const bool has_text = action == "accept" && !call.text("text").empty();
  call.run("dialog", {{"answer", action}, {"text", has_text ? Json(call.text("text")) : Json()}});
  return action == "accept" ? "Accepted dialog" : "Dismissed dialog";
}

std::string console_logs(Call& call) {
  const std::string level = call.text("level");
  const std::string logs =
      console_block(call, level.empty() || level == "ALL" ? std::vector<std::string>() : std::vector{level}, 200);
  return call.text("action") == "clear" ? "Console logs cleared" : logs;
}

std::string network_monitor(Call& call) {
  if (call.text("action") == "set_offline")
    throw Error(Code::action_not_supported, "handrail does not take a browser offline",
                "Stop the server that the page talks to.");
  if (call.text("action") == "get_requests") return network_block(call);
  call.run("eval", {{"script", "performance.clearResourceTimings()"}});
  return "Network requests cleared";
}

std::string pdf_generate(Call& call) {
  JsonObject args{{"paper", call.has("format") ? ascii_lower(call.text("format")) : "a4"},
                  {"landscape", call.flag("landscape", false)},
                  {"background", call.flag("printBackground", true)},
                  {"pages", call.text("pageRanges")}};
  if (call.has("scale")) args["scale"] = std::lround(100 * number_at(call.arguments, "scale"));
  if (!call.text("filePath").empty()) args["path"] = call.text("filePath");
  return "PDF saved to " + printable(string_at(call.run("pdf", std::move(args)), "path"));
}

std::string close_all(Call& call, const char* words) {
  destroy_sessions(call, {});
  call.session.clear();
  call.run("close");
  return words;
}

}  // namespace

std::vector<Tool> page_tools() {
  constexpr Effect browses = Effect::browses;
  constexpr Effect reads = Effect::reads;
  constexpr Effect changes = Effect::changes;
  const Field tab_id{"tabId", "number", "Its place in tab_list, from 0."};
  return {
      {"navigate_to", "Open a URL, starting the browser if need be.", {{"url", "string"}}, browses, true, navigate_to},
      {"go_back",
       "Go back one page.",
       {},
       browses,
       true,
       [](Call& call) { return travel(call, "back", "Navigated back to "); }},
      {"go_forward",
       "Go forward one page.",
       {},
       browses,
       true,
       [](Call& call) { return travel(call, "forward", "Navigated forward to "); }},
      {"refresh_page",
       "Load the page again.",
       {},
       browses,
       true,
       [](Call& call) { return travel(call, "reload", "Refreshed page: "); }},
      {"scroll_page",
       "Scroll in a direction, or bring an element into view.",
       {{"direction?", "up|down|left|right"},
        {"amount?", "number", "Pixels; 500 by default."},
        {"selector?", "string", "CSS."}},
       browses,
       true,
       scroll_page},
      {"capture_page",
       "Show the page's accessibility tree, with refs such as e5 for the other tools. A long page is folded: "
       "scroll to a part, or pass expectation.snapshotOptions.selector.",
       {},
       reads,
       true,
       snapshot_block},
      {"take_screenshot",
       "Take a PNG of the viewport, the document or an element.",
       {{"filename?", "string", "Save it under screenshots/ instead."},
        {"origin?", "viewport|document"},
        {"ref?", "string"},
        {"format?", "png|jpeg"},
        {"quality?", "number"}},
       reads,
       false,
       take_screenshot},
      {"tab_list", "List the tabs.", {}, reads, false, tab_list},
      {"tab_new", "Open a tab.", {{"url?", "string"}}, browses, false, tab_new},
      {"tab_select", "Go to a tab.", {tab_id}, browses, false, tab_select},
      {"tab_close", "Close a tab.", {tab_id}, browses, false, tab_close},
      {"execute_javascript",
       "Run a function's body in the page, and give what it returns.",
       {{"script", "string"}, {"args?", "[any]", "Its `arguments`."}},
       changes,
       false,
       execute_javascript},
      {"resize_window",
       "Change the size of the viewport.",
       {{"width?", "number"}, {"height?", "number"}, {"preset?", "mobile|tablet|desktop|desktop-hd"}},
       browses,
       false,
       resize_window},
      {"dialog_handle",
       "Answer or read an alert, confirm or prompt.",
       {{"action", "accept|dismiss|get_text"}, {"text?", "string", "For a prompt."}},
       browses,
       false,
       dialog_handle},
      {"console_logs",
       "Get what the page has logged since the last time.",
       {{"action", "get_logs|clear"}, {"level?", "ALL|INFO|WARNING|SEVERE"}},
       reads,
       false,
       console_logs},
      {"network_monitor",
       "List or forget the page's requests.",
       {{"action", "get_requests|clear|set_offline"}, {"offline?", "boolean"}},
       changes,
       false,
       network_monitor},
      {"pdf_generate",
       "Print the page to a PDF file.",
       {{"filePath?", "string"},
        {"format?", "A4|Letter|Legal"},
        {"landscape?", "boolean"},
        {"printBackground?", "boolean"},
        {"scale?", "number", "0.1 to 2."},
        {"pageRanges?", "string"}},
       reads,
       false,
       pdf_generate},
      {"close_browser",
       "Close the browser and every session.",
       {},
       browses,
       false,
       [](Call& call) { return close_all(call, "Browser closed"); }},
      {"reset_session",
       "Close the browser and every session, so that navigate_to starts afresh.",
       {},
       browses,
       false,
       [](Call& call) { return close_all(call, "Browser session reset"); }},
  };
}

}  // namespace handrail::selenium
