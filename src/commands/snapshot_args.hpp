// The arguments that shape a snapshot.
#pragma once

#include "api/context.hpp"

namespace handrail {

struct StyleArgs : Args {
  bool urls = option("urls", "Show where links lead.").with(is_per_run);
  bool bounds = option("bounds", "Show each element's box. JSON always has it.").with(is_per_run);

  Style style() const { return {.bounds = bounds, .urls = urls}; }
};

struct SnapshotArgs : Args {
  bool full = option("full", "Fold nothing, and show what is invisible too.").with(is_per_run);
  bool interactive = option("interactive", "Only controls, and what says where they are.").alias("-i").with(is_per_run);
  int depth =
      option("depth", "Fold what is nested deeper than this.").at_least(1).otherwise(Budget().depth).with(is_per_run);
  std::optional<int> max_refs = option("max-refs", "The budget of refs; 200 by default.").at_least(1).with(is_per_run);
  std::optional<int> max_tokens =
      option("max-tokens", "The budget of tokens; 4000 by default.").at_least(1).with(is_per_run);
  StyleArgs details{*this};

  SnapshotOptions options(const Context& context) const {
    const Budget base = full ? Budget{Budget::unlimited, Budget::unlimited} : Budget();
    return {.format = context.request.format,
            .budget = {max_tokens.value_or(base.tokens), max_refs.value_or(base.refs), depth},
            .style = details.style(),
            .controls_only = interactive,
            .with_invisible = full};
  }
};

}  // namespace handrail
