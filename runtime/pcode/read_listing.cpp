#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <boost/spirit/home/x3.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "runtime/pcode/listing.hpp"
#include "runtime/pcode/validate.hpp"

/// In a message, a parser with an action has the name of the parser.
template <class Subject, class Action>
struct boost::spirit::x3::get_info<boost::spirit::x3::action<Subject, Action>> {
  using result_type = std::string;
  std::string operator()(const action<Subject, Action>& parser) const { return what(parser.subject); }
};

namespace tessera::pcode {
namespace {

namespace x3 = boost::spirit::x3;

/// Gives the subject a name for messages, and hides its attribute.
template <class Subject>
auto named(const char* name, const Subject& subject) {
  return x3::rule<struct Tag>(name) = x3::omit[subject];
}

template <class Variable>
auto into(Variable& variable) {
  return [&variable](auto& context) { variable = _attr(context); };
}

const auto blank = x3::lit(' ') | '\t' | '\r';

/// Builds a program a line at a time.
class ListingReader {
 public:
  ListingReader(const SourceFile& source, Diagnostics& diagnostics)
      : source_(source), diagnostics_(diagnostics) {
    for (unsigned opcode = label_opcode + 1; opcode < instruction_set.size(); ++opcode) {
      opcodes_.emplace(mnemonic_of(instruction_set[opcode]), opcode);
    }
  }

  Program read() {
    try {
      parse();
    } catch (const x3::expectation_failure<const char*>& failure) {
      line_ = failure.where();
      fail("expected " + failure.which());
    }
    finish_unit();
    if (program_.units.empty()) fail_without_version();
    return std::move(program_);
  }

 private:
  auto name_grammar() {
    const auto keep = [this](auto& context) { name_.assign(_attr(context).begin(), _attr(context).end()); };
    const auto letter = x3::char_('a', 'z') | x3::char_('A', 'Z') | '_' | '.';
    const auto plain = x3::raw[letter >> *(letter | x3::char_('0', '9'))];
    const auto quoted = '"' >> x3::raw[+(x3::char_ - '"' - '\n' - '\0')][keep] >> '"';
    return named("a name", x3::lexeme[plain[keep] | quoted]);
  }

  auto operand_grammar() {
    const auto set = [this](Mode mode) { return [this, mode] { operand_.mode = mode; }; };
    const auto add_index = [this] {
      const Mode base = operand_.mode;
      operand_.mode = base == Mode::via_local   ? Mode::local_indexed
                      : base == Mode::via_stack ? Mode::stack_indexed
                                                : Mode::symbol_indexed;
    };
    const auto local = '$' > named("an offset in the frame", x3::int32[into(operand_.local)]);
    const auto symbol = name_grammar()[([this] { operand_.symbol = symbol_named(name_); })];
    const auto offset = -(&x3::char_("+-") >> x3::int64[into(operand_.number)]);
    const auto base =
        named("'$', '^' or a name", local[set(Mode::via_local)] | x3::lit('^')[set(Mode::via_stack)] |
                                        symbol[set(Mode::via_symbol)]);
    const auto scaled =
        (x3::lit('+') >> '^' >> '*')[add_index] > named("a scale", x3::int32[into(operand_.scale)]);
    return named("an operand",
                 x3::eps[([this] { operand_ = {}; })] >>
                     (x3::lit('^') | local[set(Mode::local)] | ('[' > base > offset > -scaled > ']') |
                      x3::int64[into(operand_.number)][set(Mode::constant)] |
                      (symbol >> offset)[set(Mode::constant)]));
  }

  auto directive_grammar() {
    const auto word = [](const char* text) { return x3::lexeme[x3::lit(text) >> !x3::char_("a-zA-Z0-9_.")]; };
    const auto then = [this](auto action) { return [this, action] { (this->*action)(); }; };
    const auto declare = [this](ir::Linkage linkage) {
      return [this, linkage] {
        const SymbolId symbol = symbol_named(name_);
        unit().symbols[symbol].linkage = linkage;
      };
    };
    const auto add_to = [this](std::vector<std::string>& list) {
      return [this, &list] { list.push_back(name_); };
    };
    const auto name = name_grammar();
    const auto count = named("a number", x3::uint32[into(count_)]);
    const auto byte =
        named("a number from 0 to 255", x3::uint8[into(count_)])[then(&ListingReader::add_byte)];
    return named("a directive",
                 (word(".bytes") > byte > *(',' > byte)) |
                     (word(".pcode") > count[then(&ListingReader::start_unit)]) |
                     word(".code")[([this] { is_in_data_ = false; })] |
                     word(".data")[([this] { is_in_data_ = true; })] |
                     (word(".export") > name[declare(ir::Linkage::external)]) |
                     (word(".weak") > name[declare(ir::Linkage::weak)]) |
                     (word(".align") > count[then(&ListingReader::align)]) |
                     (word(".zeros") > count[([this] { grow_data(count_); })]) |
                     (word(".address") > operand_grammar()[then(&ListingReader::add_address)]) |
                     (word(".library") > name[add_to(program_.libraries.names)]) |
                     (word(".folder") > name[add_to(program_.libraries.folders)]));
  }

  void parse() {
    const auto name = name_grammar();
    const auto operand = operand_grammar();
    const auto input = operand[([this] { add_input(); })];
    const auto instruction = name[([this] { start_instruction(); })] >> -(input >> *(',' > input)) >>
                             -("->" > operand[([this] { set_result(); })]) >>
                             x3::eps[([this] { check_inputs(); })];
    const auto label = (name >> ':')[([this] { add_label(); })];
    const auto start = x3::raw[x3::eps][([this](auto& context) { line_ = _attr(context).begin(); })];
    const auto end =
        named("the end of the line", -x3::lexeme[';' >> *(x3::char_ - '\n')] >> ('\n' | x3::eoi));
    const auto line = start >> -(label | directive_grammar() | instruction) > end;

    const char* at = source_.text.data();
    const char* const last = at + source_.text.size();
    while (at != last) x3::phrase_parse(at, last, line, blank);
  }

  [[noreturn]] void fail(std::string_view message) {
    diagnostics_.fatal(source_.location_of(line_), message);
  }
  [[noreturn]] void fail_without_version() {
    fail(fmt::format("a listing starts with '.pcode {}'", format_version));
  }

  Unit& unit() {
    if (program_.units.empty()) fail_without_version();
    return program_.units.back();
  }

  void start_unit() {
    if (count_ != format_version) fail(unknown_version(count_));
    finish_unit();
    program_.units.emplace_back();
    symbols_.clear();
    lines_.clear();
    is_in_data_ = false;
  }

  void finish_unit() {
    if (program_.units.empty()) return;
    if (const auto flaw = find_flaw(unit())) {
      if (flaw->instruction < lines_.size()) line_ = lines_[flaw->instruction];
      fail(flaw->message);
    }
  }

  SymbolId symbol_named(const std::string& name) {
    const auto [entry, is_new] = symbols_.try_emplace(name, unit().symbols.next_id());
    if (is_new) unit().symbols.add({name});
    return entry->second;
  }

  void add_label() {
    const SymbolId symbol = symbol_named(name_);
    if (is_in_data_) {
      unit().data.push_back({.symbol = symbol, .alignment = std::exchange(alignment_, 1)});
    } else {
      unit().code.push_back({label_opcode, {{{Mode::label, symbol}}}});
      lines_.push_back(line_);
    }
  }

  void start_instruction() {
    const auto opcode = opcodes_.find(name_);
    if (opcode == opcodes_.end()) fail(fmt::format("there is no instruction or directive '{}'", name_));
    if (is_in_data_) fail("an instruction must follow '.code'");
    unit().code.push_back({opcode->second});
    lines_.push_back(line_);
    input_count_ = 0;
  }

  void add_input() {
    Instruction& instruction = unit().code.back();
    const Definition& definition = instruction.definition();
    const unsigned position = input_count_++;
    if (position >= definition.input_count) return;
    // Only its place tells a label or a signature from a symbol's address.
    for (const Mode mode : {Mode::label, Mode::signature}) {
      if (definition.operands[position].modes.has(mode) && operand_.mode == Mode::constant)
        operand_.mode = mode;
    }
    instruction.operands[position] = operand_;
  }

  void check_inputs() {
    const Definition& definition = unit().code.back().definition();
    if (input_count_ == 0 || input_count_ == definition.input_count) return;
    fail(fmt::format("'{}' takes {} operands, not {}", mnemonic_of(definition), definition.input_count,
                     input_count_));
  }

  void set_result() {
    Instruction& instruction = unit().code.back();
    const Definition& definition = instruction.definition();
    if (!definition.has_result()) fail(fmt::format("'{}' has no result", mnemonic_of(definition)));
    instruction.operands[definition.input_count] = operand_;
  }

  void align() {
    if (!std::has_single_bit(count_)) fail("an alignment is a power of two");
    alignment_ = count_;
  }

  ir::Data& grow_data(std::uint64_t bytes) {
    if (!is_in_data_ || unit().data.empty()) fail("data must follow '.data' and a label");
    ir::Data& data = unit().data.back();
    data.size += bytes;
    if (data.size >= size_limit) fail("the data would be 2 GB or larger");
    return data;
  }

  void add_byte() {
    ir::Data& data = grow_data(1);
    if (count_ == 0) return;
    data.bytes.resize(data.size);
    data.bytes.back() = static_cast<char>(count_);
  }

  void add_address() {
    if (operand_.mode != Mode::constant || operand_.symbol == SymbolId::none) fail("'.address' takes a name");
    ir::Data& data = grow_data(sizeof(ir::Address));
    data.addresses.push_back({data.size - sizeof(ir::Address), operand_.symbol, operand_.number});
  }

  const SourceFile& source_;
  Diagnostics& diagnostics_;
  boost::unordered_flat_map<std::string, std::uint16_t> opcodes_;
  Program program_;

  // Of the current unit
  boost::unordered_flat_map<std::string, SymbolId> symbols_;
  std::vector<const char*> lines_;  ///< By instruction.
  bool is_in_data_ = false;
  std::uint32_t alignment_ = 1;

  // Of the current line
  const char* line_ = source_.text.data();
  std::string name_;
  Operand operand_;
  std::uint32_t count_ = 0;
  unsigned input_count_ = 0;
};

bool is_sound(const ir::Aggregate& aggregate) {
  return aggregate.size < size_limit && std::has_single_bit(aggregate.alignment);
}

}  // namespace

Program read_listing(const SourceFile& source, Diagnostics& diagnostics) {
  return ListingReader(source, diagnostics).read();
}

std::optional<ir::SignatureId> read_signature(std::string_view text, ir::Module& types) {
  ir::Signature signature;
  ir::Passed passed{};
  ir::Aggregate aggregate;
  ir::Field field{};
  const auto type_into = [](Type& type) {
    return x3::raw[x3::lexeme[x3::char_("if") >> +x3::char_('0', '9')]][([&type](auto& context) {
      type = ir::find_type({_attr(context).begin(), _attr(context).end()}).value_or(Type::none);
      _pass(context) = type != Type::none;
    })];
  };
  const auto add_field = [&] { aggregate.fields.push_back(std::exchange(field, {})); };
  const auto add_aggregate = [&](auto& context) {
    _pass(context) = is_sound(aggregate);
    passed = {Type::i64, ir::Passing::aggregate, types.aggregates.add(std::exchange(aggregate, {}))};
  };
  const auto mark_variadic = [&] { signature.fixed_count = signature.parameters.size(); };

  const auto member = x3::uint32[into(field.offset)] >> ':' >> type_into(field.type) >>
                      -('*' >> x3::uint32[into(field.count)]);
  const auto compound =
      '{' >> x3::uint32[into(aggregate.size)] >> '/' >> x3::uint32[into(aggregate.alignment)] >>
      -x3::lit("complex")[([&] { aggregate.is_complex = true; })] >> *x3::omit[member][add_field] >> '}';
  const auto scalar =
      type_into(passed.type) >> -x3::lit(".zext")[([&] { passed.passing = ir::Passing::zero_extended; })];
  const auto link = x3::lit("link")[([&] { passed = {Type::i64, ir::Passing::static_link}; })];
  const auto value = named("a type", scalar | link | x3::omit[compound][add_aggregate]);
  const auto parameter = x3::lit("...")[mark_variadic] |
                         value[([&] { signature.parameters.push_back(std::exchange(passed, {})); })];
  const auto result = value[([&] { signature.results.push_back(std::exchange(passed, {})); })];

  const char* at = text.data();
  const auto whole = '(' >> -(parameter % ',') >> ')' >> "->" >> '(' >> -(result % ',') >> ')' >> x3::eoi;
  if (!x3::phrase_parse(at, at + text.size(), whole, blank)) return std::nullopt;
  return types.signatures.intern(signature);
}

}  // namespace tessera::pcode
