#pragma once

#include <map>
#include <mutex>
#include <set>

#include "cli/described/described_target.hpp"
#include "cli/target_test/case.hpp"

namespace tessera::cli::target_test {

using Rules = std::set<unsigned>;

/// A line of assembly, and the rules of the instruction that it belongs to, outermost first.
struct ListedLine {
  std::string text;
  std::vector<unsigned> rules;
};

struct CompiledFunction {
  Rules rules;
  std::vector<ListedLine> listing;
};

struct Compiled {
  /// Empty if the target has no encodings. Otherwise it is what runs, and `assembly` lacks the data.
  std::string object;
  std::string assembly;
  std::map<std::string, CompiledFunction> functions;

  Rules rules() const;
};

struct CompileRequest {
  /// Those in the module, which say in what order to allocate registers.
  std::span<const Case> cases{};
  bool is_harness = true;
  bool lists = false;
  bool optimises = false;
  bool is_position_independent = false;
};

/// Runs the back end, for any thread, and notes the rules that it uses.
class Compiler {
 public:
  explicit Compiler(const DescribedTarget& described);

  /// Throws `Trouble` if the back end does. `compiled` then has the rules that may be the cause.
  void compile(ir::Module module, const CompileRequest& request, Compiled& compiled);
  bool writes_objects() const { return static_cast<bool>(target_.encode); }

 private:
  const DescribedTarget& described_;
  std::mutex mutex_;
  Target target_;
};

}  // namespace tessera::cli::target_test
