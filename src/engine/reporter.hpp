// Prints a comparison within a budget, and keeps the refs of the lines that it leaves unsaid.
#pragma once

#include "engine/changes.hpp"
#include "engine/comparison.hpp"
#include "model/diff_summary.hpp"

namespace handrail {

class Reporter {
 public:
  // `subject` is the element that the caller acted on.
  Reporter(Session& session, Comparison& comparison, const SnapshotOptions& options, Handle subject);

  // Lets the refs follow. A line whose ref cannot is then a change, since the caller needs the new one.
  void keep_refs();
  // Whether a snapshot would tell it better.
  bool is_mostly_new() const;
  std::vector<Event> announcements() const;
  Changes print();
  // Without a change of the title.
  Changes print_lines();

 private:
  std::vector<Summary> summarize() const;
  std::vector<bool> choose(const std::vector<Summary>& summaries) const;
  std::vector<Ref> refs_held(const Line& old_line);
  bool keeps_refs(const Change& change, const std::vector<Ref>& held);
  void add(const Summary& summary);
  void add_data(const Summary& change, const std::string& line);
  void add_fold(const std::vector<bool>& shown);
  void add_line(const std::string& line) { result_.text += (result_.text.empty() ? "" : "\n") + line; }

  Session& session_;
  Comparison& comparison_;
  const Outline& old_;
  const Outline& new_;
  SnapshotOptions options_;
  Shown told_;
  std::vector<Summary> summaries_;
  std::optional<Change> block_;
  std::size_t removals_ = 0;  // In the data.
  Changes result_;
};

}  // namespace handrail
