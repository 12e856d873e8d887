#include "backends/webdriver/tabs.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace handrail::webdriver {
namespace {

// A new tab is blank until its server answers.
constexpr Millis address_timeout{1500};

}  // namespace

const std::string& Tabs::current() const {
  if (tabs_.empty()) throw Error(Code::target_gone, "No tab is open", "Run `open URL`.");
  return std::ranges::max_element(tabs_, {}, &TabInfo::last_use)->id;
}

TabInfo& Tabs::find(const std::string& id) {
  const auto found =
      std::ranges::find_if(tabs_, [&](const TabInfo& tab) { return tab.id == id || std::to_string(tab.tab) == id; });
  if (found == tabs_.end()) web::reject_tab(parse_integer(id) ? id : quote_brief(id));
  return *found;
}

// A busy tab keeps its last known URL and title.
void Tabs::read_address(TabInfo& tab, Deadline deadline) {
  try {
    frames_.enter(tab.id, deadline);
    tab.url = events_.secrets.mask(string_of(remote_.get("/url", deadline)));
    tab.title = events_.secrets.mask(string_of(remote_.get("/title", deadline)));
  } catch (const Error& error) {
    if (error.code == Code::target_gone) throw;
  }
}

bool Tabs::refresh(Deadline deadline) {
  const Json handles = remote_.get("/window/handles", deadline);
  const bool is_first = last_number_ == 0;
  const int was_current = tabs_.empty() ? 0 : find(current()).tab;
  std::erase_if(tabs_, [&](const TabInfo& tab) { return std::ranges::count(array_of(handles), Json(tab.id)) == 0; });
  bool has_opened = false;
  for (const Json& handle : array_of(handles)) {
    if (std::ranges::count(tabs_, string_of(handle), &TabInfo::id) != 0) continue;
    TabInfo& tab = tabs_.emplace_back(++last_number_, std::string(string_of(handle)), "", "");
    if (is_first) continue;
    has_opened = true;
    const auto has_address = [&] { return read_address(tab, deadline), !tab.url.empty() && tab.url != "about:blank"; };
    deadline.reserving(address_timeout).within(address_timeout).poll(poll_interval / 2, has_address);
    events_.tab_opened(tab.tab, tab.url);
  }
  if (was_current != 0 && std::ranges::count(tabs_, was_current, &TabInfo::tab) == 0)
    events_.tab_closed(was_current, tabs_.empty() ? std::nullopt : std::optional(find(current()).tab));
  if (!tabs_.empty()) use(current());
  return has_opened;
}

std::vector<TabInfo> Tabs::list(Deadline deadline) {
  refresh(deadline);
  events_.withdraw("tab");
  // Switching tabs would dismiss the dialog.
  const bool has_dialog = frames_.dialog(deadline).has_value();
  for (TabInfo& tab : tabs_) {
    if (!has_dialog) read_address(tab, deadline);
    tab.current = tab.id == current();
  }
  return tabs_;
}

void Tabs::open(Deadline deadline) {
  frames_.enter(current(), deadline);
  const Json made = remote_.post("/window/new", JsonObject{{"type", "tab"}}, deadline);
  use(tabs_.emplace_back(++last_number_, text_at(made, "handle"), "", "").id);
}

void Tabs::use(const std::string& id) {
  TabInfo& tab = find(id);
  if (tab.last_use == 0 || tab.last_use != last_use_) tab.last_use = ++last_use_;
}

void Tabs::close(int number, Deadline deadline) {
  const std::string handle = find(std::to_string(number)).id;
  // A session ends with its last window.
  if (tabs_.size() == 1) open(deadline);
  frames_.enter(handle, deadline);
  frames_.forget_context(false);
  remote_.remove("/window", deadline);
  refresh(deadline);
}

}  // namespace handrail::webdriver
