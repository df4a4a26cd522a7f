#include "cli/described/interpreted_target.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <mutex>

#include "api/compile.hpp"
#include "cli/described/action_interpreter.hpp"
#include "generator/analysis/labeller.hpp"
#include "generator/peephole_tables.hpp"
#include "generator/production_tables.hpp"

namespace tessera::cli {
namespace {

using mdesc::Nonterminal;
using mdesc::Setting;

template <class Member>
void assign(Member& member, const Setting& setting, std::size_t position = 0) {
  if constexpr (std::is_integral_v<Member>) {
    member = setting.integers[position];
  } else if constexpr (std::is_same_v<Member, ir::Type>) {
    member = *ir::find_type(setting.texts[position]);
  } else {
    member = setting.texts[position];
  }
}

template <class Item, std::size_t count>
void assign(std::array<Item, count>& member, const Setting& setting) {
  for (std::size_t position = 0; position < count; ++position) assign(member[position], setting, position);
}

void assign(std::vector<std::string>& member, const Setting& setting) {
  member = setting.texts;
}

void assign(std::vector<unsigned>& member, const Setting& setting) {
  member.assign(setting.integers.begin(), setting.integers.end());
}

void assign(std::vector<std::pair<std::string, std::string>>& member, const Setting& setting) {
  for (std::size_t position = 0; position < setting.texts.size(); position += 2)
    member.emplace_back(setting.texts[position], setting.texts[position + 1]);
}

void apply(const Setting& setting, Target& target) {
#define PROPERTY(name, path, ...) \
  if (setting.member == #path) assign(target.path, setting);
#include "mdesc/properties.def"
#undef PROPERTY
}

codegen::Storage storage_of(const Nonterminal& home) {
  if (home.kind == Nonterminal::Kind::registers) return codegen::Storage::registers;
  return home.kind == Nonterminal::Kind::memory ? codegen::Storage::memory : codegen::Storage::stack;
}

/// A target's C++ modules know its registers and its own operators by number.
const Target& built_twin(const mdesc::Grammar& grammar) {
  const Target* const built = find_target(grammar.name);
  if (built == nullptr) {
    throw InputError(
        fmt::format("there is no built target '{}' to lend this description a frame and a calling convention",
                    grammar.name));
  }
  const auto same_name = [](const auto& a, const auto& b) { return a.name == b.name; };
  const auto is_named = [](const mdesc::OwnOperator& own, std::string_view name) { return own.name == name; };
  if (!std::ranges::equal(grammar.registers, built->registers, same_name) ||
      !std::ranges::equal(grammar.operators, built->own_operators, is_named)) {
    throw InputError(fmt::format(
        "the description's registers or own operators are not those that '{}' was built with: build it again",
        grammar.name));
  }
  return *built;
}

class InterpretedTarget : public Target {
 public:
  InterpretedTarget(const mdesc::Grammar& grammar, const SourceFile& file)
      : tables_(generator::tabulate_productions(grammar)),
        peephole_tables_(generator::tabulate_peepholes(grammar)),
        labeller_(grammar),
        actions_(grammar) {
    description_name = file.name;
    description_text = file.text;
    info.name = grammar.name;
    for (const Setting& setting : grammar.settings) apply(setting, *this);
    add_registers(grammar);
    for (const mdesc::OwnOperator& own : grammar.operators) own_operators.emplace_back(own.name);
    for (unsigned id = 0; id < grammar.nonterminals.size(); ++id) {
      const Nonterminal& home = grammar.nonterminals[id];
      if (home.is_class()) add_class(id, storage_of(home), home.types, home.registers);
    }

    matcher.nonterminal_count = grammar.nonterminals.size();
    matcher.label_by_dp = std::bind_front(&InterpretedTarget::label, this);
    matcher.label_by_munch = [](auto&&...) { throw InputError("'munch' needs a target that is built"); };
    productions = tables_.productions.data();
    operand_specs = tables_.operand_specs.data();
    rule_traits = peephole_tables_.traits;
    peepholes = peephole_tables_.rules;
    print = [this](codegen::Printer& out, codegen::Form form) { actions_.run(out, form); };
    if (grammar.has_encodings)
      encode = [this](codegen::Encoder& out, codegen::Form form) { actions_.run(out, form); };
    prints_by_distance = grammar.prints_by_distance;
    make_frame = [&grammar] { return built_twin(grammar).make_frame(); };
    make_calling_convention = [&grammar](codegen::Forest& forest) {
      return built_twin(grammar).make_calling_convention(forest);
    };
  }

 private:
  void add_registers(const mdesc::Grammar& grammar) {
    for (const mdesc::Register& reg : grammar.registers) {
      std::vector<codegen::RegisterView>& views = views_.emplace_back();
      for (const mdesc::Register::View& view : reg.views) views.push_back({view.size, view.name});
      registers_.push_back({reg.name, static_cast<std::uint8_t>(reg.number), views});
    }
    registers = registers_;
  }

  void label(std::span<const ir::TreeNode> nodes, codegen::Derivation* all) {
    const std::scoped_lock lock(labeller_mutex_);
    labeller_.label(nodes);
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
      for (unsigned goal = 0; goal < matcher.nonterminal_count; ++goal) {
        const generator::Best& best = labeller_.best({node, goal});
        *all++ = codegen::derivation(best.cost, best.production);
      }
    }
  }

  generator::ProductionTables tables_;
  generator::PeepholeTables peephole_tables_;
  generator::Labeller labeller_;
  std::mutex labeller_mutex_;
  ActionInterpreter actions_;
  std::deque<std::vector<codegen::RegisterView>> views_;
  std::vector<codegen::RegisterInfo> registers_;
};

}  // namespace

std::shared_ptr<const Target> interpret_description(const mdesc::Grammar& grammar, const SourceFile& file) {
  return std::make_shared<InterpretedTarget>(grammar, file);
}

}  // namespace tessera::cli
