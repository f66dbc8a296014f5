#pragma once

#include <variant>

namespace limen {

template <class... Types>
struct TypeList {
  using Variant = std::variant<Types...>;

  template <class... Others>
  TypeList<Types..., Others...> operator+(TypeList<Others...>) const;
};

/// A std::variant of every type in the lists, in order.
template <class... Lists>
using VariantOf = decltype((... + Lists{}))::Variant;

/// Builds one visitor from several lambdas.
template <class... Lambdas>
struct Overloaded : Lambdas... {
  using Lambdas::operator()...;
};
template <class... Lambdas>
Overloaded(Lambdas...) -> Overloaded<Lambdas...>;

}  // namespace limen
