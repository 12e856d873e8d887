// A target's content as a form, a table or Markdown. An empty `target` means the whole page, or its only table.
#pragma once

#include "engine/session.hpp"

namespace handrail::content {

struct FormField {
  std::string ref{};
  std::string_view role{};
  std::string label{};
  std::string value{};
  bool required = false;
  bool invalid = false;
  Nullable<std::string> error{};
  bool disabled = false;
  std::optional<bool> checked{};
  std::optional<bool> secure{};
  SparseText type{}, group{}, after{}, hint{};
  Sparse<std::vector<std::string>> options{};
};
HANDRAIL_DATA(FormField, (), ref, role, label, value, required, invalid, error, disabled, checked, secure, type, group,
              after, hint, options)

struct FormButton {
  std::string ref{};
  std::string label{};
  bool disabled = false;
};
HANDRAIL_DATA(FormButton, (), ref, label, disabled)

struct Form {
  std::vector<FormField> fields{};
  std::vector<FormButton> buttons{};
};
HANDRAIL_DATA(Form, (), fields, buttons)

struct TableCells {
  std::vector<std::string> headers{};
  std::vector<std::vector<std::string>> rows{};
};
HANDRAIL_DATA(TableCells, (), headers, rows)

struct TableData : TableCells {
  std::string ref{};
  std::string name{};
  SparseText partial{};  // Why it may not have every row.
  SparseText path{};     // Where it was saved.
};
HANDRAIL_DATA(TableData, (TableCells), ref, name, partial, path)

Reply<Form> form(Session& session, const Target& target, Deadline deadline);
// Its text is CSV. With `all`, it scrolls for the rows that are not drawn.
Reply<TableData> table(Session& session, const Target& target, bool all, const std::optional<CellRange>& range,
                       Deadline deadline);

struct Markdown {
  std::string text;
  std::vector<Event> notes{};  // Of what was not read.
};

Markdown markdown(Session& session, const Target& target, Deadline deadline);

}  // namespace handrail::content
