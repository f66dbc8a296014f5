#pragma once

#include "every/local/rules.hpp"
#include "gpu/kernels/window/ink_rule.hpp"

namespace limen {

using WindowRules = TypeList<LocalMean, Niblack, Sauvola, Wolf, Nick, Phansalkar, Su>;

/// gpu/dispatch instantiates each back end's window kernel for every type here.
struct AnyLocalRule : VariantOf<WindowRules, TypeList<InkRule>> {
  using variant::variant;
};

}  // namespace limen
