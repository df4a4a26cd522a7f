#include "cli/target_test/compiler.hpp"

#include <algorithm>
#include <sstream>

#include "api/compile.hpp"
#include "cli/described/rule_reader.hpp"
#include "cli/target_test/harness.hpp"
#include "cli/target_test/values.hpp"
#include "codegen/back_end.hpp"
#include "codegen/emit/printer.hpp"
#include "support/errors.hpp"

namespace tessera::cli::target_test {
namespace {

using codegen::MachineFunction;

/// Gives each function its order of registers, and takes down its rules.
class Recorder final : public codegen::Observer {
 public:
  Recorder(const DescribedTarget& described, Target& target, const ir::Module& module,
           const CompileRequest& request, Compiled& compiled)
      : original_(described.target()),
        target_(target),
        module_(module),
        lists_(request.lists),
        compiled_(compiled),
        reader_(described.grammar(), described.target()) {
    for (std::size_t number = 0; number < request.cases.size(); ++number) {
      cases_.emplace(case_name(number), &request.cases[number]);
    }
  }

  void on_trees(const codegen::Forest&) override {
    const std::string& name = module_.symbols[module_.functions[count_++].symbol].name;
    current_ = &compiled_.functions[name];
    target_.classes = original_.classes;
    const auto test = cases_.find(name);
    if (test == cases_.end()) return;
    Random random(test->second->order_seed);
    for (codegen::RegisterClass& home : target_.classes) {
      std::vector<codegen::Reg>& order = home.order;
      if (order.empty()) continue;
      random.shuffle(order);
      std::rotate(order.begin(), order.begin() + test->second->rotation % order.size(), order.end());
    }
  }

  void on_production(const ir::Production& production) override { current_->rules.insert(production.rule); }

  void on_peephole(unsigned rule) override { current_->rules.insert(rule); }

  void on_finished(const MachineFunction& function) override {
    for (const codegen::Instruction& instruction : function.instructions) {
      const std::vector<unsigned> rules = reader_.rules_of(function, instruction);
      current_->rules.insert(rules.begin(), rules.end());
      if (!lists_) continue;
      std::string text;
      codegen::Printer(target_, module_, text).print(function, instruction);
      std::istringstream lines(text);
      for (std::string line; std::getline(lines >> std::ws, line);)
        current_->listing.push_back({line, rules});
    }
  }

 private:
  const Target& original_;
  Target& target_;
  const ir::Module& module_;
  bool lists_;
  Compiled& compiled_;
  RuleReader reader_;
  std::map<std::string, const Case*> cases_;
  std::size_t count_ = 0;
  CompiledFunction* current_ = nullptr;
};

/// Writes the same instructions as an object and as assembly, as far as each is wanted.
class BothWriters final : public codegen::Writer {
 public:
  BothWriters(const Target& target, const ir::Module& module, bool needs_both)
      : object_(target.encode ? codegen::make_object_writer(target, module) : nullptr),
        assembly_(!object_ || needs_both ? codegen::make_assembly_writer(target, module) : nullptr) {}

  void add(const MachineFunction& function) override {
    if (object_) object_->add(function);
    if (assembly_) assembly_->add(function);
  }

  void add(const ir::Data& data) override {
    if (object_) object_->add(data);
    if (assembly_) assembly_->add(object_ ? ir::Data{data.symbol, data.size, data.alignment} : data);
  }

  std::string finish() override { return assembly_ ? assembly_->finish() : ""; }
  std::string finish_object() { return object_ ? object_->finish() : ""; }

 private:
  std::unique_ptr<codegen::Writer> object_;
  std::unique_ptr<codegen::Writer> assembly_;
};

}  // namespace

Rules Compiled::rules() const {
  Rules all;
  for (const auto& [name, function] : functions) all.insert(function.rules.begin(), function.rules.end());
  return all;
}

Compiler::Compiler(const DescribedTarget& described) : described_(described), target_(described.target()) {}

void Compiler::compile(ir::Module module, const CompileRequest& request, Compiled& compiled) {
  const std::scoped_lock lock(mutex_);
  // An assembler pads functions in a way of its own, which would differ from the encoder's.
  target_.function_alignment =
      request.is_harness && writes_objects() ? 1 : described_.target().function_alignment;
  // The harness hides its symbols to have them named in relocations. A simple assembler may not know how.
  for (ir::Symbol& symbol : module.symbols) {
    if (request.is_harness && !writes_objects() && std::exchange(symbol.is_hidden, false)) {
      symbol.linkage = ir::Linkage::internal;
    }
  }
  if (request.optimises) optimise(module, target_, {});
  Recorder recorder(described_, target_, module, request, compiled);
  try {
    BothWriters writers(target_, module, request.is_harness);
    // As in a shared library, the exported symbols that are not hidden are reached by the rules for imports.
    codegen::BackEnd(target_, module,
                     {.for_shared_library = request.is_harness || request.is_position_independent,
                      .observer = &recorder,
                      .checks_allocation = true})
        .write_module(writers);
    compiled.assembly = writers.finish();
    compiled.object = writers.finish_object();
  } catch (const InputError& error) {
    // What is missing is the fault of no rule that is there.
    compiled.functions.clear();
    throw Trouble(error.what());
  } catch (const InternalError& error) {
    throw Trouble(error.what());
  }
}

}  // namespace tessera::cli::target_test
