#include <boost/fusion/include/adapt_struct.hpp>

#include "mdesc/parser_parts.hpp"

BOOST_FUSION_ADAPT_STRUCT(tessera::mdesc::syntax::NameRange, first, last)
BOOST_FUSION_ADAPT_STRUCT(tessera::mdesc::syntax::View, size, names)
BOOST_FUSION_ADAPT_STRUCT(tessera::mdesc::syntax::Registers, names, views)
BOOST_FUSION_ADAPT_STRUCT(tessera::mdesc::syntax::Class, name, types, members)
BOOST_FUSION_ADAPT_STRUCT(tessera::mdesc::syntax::TypeSet, name, types)
BOOST_FUSION_ADAPT_STRUCT(tessera::mdesc::syntax::Operator, name, operand_count)
BOOST_FUSION_ADAPT_STRUCT(tessera::mdesc::syntax::Operands, names, type)
BOOST_FUSION_ADAPT_STRUCT(tessera::mdesc::syntax::Field, name, type)
BOOST_FUSION_ADAPT_STRUCT(tessera::mdesc::syntax::Record, name, fields, text)
BOOST_FUSION_ADAPT_STRUCT(tessera::mdesc::syntax::Definition, name, parameters, body)
BOOST_FUSION_ADAPT_STRUCT(tessera::mdesc::syntax::Values, name, values)
BOOST_FUSION_ADAPT_STRUCT(tessera::mdesc::syntax::Row, location, cells)
BOOST_FUSION_ADAPT_STRUCT(tessera::mdesc::syntax::Table, name, columns, rows)

namespace tessera::mdesc::syntax {
namespace parser {
namespace {

/// A name that does not start the next rule or property.
const auto item = named<Word>("a name", word >> !(x3::lit(':') | ('=' >> !x3::lit('>'))));
const auto items = named<std::vector<Word>>("a name", +item);
const auto words = named<std::vector<Word>>("a name", word % ',');
const auto expressions = named<std::vector<Expression>>("an expression", expression % ',');

// Rules

const x3::rule<struct PatternTag, Pattern> pattern = "a pattern";

const auto name_leaf = [](auto& context) {
  _val(context).leaf = Expression{Expression::Kind::name, _attr(context).location, _attr(context).text};
};
const auto prefix = named<Word>("a name", word >> ':');
const auto lone_number = [](auto& context) {
  _val(context).name = {_attr(context).location, "const"};
  _val(context).leaf = std::move(_attr(context));
};
const auto pattern_def = number[lone_number] | ('[' > expression[lone_number] > ']') |
                         (*prefix[add_to(&Pattern::prefixes)] >> word[set(&Pattern::name)] >>
                          *('.' > word[add_to(&Pattern::types)]) >>
                          -(('(' > nested(pattern[add_to(&Pattern::operands)] >>
                                          *(',' > pattern[add_to(&Pattern::operands)])) > ')') |
                            number[set(&Pattern::leaf)] | item[name_leaf]));
BOOST_SPIRIT_DEFINE(pattern)

auto clause_keyword(const char* text) {
  const auto begin = [text](auto& context) { _val(context) = Clause{{_attr(context), text}, {}, {}}; };
  return here[begin] >> keyword(text);
}

const auto clause_word = word[add_to(&Clause::words)];
const auto clause_value = expression[set(&Clause::value)];
const auto clause = named<Clause>(
    "a clause", (clause_keyword("cost") > clause_value) | (clause_keyword("if") > clause_value) |
                    (clause_keyword("tie") > clause_word > clause_word) |
                    (clause_keyword("fix") > clause_word > clause_word) |
                    (clause_keyword("early") > clause_word) | (clause_keyword("role") > clause_word) |
                    (clause_keyword("temp") > clause_word > ':' > clause_word) |
                    (clause_keyword("clobber") > items[set(&Clause::words)]));

const auto action = named<Expression>("an action", ("=>" > expression) | (&keyword("asm") >> expression));
const auto rule = named<Rule>("a rule", &prefix > pattern[set(&Rule::pattern)] >
                                            *clause[add_to(&Rule::clauses)] > -action[set(&Rule::action)]);
const auto rewrite = named<Rewrite>("a rule", keyword("rewrite") > pattern[set(&Rewrite::pattern)] >
                                                  -(keyword("if") > expression[set(&Rewrite::guard)]) > "=>" >
                                                  pattern[set(&Rewrite::result)]);
const auto peephole = named<Peephole>(
    "a rule", keyword("peephole") > pattern[set(&Peephole::first)] > word[set(&Peephole::relation)] >
                  pattern[set(&Peephole::second)] > -(keyword("if") > expression[set(&Peephole::guard)]) >
                  action[set(&Peephole::action)]);

const auto any_rule =
    rule[add_to(&Loop::rules)] | rewrite[add_to(&Loop::rewrites)] | peephole[add_to(&Loop::peepholes)];
const auto loop =
    named<Loop>("a rule", here[set(&Loop::location)] >> ((keyword("for") > words[set(&Loop::tables)] > '{' >
                                                          *any_rule > named("a rule or '}'", x3::lit('}'))) |
                                                         any_rule));

// Declarations

const auto name_range = named<NameRange>("a register", item >> -(".." > word));
const auto name_ranges = named<std::vector<NameRange>>("a register", +name_range);
const auto view = named<View>("a view", keyword("view") > number > '=' > name_ranges);
const auto registers = named<Registers>("registers", keyword("registers") > name_ranges > *view);
const auto register_class =
    named<Class>("a class", keyword("class") > word > '(' > items > ')' > '=' > name_ranges);
const auto type_set = named<TypeSet>("types", keyword("types") > word > '=' > items);
const auto own_operator = named<Operator>("an operator", word > '(' > number > ')');
const auto operands = named<Operands>("operands", keyword("operand") > words > -(':' > word));

const auto field = named<Field>("a field", word > -(':' > word));
const auto fields = named<std::vector<Field>>("a field", field % ',');
const auto record =
    named<Record>("a record", keyword("record") > word > '(' > fields > ')' > -(keyword("asm") > expression));

const auto parameters =
    named<std::vector<Word>>("parameters", ('(' > words > ')') | x3::attr(std::vector<Word>()));
const auto definition =
    named<Definition>("a definition", keyword("def") > word > parameters > '=' > expression);
const auto list = named<Values>("a list", keyword("list") > word > '=' > expressions);
const auto property = named<Values>(
    "a property", word > named("':' of a rule or '=' of a property", x3::lit('=')) > expressions);

const auto row = named<Row>("a row in brackets", here >> ('(' > expressions > ')'));
const auto rows = named<std::vector<Row>>("a row in brackets", +row);
const auto table = named<Table>("a table", keyword("table") > word > '(' > words > ')' > '=' > rows);

const auto declaration = (keyword("machine") > word[add_to(&Description::machine_names)]) |
                         registers[add_to(&Description::registers)] |
                         register_class[add_to(&Description::classes)] |
                         type_set[add_to(&Description::type_sets)] |
                         (keyword("operator") > own_operator[add_to(&Description::operators)] >
                          *(',' > own_operator[add_to(&Description::operators)])) |
                         operands[add_to(&Description::operands)] | record[add_to(&Description::records)] |
                         definition[add_to(&Description::definitions)] | list[add_to(&Description::lists)] |
                         table[add_to(&Description::tables)] | loop[add_to(&Description::loops)] |
                         property[add_to(&Description::properties)];

const auto whole_pattern =
    named<Pattern>("a tree", x3::eps > pattern > named("the end of the tree", x3::eoi));
const auto description =
    named<Description>("a description", *declaration > named("a declaration or a rule", x3::eoi));

}  // namespace
}  // namespace parser

Description parse(const SourceFile& file) {
  return parser::parse_file<Description>(file, parser::description, parser::blank, syntax_error);
}

Pattern parse_pattern(const SourceFile& file) {
  return parser::parse_file<Pattern>(file, parser::whole_pattern, parser::blank);
}

}  // namespace tessera::mdesc::syntax
