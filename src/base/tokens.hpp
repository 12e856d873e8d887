// What text costs a language model, without carrying a tokenizer's vocabulary.
#pragma once

#include <string_view>

namespace handrail {

// Calibrated on o200k_base. It errs high on prose so that noise and rare scripts stay within a quarter above it.
double estimate_tokens(std::string_view text);

}  // namespace handrail
