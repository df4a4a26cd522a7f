#include "ir/text/spellings.hpp"
#include "ir/text/syntax.hpp"
#include "support/nesting.hpp"
#include "support/token_parser.hpp"

namespace tessera::ir::text {
namespace {

using enum TokenKind;
using namespace parsing;

struct State {
  Nesting nesting;
  std::vector<Line> lines{};

  template <class>
  Nesting& get() {
    return nesting;
  }
};

constexpr bool is_atom(TokenKind kind) {
  return kind <= ellipsis;
}

constexpr bool is_newline(TokenKind kind) {
  return kind == newline;
}

/// Moves the attribute to the end of a vector in the rule's value.
template <auto field>
constexpr auto add_to =
    [](const auto& context) { (x3::_val(context).*field).push_back(std::move(x3::_attr(context))); };

constexpr auto take = [](const auto& context) { x3::_val(context) = std::move(x3::_attr(context)); };

template <auto field>
constexpr auto mark = [](const auto& context) { x3::_val(context).*field = true; };

void add_item(State& state, Line& line) {
  state.lines.push_back(std::move(line));
}

using Is = OfKind<Token>;

constexpr x3::rule<struct SimpleTerm, Term> simple_term = "a name or a number";
constexpr x3::rule<struct FullTerm, Term> term = "a name or a number";
constexpr x3::rule<struct PlainLine, Line> line = "a name or a number";
constexpr x3::rule<struct Item, Line> item = "a name or a number";

constexpr auto deeper = within<Nesting::Level>;
constexpr auto line_end = OfClass<Token, is_newline>("the end of the line");

template <auto field>
constexpr auto terms = term[add_to<field>] >> *(Is(comma) > term[add_to<field>]);

const auto simple_term_def = OfClass<Token, is_atom>("")[set<&Term::head>] >>
                             -(Is(l_paren)[mark<&Term::has_parens>] > -deeper[terms<&Term::operands>] >
                               Is(r_paren));

const auto term_def = simple_term[take] >>
                      -(Is(arrow) > (simple_term[add_to<&Term::results>] |
                                     (Is(l_paren) > -deeper[terms<&Term::results>] > Is(r_paren)))) >>
                      -(Is(colon) >> simple_term[add_to<&Term::annotation>]);

const auto line_def = +terms<&Line::terms> >>
                      -((Is(equal) > terms<&Line::values>) | Is(colon)[mark<&Line::is_label>]);

const auto item_def = line[take] >>
                      -(Is(l_brace)[mark<&Line::has_body>] > -Is(newline) >
                        *(line[add_to<&Line::body>] > (Is(newline) | &Is(r_brace))) > Is(r_brace));

BOOST_SPIRIT_DEFINE(simple_term, term, line, item)

std::string complaint_about(const Token& stray) {
  if (stray.text == "\"") return "the string is not closed";
  return "stray character " + print_string(stray.text);
}

}  // namespace

std::vector<Line> parse_lines(const std::vector<Token>& tokens, Diagnostics& diagnostics) {
  State state{Nesting(diagnostics)};
  const Token* next = tokens.data();
  const Token* const last = next + tokens.size();
  std::string expected = "a declaration";
  try {
    const auto items = *(item[run<add_item>] > line_end);
    items.parse(next, last, Context<State>(state), x3::unused, x3::unused);
    if (next->kind == end) return std::move(state.lines);
  } catch (const x3::expectation_failure<const Token*>& failure) {
    next = failure.where();
    expected = failure.which();
  }
  diagnostics.fatal(next->location, next->kind == stray ? complaint_about(*next) : "expected " + expected);
}

}  // namespace tessera::ir::text
