// Findings that are known, and so do not fail an audit.
#pragma once

#include <set>

#include "engine/audit.hpp"

namespace handrail::audit {

struct BaselineEntry {
  std::string page{};
  SparseText rule{}, element{}, within{}, selector{}, identifier{}, detail{};
  std::optional<bool> nearby{};
};
HANDRAIL_DATA(BaselineEntry, (), page, rule, element, within, selector, identifier, detail, nearby)

BaselineEntry entry_of(const FindingData& finding);
// What is the same about a finding from run to run, and on another host or checkout.
std::string identity_of(const BaselineEntry& finding);
std::string page_of(std::string_view text);

class Baseline {
 public:
  Baseline() = default;
  // Also reads what `audit --json` printed. Fails with Code::file_error.
  explicit Baseline(const std::string& path);

  // Moves the known findings out of `findings`, and returns them.
  Findings take_known(Findings& findings, const std::set<std::string>& pages) const;
  // How many it has for these pages.
  std::size_t count_for(const std::set<std::string>& pages) const;
  // Replaces what it has for these pages.
  void update(const Findings& findings, const std::set<std::string>& pages);
  // As a file has it.
  std::string text() const;

 private:
  std::vector<BaselineEntry> entries_;
};

// Replaces numbers that count or measure ("3 items", "Total: 4.50") and keeps those that name ("Order 17", "#4").
std::string mask_quantities(std::string_view text);

}  // namespace handrail::audit
