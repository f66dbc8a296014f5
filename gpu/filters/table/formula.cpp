#include "gpu/filters/table/formula.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <format>
#include <numbers>

#include "gpu/core/error.hpp"
#include "gpu/core/formatting.hpp"
#include "gpu/core/name_matching.hpp"

namespace limen {
namespace {

/// Bounds the parser's recursion.
constexpr size_t max_formula_bytes = 1000;
constexpr size_t max_column_name_bytes = 64;

/// How the length exponent of a result follows from those of the operands.
enum class ExponentRule { equal, sum, difference, power, half, none };

struct Operation {
  std::string_view name;
  int operand_count;
  double (*compute)(double, double);
  ExponentRule rule;
};

constexpr auto operations = std::to_array<Operation>({
    {"+", 2, [](double a, double b) { return a + b; }, ExponentRule::equal},
    {"-", 2, [](double a, double b) { return a - b; }, ExponentRule::equal},
    {"*", 2, [](double a, double b) { return a * b; }, ExponentRule::sum},
    {"/", 2, [](double a, double b) { return a / b; }, ExponentRule::difference},
    {"^", 2, [](double a, double b) { return std::pow(a, b); }, ExponentRule::power},
    {"min", 2, [](double a, double b) { return std::min(a, b); }, ExponentRule::equal},
    {"max", 2, [](double a, double b) { return std::max(a, b); }, ExponentRule::equal},
    {"abs", 1, [](double a, double) { return std::abs(a); }, ExponentRule::equal},
    {"sqrt", 1, [](double a, double) { return std::sqrt(a); }, ExponentRule::half},
    {"exp", 1, [](double a, double) { return std::exp(a); }, ExponentRule::none},
    {"ln", 1, [](double a, double) { return std::log(a); }, ExponentRule::none},
    {"log2", 1, [](double a, double) { return std::log2(a); }, ExponentRule::none},
    {"log10", 1, [](double a, double) { return std::log10(a); }, ExponentRule::none},
});

double compute_length_exponent(ExponentRule rule, const FormulaValues& a, const FormulaValues& b) {
  switch (rule) {
    case ExponentRule::equal: return a.length_exponent == b.length_exponent ? a.length_exponent : NAN;
    case ExponentRule::sum: return a.length_exponent + b.length_exponent;
    case ExponentRule::difference: return a.length_exponent - b.length_exponent;
    case ExponentRule::half: return a.length_exponent / 2;
    case ExponentRule::power:
      if (b.constant) return a.length_exponent * *b.constant;
      break;
    case ExponentRule::none: break;
  }
  return a.length_exponent == 0 && b.length_exponent == 0 ? 0 : NAN;
}

/// `second` is empty for a function of one operand.
Formula make_operation(std::string_view name, Formula first, Formula second) {
  const Operation& operation = *std::ranges::find(operations, name, &Operation::name);
  return [&operation, first = std::move(first), second = std::move(second)](const ColumnLookup& get_column,
                                                                            size_t row_count) {
    FormulaValues a = first(get_column, row_count);
    const FormulaValues b = second ? second(get_column, row_count) : a;
    a.length_exponent = compute_length_exponent(operation.rule, a, b);
    a.constant = a.constant && b.constant ? std::optional(operation.compute(*a.constant, *b.constant)) : std::nullopt;
    for (size_t row = 0; row < row_count; ++row) {
      const double value = operation.compute(a.values[row], b.values[row]);
      // A missing operand or a division by zero gives a missing value, also through min() and pow().
      a.values[row] = std::isfinite(value) && !std::isnan(a.values[row] + b.values[row]) ? value : NAN;
    }
    return a;
  };
}

Formula make_constant(double value) {
  return
      [value](const ColumnLookup&, size_t row_count) { return FormulaValues{std::vector(row_count, value), 0, value}; };
}

/// Bytes above ASCII belong to the letters of other scripts.
bool is_column_name_byte(unsigned char byte) { return byte > 127 || std::isalnum(byte) || byte == '_'; }

class FormulaParser {
 public:
  explicit FormulaParser(std::string_view text) : text_(text), remaining_(text) {}

  Formula parse_all() {
    Formula formula = parse_sum();
    if (!remaining_.empty()) throw_expected("an operator");
    return formula;
  }

 private:
  [[noreturn]] void throw_expected(std::string_view expected) const {
    throw RecipeError(std::format("formula '{}': expected {} {}", text_, expected,
                                  remaining_.empty() ? "at the end" : std::format("before '{}'", remaining_)));
  }

  bool consume_symbol(std::string_view symbol) {
    remaining_ = trim_whitespace(remaining_);
    if (!remaining_.starts_with(symbol)) return false;
    remaining_.remove_prefix(symbol.size());
    return true;
  }

  Formula parse_chain(std::array<std::string_view, 2> symbols, Formula (FormulaParser::*parse_operand)()) {
    Formula formula = (this->*parse_operand)();
    while (true) {
      const auto* symbol = std::ranges::find_if(symbols, [&](std::string_view next) { return consume_symbol(next); });
      if (symbol == symbols.end()) return formula;
      formula = make_operation(*symbol, std::move(formula), (this->*parse_operand)());
    }
  }

  Formula parse_sum() { return parse_chain({"+", "-"}, &FormulaParser::parse_product); }
  Formula parse_product() { return parse_chain({"*", "/"}, &FormulaParser::parse_power); }

  Formula parse_power() {
    if (consume_symbol("-")) return make_operation("*", make_constant(-1), parse_power());
    Formula base = parse_primary();
    return consume_symbol("^") || consume_symbol("**") ? make_operation("^", std::move(base), parse_power()) : base;
  }

  Formula parse_primary() {
    if (consume_symbol("(")) {
      Formula formula = parse_sum();
      if (!consume_symbol(")")) throw_expected("')'");
      return formula;
    }
    const auto end =
        std::ranges::find_if(remaining_, [](char byte) { return !is_column_name_byte(byte) && byte != '.'; });
    const std::string name(remaining_.begin(), end);
    double number = 0;
    const auto [number_end, error] = std::from_chars(remaining_.data(), remaining_.data() + remaining_.size(), number);
    // A layer's name may start with a digit.
    if (const auto length = size_t(number_end - remaining_.data());
        error == std::errc() && length >= name.size() && std::isfinite(number)) {
      remaining_.remove_prefix(length);
      return make_constant(number);
    }
    if (name.empty()) throw_expected("a column or a number");
    remaining_.remove_prefix(name.size());
    if (consume_symbol("(")) return parse_call(convert_to_lower_case(name));
    if (convert_to_lower_case(name) == "pi") return make_constant(std::numbers::pi);
    return [name](const ColumnLookup& get_column, size_t /*row_count*/) {
      const MeasurementColumn& column = get_column(name);
      return FormulaValues{column.values, column.length_exponent};
    };
  }

  Formula parse_call(const std::string& name) {
    const auto* function = std::ranges::find(operations, name, &Operation::name);
    if (function == operations.end()) {
      std::vector<std::string_view> names;
      for (const Operation& operation : operations) {
        if (operation.name.size() > 1) names.push_back(operation.name);
      }
      throw RecipeError(std::format("formula '{}': there is no function '{}'; use one of: {}", text_, name,
                                    join_strings(names, ", ")));
    }
    Formula first = parse_sum();
    if (function->operand_count == 2 && !consume_symbol(",")) throw_expected("','");
    Formula second = function->operand_count == 2 ? parse_sum() : nullptr;
    if (!consume_symbol(")")) throw_expected("')'");
    return make_operation(name, std::move(first), std::move(second));
  }

  std::string_view text_;
  std::string_view remaining_;
};

}  // namespace

Formula parse_formula(std::string_view text) {
  if (text.size() > max_formula_bytes)
    throw RecipeError(std::format("a formula is longer than {} bytes", max_formula_bytes));
  return FormulaParser(text).parse_all();
}

std::string rename_referenced_layer(std::string_view text, std::string_view old_name, std::string_view new_name) {
  // The suffixes of the columns that are named after another layer.
  constexpr std::array<std::string_view, 7> suffixes{"_count",   "_parent",  "_total",  "_mean",
                                                     "_overlap", "_manders", "_pearson"};
  std::string renamed;
  while (!text.empty()) {
    const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_column_name_byte));
    const std::string_view prefix = word.substr(0, old_name.size());
    const auto has_suffix = [&](std::string_view suffix) { return word.substr(prefix.size()).ends_with(suffix); };
    const bool is_layer = text.substr(word.size()).starts_with('.') && find_name({&old_name, 1}, word);
    const bool is_layer_column = word.substr(prefix.size()).starts_with('_') && find_name({&old_name, 1}, prefix) &&
                                 std::ranges::any_of(suffixes, has_suffix);
    const size_t replaced_size = is_layer ? word.size() : is_layer_column ? prefix.size() : 0;
    const size_t consumed_size = std::max<size_t>(word.size(), 1);
    if (replaced_size > 0) std::ranges::replace_copy(new_name, std::back_inserter(renamed), '-', '_');
    renamed += text.substr(replaced_size, consumed_size - replaced_size);
    text.remove_prefix(consumed_size);
  }
  return renamed;
}

void check_column_name(std::string_view step, std::string_view name) {
  if (!name.empty() && name.size() <= max_column_name_bytes && std::ranges::all_of(name, is_column_name_byte) &&
      !parse_number(name) && convert_to_lower_case(name) != "pi")
    return;
  throw RecipeError(std::format("{}: '{}' cannot be a column's name; use up to {} letters, digits and '_'", step, name,
                                max_column_name_bytes));
}

}  // namespace limen
