// A form that is sent with GET puts its password in the address. This keeps it out of what the caller is told.
#pragma once

#include <string>
#include <unordered_set>

#include "model/hash.hpp"

namespace handrail::web {

class Secrets {
 public:
  void remember(std::string_view secret);
  // Masks each value of a query in `text` that is a remembered secret or is named like one, and each password before a
  // host.
  std::string mask(std::string_view text) const;

 private:
  std::unordered_set<Hash> known_;
};

}  // namespace handrail::web
