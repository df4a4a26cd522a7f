// A grammar in iburg's format as it is written, before any name is looked up.
#pragma once

#include "mdesc/syntax.hpp"

namespace tessera::mdesc::burg {

using syntax::Word;

struct Number {
  Location location = Location::none;
  std::uint64_t value = 0;
};

struct Term {
  Word name;
  Number number;
};

struct Tree {
  Word name;
  std::vector<Tree> operands;
};

struct Rule {
  Word nonterminal;
  Tree pattern;
  Number number;
  Number cost;
};

struct Specification {
  std::vector<std::string> heads;  ///< Each stood between `%{` and `%}`.
  std::vector<Word> starts;
  std::vector<Term> terms;
  std::vector<Rule> rules;
  std::string tail;
};

/// Throws `Mistake` at the first syntax error.
Specification parse(const SourceFile& file);

}  // namespace tessera::mdesc::burg
