// Pebble: a small language of numbers, compiled to native code as it is typed.
#include <algorithm>
#include <boost/spirit/home/x3.hpp>
#include <iostream>
#include <map>
#include <tessera/tessera.hpp>

using tessera::Op;
using tessera::Type;
using tessera::Value;

struct Node {
  std::string kind;
  std::string text{};
  std::vector<Node> parts{};
};

namespace grammar {
using namespace boost::spirit::x3;

// A rule starts a node, adds parts to it, or passes one on.
auto start(const char* kind) {
  return [=](auto& context) { _val(context) = {kind, _attr(context)}; };
}
const auto add = [](auto& context) { _val(context).parts.push_back(std::move(_attr(context))); };
const auto pass = [](auto& context) { _val(context) = std::move(_attr(context)); };
const auto join = [](auto& context) { _val(context) = {"operator", _attr(context), {_val(context)}}; };

auto text_of(auto parser) {
  return rule<class Text, std::string>{"text"} = raw[lexeme[parser]];
}
const auto word = text_of(alpha >> *(alnum | '_'));
auto keyword(const char* text) {
  return text_of(lit(text) >> !(alnum | '_'))[start(text)];
}

const rule<class Expression, Node> expression{"an expression"};
const rule<class Statement, Node> statement{"a statement"};
const auto name = rule<class Name, Node>{"a name"} = word[start("name")];
const auto factor = rule<class Factor, Node>{"an expression"} =
    (word[start("call")] >> '(' >> -(expression[add] % ',') >> ')') | name[pass] |
    text_of(double_)[start("number")] | ('(' > expression[pass] > ')');
const auto term = rule<class Term, Node>{"an expression"} = factor[pass] >>
                                                            *(text_of(char_("*/"))[join] > factor[add]);
const auto sum = rule<class Sum, Node>{"an expression"} = term[pass] >>
                                                          *(text_of(char_("-+"))[join] > term[add]);
const auto expression_def = sum[pass] >> -(text_of(char_("<>") | "==")[join] > sum[add]);

const auto block = rule<class Block, Node>{"'{'"} = string("{")[start("block")] > *statement[add] > '}';
const auto statement_def =
    (keyword("if") > expression[add] > block[add] > -("else" > block[add])) |
    (keyword("while") > expression[add] > block[add]) | (keyword("return") > expression[add] > ';') |
    ((word[start("assign")] >> '=' >> !lit('=')) > expression[add] > ';') | (expression[pass] > ';');
const auto definition = rule<class Definition, Node>{
    "a function"} = keyword("fun") > word[start("fun")] > '(' > -(name[add] % ',') > ')' > block[add];
BOOST_SPIRIT_DEFINE(expression, statement)

std::vector<Node> read(const std::string& text) {
  std::vector<Node> nodes;
  const auto keep = [&](auto& context) { nodes.push_back(_attr(context)); };
  try {
    phrase_parse(text.begin(), text.end(), *(definition[keep] | statement[keep]) > eoi, space);
  } catch (const expectation_failure<std::string::const_iterator>& failure) {
    throw std::runtime_error("cannot read on from: " + std::string(failure.where(), text.end()));
  }
  return nodes;
}
}  // namespace grammar

/// What lasts from one input to the next.
struct Session {
  tessera::Jit jit;
  std::map<std::string, std::size_t> parameter_counts;
};

tessera::Signature signature_with(std::size_t count) {
  return {std::vector(count, Type::f64), {Type::f64}};
}

class Compiler {
 public:
  Compiler(const Session& session, const Node& function)
      : session_(session),
        function_(function),
        out_(module.define(module.declare(function.text, signature_with(function.parts.size() - 1)))) {
    for (unsigned position = 0; position + 1 < function.parts.size(); ++position)
      assign(function.parts[position].text, out_.parameter(position));
    statement(function.parts.back());
    out_.ret(number(0));
  }

  tessera::Module module;

 private:
  Value number(double value) { return out_.floating(Type::f64, value); }

  void assign(const std::string& name, Value value) {
    if (!variables_.contains(name)) variables_[name] = out_.variable(Type::f64);
    out_.set(variables_[name], value);
  }

  Value expression(const Node& node) {
    if (node.kind == "number") return number(std::stod(node.text));
    if (node.kind == "call") return call(node);
    if (node.kind == "name") {
      if (!variables_.contains(node.text)) throw std::runtime_error("no variable is called " + node.text);
      return out_.get(variables_[node.text]);
    }
    const std::map<std::string, Op> operators{{"+", Op::add}, {"-", Op::sub}, {"*", Op::mul}, {"/", Op::div},
                                              {"<", Op::lt},  {">", Op::gt},  {"==", Op::eq}};
    const Value left = expression(node.parts[0]);
    const Value result = out_.binary(operators.at(node.text), left, expression(node.parts[1]));
    return out_.type_of(result) == Type::f64 ? result : out_.convert(Op::itof, Type::f64, result);
  }

  Value call(const Node& node) {
    const bool is_recursive = node.text == function_.text;
    const auto known = session_.parameter_counts.find(node.text);
    if (!is_recursive && known == session_.parameter_counts.end())
      throw std::runtime_error("no function is called " + node.text);
    const std::size_t count = is_recursive ? function_.parts.size() - 1 : known->second;

    std::vector<Value> arguments;
    for (const Node& part : node.parts) arguments.push_back(expression(part));
    return out_.call(module.declare(node.text, signature_with(count)), arguments);
  }

  void statement(const Node& node) {
    if (node.kind == "block") {
      for (const Node& part : node.parts) statement(part);
    } else if (node.kind == "assign") {
      assign(node.text, expression(node.parts[0]));
    } else if (node.kind == "return") {
      out_.ret(expression(node.parts[0]));
    } else if (node.kind == "if" || node.kind == "while") {
      conditional(node);
    } else {
      expression(node);
    }
  }

  void conditional(const Node& node) {
    const tessera::Block test = out_.block();
    const tessera::Block body = out_.block();
    const tessera::Block otherwise = out_.block();
    const tessera::Block after = out_.block();
    out_.start(test);
    out_.branch(out_.binary(Op::ne, expression(node.parts[0]), number(0)), body, otherwise);
    out_.start(body);
    statement(node.parts[1]);
    out_.jump(node.kind == "while" ? test : after);
    out_.start(otherwise);
    if (node.parts.size() == 3) statement(node.parts[2]);
    out_.start(after);
  }

  const Session& session_;
  const Node& function_;
  tessera::Function out_;
  std::map<std::string, tessera::Variable> variables_;
};

tessera::Jit::Code load(Session& session, const Node& function) {
  Compiler compiler(session, function);
  compiler.module.optimise();
  return session.jit.add(compiler.module);
}

void evaluate(Session& session, const std::string& text) {
  Node statements{"block"};
  for (const Node& node : grammar::read(text)) {
    if (node.kind == "fun") {
      load(session, node);
      session.parameter_counts[node.text] = node.parts.size() - 1;
    } else {
      statements.parts.push_back(node);
    }
  }
  const tessera::Jit::Code code = load(session, {"fun", "the input", {statements}});
  session.jit.find<double()>("the input")();
  session.jit.remove(code);
}

double print(double value) {
  std::cout << value << '\n';
  return value;
}

int main() {
  Session session;
  session.jit.define("print", print);
  session.parameter_counts = {{"print", 1}, {"sqrt", 1}};
  std::cout.precision(15);

  std::string text;
  for (std::string line; std::cerr << (text.empty() ? "> " : ". "), std::getline(std::cin, line);) {
    text += line + '\n';
    if (std::ranges::count(text, '{') > std::ranges::count(text, '}')) continue;
    try {
      evaluate(session, text);
    } catch (const std::exception& error) {
      std::cout << "error: " << error.what() << '\n';
    }
    text.clear();
  }
}
