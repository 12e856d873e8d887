// Loads, history, tabs and dialogs.
#pragma once

#include "backends/cdp/settler.hpp"

namespace handrail::cdp {

// engine/browsing.hpp has each function's contract.
class Navigator {
 public:
  Navigator(Browser& browser, Settler& settler) : browser_(browser), settler_(settler) {}

  // Without an address, only makes sure that there is a tab: in someone else's browser, the one in front.
  void navigate(const std::string& url, Deadline deadline);
  void reload(Deadline deadline);
  void traverse_history(int steps, Deadline deadline);
  std::vector<TabInfo> tabs(Deadline deadline);
  void open_tab(Deadline deadline);
  void switch_tab(int number, Deadline deadline);
  void close_tab(int number, Deadline deadline);
  void use_tab(const std::string& id);
  std::string answer_dialog(bool accept, const std::optional<std::string>& text, Deadline deadline);

 private:
  TabPtr front_tab(Deadline deadline);
  TabPtr usable_tab(Deadline deadline);
  TabPtr numbered(int number);
  void make_current(const TabPtr& tab);
  void load(const TabPtr& tab, std::string_view method, JsonObject params, const std::string& address,
            Deadline deadline);

  Browser& browser_;
  Settler& settler_;
};

}  // namespace handrail::cdp
