// Spirit X3 primitives, directives and actions for grammars over an array of tokens.
//
// A token has a `kind`, for which `spelling(kind)` is found. The array ends with a token that no rule
// consumes, so no primitive tests for the end. The context holds one state, whose `get<Class>()` gives the
// objects that the actions call.
#pragma once

#include <boost/fusion/include/at_c.hpp>
#include <boost/fusion/include/deque.hpp>
#include <boost/spirit/home/x3/auxiliary/eps.hpp>
#include <boost/spirit/home/x3/core.hpp>
#include <boost/spirit/home/x3/directive/expect.hpp>
#include <boost/spirit/home/x3/directive/omit.hpp>
#include <boost/spirit/home/x3/nonterminal/rule.hpp>
#include <boost/spirit/home/x3/operator.hpp>
#include <string>
#include <type_traits>
#include <utility>

namespace tessera::parsing {

namespace x3 = boost::spirit::x3;

struct StateTag;

template <class State>
using Context = x3::context<StateTag, State>;

template <class Context>
auto& state_of(const Context& context) {
  return x3::get<StateTag>(context);
}

template <class Member, class Class>
Class* owner_of(Member Class::*);

/// Calls a member function on the state's object of its class, or any other function on the state itself.
template <auto function, class State, class... Arguments>
decltype(auto) call(State& state, Arguments&&... arguments) {
  if constexpr (std::is_member_function_pointer_v<decltype(function)>) {
    using Class = std::remove_pointer_t<decltype(owner_of(function))>;
    return (state.template get<Class>().*function)(std::forward<Arguments>(arguments)...);
  } else {
    return function(state, std::forward<Arguments>(arguments)...);
  }
}

// Primitives

/// `Derived::match(state, next)` gives the end of what it matches at `next`, or null. The attribute, if there
/// is one, is `next`.
template <class Derived, class Attribute>
struct Primitive : x3::parser<Derived> {
  using attribute_type = Attribute;
  static constexpr bool has_attribute = !std::is_same_v<Attribute, x3::unused_type>;

  template <class Token, class Context, class Value, class Actual>
  bool parse(const Token*& next, const Token*, const Context& context, Value&, Actual& attribute) const {
    const Token* end = this->derived().match(state_of(context), next);
    if (!end) return false;
    if constexpr (has_attribute && !std::is_const_v<Actual>) attribute = next;
    next = end;
    return true;
  }
};

/// One token of a given kind.
template <class Token, class Attribute = x3::unused_type>
struct OfKind : Primitive<OfKind<Token, Attribute>, Attribute> {
  decltype(Token::kind) kind;

  constexpr explicit OfKind(decltype(Token::kind) kind) : kind(kind) {}
  /// The same, with the token as its attribute.
  constexpr auto kept() const { return OfKind<Token, const Token*>(kind); }

  const Token* match(auto&, const Token* next) const { return next->kind == kind ? next + 1 : nullptr; }
  std::string description() const { return "'" + std::string(spelling(kind)) + "'"; }
};

/// One token whose kind passes `test`.
template <class Token, auto test>
struct OfClass : Primitive<OfClass<Token, test>, const Token*> {
  const char* name;

  constexpr explicit OfClass(const char* name) : name(name) {}

  const Token* match(auto&, const Token* next) const { return test(next->kind) ? next + 1 : nullptr; }
  std::string description() const { return name; }
};

template <auto... kinds>
constexpr bool is_one_of(std::common_type_t<decltype(kinds)...> kind) {
  return ((kind == kinds) || ...);
}

template <class Token, auto... kinds>
inline constexpr OfClass<Token, is_one_of<kinds...>> one_of{"an operator or a keyword"};

/// Consumes nothing, and has the next token as its attribute.
template <class Token>
struct Peek : Primitive<Peek<Token>, const Token*> {
  const Token* match(auto&, const Token* next) const { return next; }
};

template <auto test>
struct When : Primitive<When<test>, x3::unused_type> {
  auto match(auto& state, const auto* next) const { return call<test>(state, next) ? next : nullptr; }
};

/// Consumes nothing, and matches if `test` holds of the tokens ahead.
template <auto test>
constexpr auto when() {
  return When<test>();
}

/// Operands with left-associative operators between them, by precedence climbing. `precedence` is 0 for a
/// kind of token that is no operator; `combine` takes the left operand, the operator and the right operand.
template <class Operand, auto precedence, auto combine>
struct OperatorChain : x3::unary_parser<Operand, OperatorChain<Operand, precedence, combine>> {
  using attribute_type = typename Operand::attribute_type;

  constexpr explicit OperatorChain(const Operand& operand) : OperatorChain::unary_parser(operand) {}

  template <class Iterator, class Context, class Value>
  bool parse(Iterator& next, const Iterator& last, const Context& context, Value&,
             attribute_type& left) const {
    if (!this->subject.parse(next, last, context, x3::unused, left)) return false;
    if (precedence(next->kind) > 0) climb(next, last, context, left, 0);
    return true;
  }

 private:
  template <class Iterator, class Context>
  void climb(Iterator& next, const Iterator& last, const Context& context, attribute_type& left,
             int floor) const {
    for (int level = precedence(next->kind); level > floor; level = precedence(next->kind)) {
      const auto& token = *next++;
      attribute_type right{};
      x3::expect[this->subject].parse(next, last, context, x3::unused, right);
      if (precedence(next->kind) > level) climb(next, last, context, right, level);
      left = call<combine>(state_of(context), left, token, right);
    }
  }
};

template <auto precedence, auto combine, class Operand>
constexpr auto operator_chain(const Operand& operand) {
  return OperatorChain<Operand, precedence, combine>(operand);
}

/// Like `item % separator`, but an item must follow each separator.
constexpr auto separated(const auto& item, const auto& separator) {
  return item >> *(separator > item);
}

// Directives

/// Leaves the parsing of its subject to `Policy::around(state, next, parse_subject)`.
template <class Policy, class Subject>
struct Around : x3::unary_parser<Subject, Around<Policy, Subject>> {
  static constexpr bool is_pass_through_unary = true;

  constexpr explicit Around(const Subject& subject) : Around::unary_parser(subject) {}

  template <class Iterator, class Context, class Value, class Actual>
  bool parse(Iterator& next, const Iterator& last, const Context& context, Value& value,
             Actual& actual) const {
    return Policy::around(state_of(context), next,
                          [&] { return this->subject.parse(next, last, context, value, actual); });
  }
};

template <class Policy>
struct Directive {
  template <class Subject>
  constexpr auto operator[](const Subject& subject) const {
    return Around<Policy, Subject>(subject);
  }
};

template <class Guard>
struct Guarding {
  static bool around(auto& state, const auto* next, auto parse_subject) {
    const Guard guard(state.template get<typename Guard::Owner>(), *next);
    return parse_subject();
  }
};

/// `within<Guard>[p]` parses `p` during the life of a `Guard`, made from its `Owner` and the next token.
template <class Guard>
inline constexpr Directive<Guarding<Guard>> within{};

template <auto handle>
struct Recovering {
  template <class Token>
  static bool around(auto& state, const Token*& next, auto parse_subject) {
    const Token* start = next;
    try {
      return parse_subject();
    } catch (const x3::expectation_failure<const Token*>& failure) {
      next = call<handle>(state, start, failure.where(), failure.which());
      return true;
    }
  }
};

/// `recovering<handle>[p]` matches even if an expectation in `p` fails. `handle` takes the start of `p`, the
/// token at fault and what was expected, and gives the token to go on from.
template <auto handle>
inline constexpr Directive<Recovering<handle>> recovering{};

// Actions. They pass each attribute of a sequence as an argument of its own, a token by reference, and an
// absent optional as a value-initialised one.

template <class T>
decltype(auto) argument(T& attribute) {
  if constexpr (std::is_pointer_v<T>) {
    return *attribute;
  } else if constexpr (x3::traits::is_optional<T>::value) {
    return attribute.value_or(typename T::value_type{});
  } else {
    return attribute;
  }
}

template <auto function, class Context, class... First>
decltype(auto) call_with_attributes(const Context& context, First&... first) {
  auto& attribute = x3::_attr(context);
  using Attribute = std::remove_cvref_t<decltype(attribute)>;
  if constexpr (std::is_same_v<Attribute, x3::unused_type>) {
    return call<function>(state_of(context), first...);
  } else if constexpr (boost::fusion::traits::is_sequence<Attribute>::value) {
    return [&]<int... at>(std::integer_sequence<int, at...>) {
      return call<function>(state_of(context), first..., argument(boost::fusion::at_c<at>(attribute))...);
    }
    (std::make_integer_sequence<int, boost::fusion::result_of::size<Attribute>::value>());
  } else {
    return call<function>(state_of(context), first..., argument(attribute));
  }
}

/// The rule's value is the attribute.
inline constexpr auto keep = [](const auto& context) { x3::_val(context) = argument(x3::_attr(context)); };

/// A field of the rule's value is the attribute.
template <auto field>
inline constexpr auto set =
    [](const auto& context) { x3::_val(context).*field = argument(x3::_attr(context)); };

/// Calls `function(attributes...)`.
template <auto function>
inline constexpr auto run = [](const auto& context) { call_with_attributes<function>(context); };

/// The rule's value is `function(attributes...)`.
template <auto function>
inline constexpr auto make =
    [](const auto& context) { x3::_val(context) = call_with_attributes<function>(context); };

/// The rule's value becomes `function(value, attributes...)`.
template <auto function>
inline constexpr auto extend = [](const auto& context) {
  x3::_val(context) = call_with_attributes<function>(context, x3::_val(context));
};

/// Calls `function(value, attributes...)`, which may change the rule's value.
template <auto function>
inline constexpr auto update =
    [](const auto& context) { call_with_attributes<function>(context, x3::_val(context)); };

/// Like `update`, but the match stands only if `function` returns true.
template <auto function>
inline constexpr auto attempt = [](const auto& context) {
  x3::_pass(context) = call_with_attributes<function>(context, x3::_val(context));
};

/// What a failed expectation says of a parser: how its match would have begun.
template <class Parser>
std::string describe(const Parser& parser) {
  if constexpr (requires { parser.description(); }) {
    return parser.description();
  } else if constexpr (requires { parser.name; }) {
    return parser.name;
  } else if constexpr (requires { parser.subject; }) {
    return describe(parser.subject);
  } else if constexpr (requires { parser.left; }) {
    const std::string left = describe(parser.left);
    if (left.empty()) return describe(parser.right);
    using Alternative = x3::alternative<typename Parser::left_type, typename Parser::right_type>;
    return std::is_same_v<Parser, Alternative> ? left + " or " + describe(parser.right) : left;
  } else {
    return {};
  }
}

}  // namespace tessera::parsing

template <class Parser>
struct boost::spirit::x3::get_info<Parser,
                                   std::enable_if_t<!boost::spirit::x3::traits::is_rule<Parser>::value>> {
  using result_type = std::string;
  [[gnu::cold]] std::string operator()(const Parser& parser) const {
    return tessera::parsing::describe(parser);
  }
};
