#include <algorithm>

#include "mdesc/expression.hpp"
#include "mdesc/parser_parts.hpp"

namespace tessera::mdesc::syntax::parser {
namespace {

using Kind = Expression::Kind;

const auto begin = [](Kind kind) {
  return [kind](auto& context) { _val(context) = Expression{kind, _attr(context)}; };
};
const auto become = [](Kind kind) { return [kind](auto& context) { _val(context).kind = kind; }; };
const auto take = [](auto& context) { _val(context) = std::move(_attr(context)); };
const auto take_location = [](auto& context) { _val(context).location = _attr(context); };
const auto take_text = [](auto& context) { _val(context).text += _attr(context); };
const auto take_operand = [](auto& context) { _val(context).operands.push_back(std::move(_attr(context))); };
const auto take_number = [](auto& context) { _val(context).number = _attr(context); };
const auto take_name = [](auto& context) {
  _val(context) = Expression{Kind::name, _attr(context).location, std::move(_attr(context).text)};
};
const auto is_unreserved = [](auto& context) {
  _val(context).text.assign(_attr(context).begin(), _attr(context).end());
  _pass(context) = std::ranges::find(reserved_words, _val(context).text) == reserved_words.end();
};

/// Makes the expression so far the first operand of a new one.
void wrap(Expression& inner, Kind kind, Location location, std::string text = {}) {
  Expression outer{kind, location, std::move(text)};
  outer.operands.push_back(std::move(inner));
  inner = std::move(outer);
}

const auto extend_to = [](Kind kind) {
  return [kind](auto& context) { wrap(_val(context), kind, _val(context).location); };
};
const auto take_field = [](auto& context) {
  wrap(_val(context), Kind::field, _attr(context).location, std::move(_attr(context).text));
};

/// Builds the tree of `items`, where operands and operators alternate, from position `next` on.
Expression group(std::vector<Expression>& items, std::size_t& next, int least_precedence) {
  Expression left = std::move(items[next++]);
  while (next < items.size()) {
    const int precedence = find_primitive(items[next].text, 2)->precedence;
    if (precedence < least_precedence) break;
    wrap(left, Kind::operation, items[next].location, items[next].text);
    left.operands.push_back(group(items, ++next, precedence + 1));
  }
  return left;
}

const auto group_by_precedence = [](auto& context) {
  std::vector<Expression> items = std::move(_val(context).operands);
  if (items.size() > 2 * nesting_limit) throw Mistake{items[0].location, "this has more than 200 operators"};
  std::size_t next = 0;
  _val(context) = group(items, next, 0);
};

const x3::rule<struct ConditionalTag, Expression> conditional = "an expression";
const x3::rule<struct ChainTag, Expression> chain = "an expression";
const x3::rule<struct InfixTag, Expression> infix = "an operator";
const x3::rule<struct UnaryTag, Expression> unary = "an expression";
const x3::rule<struct PrimaryTag, Expression> primary = "an expression";
const x3::rule<struct ArgumentTag, Expression> argument = "an argument";
const x3::rule<struct StringTag, Expression> string = "a string";
const x3::rule<struct CharactersTag, Expression> characters = "text";

template <class Subject>
auto spelling(const Subject& subject) {
  return x3::raw[subject][(
      [](auto& context) { _val(context).text.assign(_attr(context).begin(), _attr(context).end()); })];
}

const auto escape = x3::lit('\\') >
                    named<char>("one of \\\\ \\\" \\{ \\} \\n \\t",
                                x3::char_("\\\"{}") | ('n' >> x3::attr('\n')) | ('t' >> x3::attr('\t')));
const auto characters_def = here[begin(Kind::characters)] >>
                            +(escape[take_text] | (~x3::char_("\"{\\\n"))[take_text]);

const auto string_def =
    here[begin(Kind::string)] >>
    x3::lexeme['"' > *(characters[take_operand] | ('{' > x3::skip[expression[take_operand] > '}'])) >
               named("'\"' to end the string", x3::lit('"'))];

const auto argument_def =
    (word[take_name] >> '=' >> !x3::lit('=') >> expression[take_operand][become(Kind::named)]) |
    expression[take];

const auto primary_def =
    number[take] | string[take] | ('(' > expression[take] > ')') |
    (word[take_name] >> -((x3::lit('(')[become(Kind::call)] > -(argument[take_operand] % ',') > ')') |
                          (x3::lit('[')[become(Kind::element)] > expression[take_operand] > ']')));

const auto unary_def =
    nested((here[begin(Kind::operation)] >> spelling(x3::char_("-!~")) > unary[take_operand]) |
           (primary[take] >> x3::repeat(0U, nesting_limit)['.' > word[take_field]]));

const auto infix_def = here[begin(Kind::operation)] >>
                       spelling(x3::lit("||") | "&&" | "==" | "!=" | "<=" | ">=" | "<<" | ">>" |
                                x3::omit[x3::char_("-+*/%&|^<>")]);

const auto chain_def =
    (unary[take_operand] >> *(infix[take_operand] > unary[take_operand]))[group_by_precedence];

const auto instruction = (here[begin(Kind::instruction)] >> keyword("asm")) > conditional[take_operand] >
                         -(keyword("enc") > expression[take_operand]);

const auto conditional_def =
    nested(instruction | (chain[take] >> -(x3::lit('?')[extend_to(Kind::conditional)] >
                                           conditional[take_operand] > ':' > conditional[take_operand])));

}  // namespace

constexpr WordRule word_rule = word.subject;
constexpr NumberRule number_rule = number.subject;
constexpr ExpressionRule expression_rule = expression.subject;

const auto word_rule_def =
    here[take_location] >> x3::raw[x3::lexeme[letter >> *letter_or_digit]][is_unreserved];

const auto number_rule_def =
    here[begin(Kind::number)] >>
    x3::lexeme[(("0x" >> x3::uint_parser<std::uint64_t, 16>()[take_number]) |
                ("0b" >> x3::uint_parser<std::uint64_t, 2>()[take_number]) | x3::int64[take_number]) >>
               !letter_or_digit];

const auto expression_rule_def = conditional[take] >> -(x3::lit(';')[extend_to(Kind::sequence)] >
                                                        (conditional[take_operand] % ';'));

BOOST_SPIRIT_DEFINE(word_rule, number_rule, expression_rule)
namespace {
BOOST_SPIRIT_DEFINE(conditional, chain, infix, unary, primary, argument, string, characters)
}

BOOST_SPIRIT_INSTANTIATE(WordRule, const char*, Context)
BOOST_SPIRIT_INSTANTIATE(NumberRule, const char*, Context)
BOOST_SPIRIT_INSTANTIATE(ExpressionRule, const char*, Context)

}  // namespace tessera::mdesc::syntax::parser
