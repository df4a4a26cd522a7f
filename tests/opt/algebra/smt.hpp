// The IR's integer operators and the arithmetic of descriptions in SMT-LIB, and rewrite rules as questions.
#pragma once

#include <string>
#include <vector>

#include "mdesc/grammar.hpp"

namespace tessera::smt {

struct Meaning {
  std::string value;
  std::string is_defined = "true";
};

std::string number(std::int64_t value, unsigned width = 64);
/// `source` is the type of the first operand.
Meaning meaning(ir::Op op, ir::Type type, ir::Type source, const std::vector<std::string>& operands);
std::string meaning(const mdesc::Primitive& primitive, const std::string& a, const std::string& b);

/// Each is a script that can be satisfied only by an input on which the rule is wrong. Together they cover
/// all inputs. None is made for types that hold a float.
std::vector<std::string> refutations(const mdesc::Rewrite& rule, const mdesc::Typing& typing,
                                     const mdesc::Grammar& grammar);

/// Z3's answer to each script: "sat", "unsat" or "unknown".
std::vector<std::string> solve(const std::vector<std::string>& scripts);

}  // namespace tessera::smt
