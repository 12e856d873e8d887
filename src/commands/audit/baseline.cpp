#include "commands/audit/baseline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/data_json.hpp"
#include "base/url.hpp"
#include "os/files.hpp"

namespace handrail::audit {
namespace {

constexpr std::string_view format_name = "handrail-baseline";
constexpr int format_version = 1;
constexpr auto advice = "Make one with `audit --baseline FILE --update-baseline`.";

struct BaselineFile {
  std::string_view format = format_name;
  int version = format_version;
  std::vector<BaselineEntry> findings{};
};
HANDRAIL_DATA(BaselineFile, (), format, version, findings)

bool names_a_thing(std::string_view before, std::string_view digits, std::string_view after) {
  const bool is_fraction = after.size() > 1 && contains(".,:", after.substr(0, 1)) && is_digit(after[1]);
  const auto is_linked = [](std::string_view marks, std::string_view text, std::size_t mark, std::size_t digit) {
    return text.size() > 1 && contains(marks, text.substr(mark, 1)) && is_digit(text[digit]);
  };
  const bool follows_colon = is_linked(":", before, before.size() - 1, before.size() - 2);
  // Dates and times of day identify things. A time with seconds is a running clock.
  const bool has_seconds =
      (after.size() > 4 && after[0] == ':' && after[3] == ':') ||
      (follows_colon && (after.starts_with(':') || (before.size() > 4 && before[before.size() - 4] == ':')));
  const bool is_date = is_linked("-/", before, before.size() - 1, before.size() - 2) || is_linked("-/", after, 0, 1);
  if (is_date || (!has_seconds && (follows_colon || is_linked(":", after, 0, 1)))) return true;
  if (is_fraction) return false;
  if (digits.size() >= 4) return true;
  if (before.empty()) return false;
  const auto is_word_byte = [](char c) { return is_letter(c) || static_cast<unsigned char>(c) >= 0x80; };
  const bool follows_word = before.size() > 1 && is_word_byte(before[before.size() - 2]);
  if (before.back() == '#' || is_letter(static_cast<unsigned char>(before.back()))) return true;
  if (before.back() == '-') return follows_word;
  const bool has_unit = !after.empty() && (after[0] == '%' || is_word_byte(after[0]) ||
                                           (after.size() > 1 && after[0] == ' ' && after[1] >= 'a' && after[1] <= 'z'));
  return before.back() == ' ' && follows_word && (!has_unit || after.starts_with(" of "));
}

}  // namespace

std::string mask_quantities(std::string_view text) {
  std::string out;
  for (std::size_t at = 0; at < text.size();) {
    if (!is_digit(text[at])) {
      out += text[at++];
      continue;
    }
    const std::size_t end = std::min(text.find_first_not_of("0123456789", at), text.size());
    const std::string_view digits = text.substr(at, end - at);
    out += names_a_thing(text.substr(0, at), digits, text.substr(end)) ? digits : "0";
    at = end;
  }
  return out;
}

std::string page_of(std::string_view text) {
  const Url url = parse_url(text).value_or(Url());
  if (!url.is_http() && url.scheme != "file") return abbreviate(text, 200);
  const std::string path = url.path.empty() ? "/" : url.path;
  const std::size_t route = url.fragment.find("#/");
  return path.substr(url.is_http() || !contains(path, "/") ? 0 : path.rfind('/')) +
         (route == std::string::npos ? "" : url.fragment.substr(route));
}

BaselineEntry entry_of(const FindingData& finding) {
  return {page_of(finding.url), finding.rule,       finding.element, finding.within,
          finding.selector,     finding.identifier, finding.detail,  finding.nearby};
}

std::string identity_of(const BaselineEntry& finding) {
  // Its own tag or id, without its place among its siblings.
  const std::string own = finding.selector.substr(finding.selector.rfind(' ') + 1);
  const bool is_markup = finding.rule.starts_with("aria-") || finding.rule == "broken-reference";
  return fmt::format("{}\n{}\n{}\n{}{}\n{}", finding.rule.c_str(),
                     finding.nearby == true ? "" : mask_quantities(finding.element), mask_quantities(finding.within),
                     own.substr(0, own.find(":nth")), finding.identifier.c_str(),
                     is_markup ? finding.detail.c_str() : "");
}

Baseline::Baseline(const std::string& path) {
  if (!os::exists(path)) throw Error(Code::file_error, "There is no baseline " + printable(path), advice);
  const Json file = parse_json_file(os::read_file(path), path, advice);
  const auto reject = [&](std::string_view why) {
    return Error(Code::file_error, fmt::format("{} {}", printable(path), why), advice);
  };
  const Json& findings = member(member(file, "data").is_object() ? member(file, "data") : file, "findings");
  if (!findings.is_array()) throw reject("is not a baseline: it has no list of findings");
  if (string_at(file, "format") == format_name && number_at(file, "version") > format_version)
    throw reject("was written by a newer handrail");
  for (const Json& finding : findings.get_array()) {
    if (string_at(finding, "rule").empty()) throw reject(fmt::format("has no rule in finding {}", entries_.size() + 1));
    entries_.push_back(member(finding, "page").is_string() ? from_json<BaselineEntry>(finding)
                                                           : entry_of(from_json<FindingData>(finding)));
  }
}

Findings Baseline::take_known(Findings& findings, const std::set<std::string>& pages) const {
  // The baseline of one page serves it at another address too, if at least half of its findings are there.
  std::multiset<std::string> present;
  for (const FindingData& finding : findings) present.insert(identity_of(entry_of(finding)));
  const auto is_present = [&](const BaselineEntry& entry) { return !present.extract(identity_of(entry)).empty(); };
  const auto is_of_first = [&](const BaselineEntry& entry) { return entry.page == entries_.front().page; };
  const bool is_one_page = pages.size() == 1 && std::ranges::all_of(entries_, is_of_first) &&
                           2 * std::ranges::count_if(entries_, is_present) >= std::ssize(entries_);
  std::map<std::string, std::multiset<std::string_view>> unclaimed;
  for (const BaselineEntry& entry : entries_)
    unclaimed[(is_one_page ? "" : entry.page) + identity_of(entry)].insert(entry.selector);
  std::vector<bool> is_known(findings.size());
  // Among identical findings, those that have not moved are matched first.
  for (const bool is_exact : {true, false}) {
    for (std::size_t at = 0; at < findings.size(); ++at) {
      if (is_known[at]) continue;
      auto& alike = unclaimed[(is_one_page ? "" : page_of(findings[at].url)) + identity_of(entry_of(findings[at]))];
      const auto found = is_exact ? alike.find(findings[at].selector) : alike.begin();
      is_known[at] = found != alike.end();
      if (is_known[at]) alike.erase(found);
    }
  }
  Findings known;
  Findings fresh;
  for (std::size_t at = 0; at < findings.size(); ++at)
    (is_known[at] ? known : fresh).push_back(std::move(findings[at]));
  findings = std::move(fresh);
  return known;
}

std::size_t Baseline::count_for(const std::set<std::string>& pages) const {
  return static_cast<std::size_t>(
      std::ranges::count_if(entries_, [&](const BaselineEntry& entry) { return pages.contains(entry.page); }));
}

void Baseline::update(const Findings& findings, const std::set<std::string>& pages) {
  std::erase_if(entries_, [&](const BaselineEntry& entry) { return pages.contains(entry.page); });
  std::ranges::transform(findings, std::back_inserter(entries_), entry_of);
  std::ranges::stable_sort(entries_, {}, &BaselineEntry::page);
}

std::string Baseline::text() const { return indented_json(BaselineFile{.findings = entries_}) + "\n"; }

}  // namespace handrail::audit
