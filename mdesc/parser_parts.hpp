// What the grammars of descriptions and of iburg's format share.
#pragma once

#include <boost/spirit/home/x3.hpp>
#include <functional>

#include "mdesc/syntax_hints.hpp"

namespace tessera::mdesc::syntax::parser {

namespace x3 = boost::spirit::x3;

constexpr unsigned nesting_limit = 200;

struct State {
  const SourceFile& file;
  unsigned depth = 0;
};

template <class Context>
State& state_of(const Context& context) {
  return x3::get<State>(context).get();
}

/// Consumes nothing and gives the place of the next token.
struct Here : x3::parser<Here> {
  using attribute_type = Location;

  template <class Context, class RuleContext, class Attribute>
  bool parse(const char*& first, const char* last, const Context& context, RuleContext&,
             Attribute& out) const {
    x3::skip_over(first, last, context);
    x3::traits::move_to(state_of(context).file.location_of(first), out);
    return true;
  }
};

/// Counts its subject against the nesting limit.
template <class Subject>
struct Nested : x3::unary_parser<Subject, Nested<Subject>> {
  static constexpr bool is_pass_through_unary = true;
  constexpr explicit Nested(const Subject& subject) : x3::unary_parser<Subject, Nested>(subject) {}

  template <class Context, class RuleContext, class Attribute>
  bool parse(const char*& first, const char* last, const Context& context, RuleContext& rule_context,
             Attribute& out) const {
    State& state = state_of(context);
    if (++state.depth > nesting_limit) {
      throw Mistake{state.file.location_of(first), "this nests more than 200 deep"};
    }
    const bool matched = this->subject.parse(first, last, context, rule_context, out);
    --state.depth;
    return matched;
  }
};

template <class Subject>
constexpr auto nested(const Subject& subject) {
  return Nested<Subject>(subject);
}

/// Gives a part of the grammar the name that "expected ..." calls it by.
template <class Attribute = x3::unused_type, class Subject>
constexpr auto named(const char* name, const Subject& subject) {
  return x3::rule<struct NamedTag, Attribute>(name) = subject;
}

template <class Whole, class Part>
auto set(Part Whole::*member) {
  return [member](auto& context) { _val(context).*member = std::move(_attr(context)); };
}

template <class Whole, class Part>
auto add_to(std::vector<Part> Whole::*member) {
  return [member](auto& context) { (_val(context).*member).push_back(std::move(_attr(context))); };
}

/// Throws `Mistake` at the first syntax error.
template <class Result, class Parser, class Blank>
Result parse_file(const SourceFile& file, const Parser& parser, const Blank& blank,
                  decltype(syntax_error) describe = plain_syntax_error) {
  State state{file};
  const char* first = file.text.data();
  const char* const last = first + file.text.size();
  Result result;
  try {
    x3::phrase_parse(first, last, x3::with<State>(std::ref(state))[parser], blank, result);
  } catch (const x3::expectation_failure<const char*>& failure) {
    const char* where = failure.where();
    if (!failure.which().ends_with("string")) x3::parse(where, last, *blank);
    throw describe(file, where, failure.which());
  }
  return result;
}

const Here here;
const auto letter = x3::char_('a', 'z') | x3::char_('A', 'Z') | x3::char_('_');
const auto letter_or_digit = letter | x3::char_('0', '9');
const auto blank = x3::lit(' ') | '\t' | '\r' | '\n' | '\f' | ('#' >> *(x3::char_ - '\n'));

inline auto keyword(const char* text) {
  return x3::lexeme[x3::lit(text) >> !letter_or_digit];
}

using Skipper = std::remove_const_t<decltype(blank)>;
using Context = x3::context<State, std::reference_wrapper<State>, x3::phrase_parse_context<Skipper>::type>;

/// Calls a rule of parse_expression.cpp, in the one context that it is compiled for.
template <class Rule>
struct Compiled : x3::parser<Compiled<Rule>> {
  using attribute_type = typename Rule::attribute_type;
  constexpr explicit Compiled(const char* name) : subject(name) {}

  template <class OuterContext, class RuleContext, class Attribute>
  bool parse(const char*& first, const char* last, const OuterContext& outer, RuleContext&,
             Attribute& out) const {
    auto state = std::ref(state_of(outer));
    const auto skipping = x3::make_context<x3::skipper_tag>(blank);
    attribute_type value;
    if (!subject.parse(first, last, Context(state, skipping), x3::unused, value)) return false;
    x3::traits::move_to(std::move(value), out);
    return true;
  }

  Rule subject;
};

using WordRule = x3::rule<struct WordTag, Word>;
using ExpressionRule = x3::rule<struct ExpressionTag, Expression>;
using NumberRule = x3::rule<struct NumberTag, Expression>;
BOOST_SPIRIT_DECLARE(WordRule, ExpressionRule, NumberRule)

constexpr Compiled<WordRule> word("a name");
constexpr Compiled<ExpressionRule> expression("an expression");
constexpr Compiled<NumberRule> number("a number");

/// Parsers that wrap one other, and are expected by its name.
template <class Parser>
concept Wrapper = requires(Parser parser) {
  parser.subject;
};

template <class Parser>
concept Pair = requires(Parser parser) {
  parser.left;
};

}  // namespace tessera::mdesc::syntax::parser

template <tessera::mdesc::syntax::parser::Wrapper Parser>
struct boost::spirit::x3::get_info<Parser> {
  using result_type = std::string;
  std::string operator()(const Parser& parser) const { return what(parser.subject); }
};

template <tessera::mdesc::syntax::parser::Pair Parser>
struct boost::spirit::x3::get_info<Parser> {
  using result_type = std::string;
  std::string operator()(const Parser& parser) const { return what(parser.left); }
};
