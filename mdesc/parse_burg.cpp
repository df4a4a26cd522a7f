#include <charconv>

#include "mdesc/burg_syntax.hpp"
#include "mdesc/parser_parts.hpp"

namespace tessera::mdesc::burg {
namespace {

namespace x3 = boost::spirit::x3;
using syntax::parser::add_to;
using syntax::parser::here;
using syntax::parser::keyword;
using syntax::parser::letter;
using syntax::parser::letter_or_digit;
using syntax::parser::named;
using syntax::parser::nested;
using syntax::parser::set;

const auto space = x3::lit(' ') | '\t' | '\r' | '\n' | '\f';

/// Gives what the subject matches, with plain line ends.
template <class Subject>
auto text_of(const Subject& subject) {
  const auto keep = [](auto& context) {
    _val(context).assign(_attr(context).begin(), _attr(context).end());
    std::erase(_val(context), '\r');
  };
  return named<std::string>("text", x3::no_skip[x3::raw[subject][keep]]);
}

const auto name = named<Word>(
    "a name", here[set(&Word::location)] >> text_of(letter >> *letter_or_digit)[set(&Word::text)]);

const auto set_value = [](auto& context) {
  const std::string& digits = _attr(context);
  _val(context).value = UINT64_MAX;  // It stays if the digits overflow.
  std::from_chars(digits.data(), digits.data() + digits.size(), _val(context).value);
};
const auto number =
    named<Number>("a number", here[set(&Number::location)] >> text_of(+x3::char_('0', '9'))[set_value]);

const auto line = *(x3::char_ - '\n') >> '\n';
const auto line_end = *(x3::lit(' ') | '\t' | '\r') >> ('\n' | x3::eoi);
const auto head_end = "%}" >> line_end;
const auto head_text = named<std::string>(
    "a line that holds only '%}' after this",
    text_of (*(!head_end >> line))[([](auto& context) { _val(context) = _attr(context); })] >> head_end);
const auto head = x3::lexeme["%{" > -line_end > head_text[add_to(&Specification::heads)]];

const x3::rule<struct TreeTag, Tree> tree = "a pattern";
const auto operand = nested(tree[add_to(&Tree::operands)]);
const auto tree_def = name[set(&Tree::name)] >>
                      -('(' > operand > -(',' > operand) >
                        named("')': an operator has at most two operands", x3::lit(')')));
BOOST_SPIRIT_DEFINE(tree)

const auto rule =
    named<Rule>("a rule", name[set(&Rule::nonterminal)] > ':' > tree[set(&Rule::pattern)] >
                              named("'=' and the rule's number", x3::lit('=')) > number[set(&Rule::number)] >
                              -('(' > number[set(&Rule::cost)] > ')') > ';');

const auto term =
    named<Term>("a terminal", name[set(&Term::name)] > named("'=' and the terminal's number", x3::lit('=')) >
                                  number[set(&Term::number)]);
const auto declaration = head | (keyword("%start") > name[add_to(&Specification::starts)]) |
                         (keyword("%term") > *term[add_to(&Specification::terms)]);

/// As in iburg, the rest of the separator's line is not copied.
const auto tail = x3::lexeme["%%" >> *(x3::char_ - '\n') >> -x3::lit('\n') >>
                             text_of (*x3::char_)[set(&Specification::tail)]];

const auto specification =
    named<Specification>("a grammar", *declaration > named("'%term', '%start', '%{' or '%%'", x3::lit("%%")) >
                                          *(head | rule[add_to(&Specification::rules)]) > -tail >
                                          named("a rule or '%%'", x3::eoi));

}  // namespace

Specification parse(const SourceFile& file) {
  return syntax::parser::parse_file<Specification>(file, specification, space);
}

}  // namespace tessera::mdesc::burg
