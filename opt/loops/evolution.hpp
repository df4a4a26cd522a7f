#pragma once

#include "opt/loops/preheaders.hpp"
#include "opt/scalar/node_maker.hpp"

namespace tessera::opt {

/// The value in round N, from 0, is terms[0] + terms[1] * N + terms[2] * N * (N - 1) / 2, with wrap-around.
/// There are one to three terms, or none if nothing is known.
using Terms = Values;

constexpr bool is_inclusive(Op op) {
  return op == Op::le || op == Op::ge || op == Op::ule || op == Op::uge;
}

/// A parameter that grows by a constant, and that the loop's last branch compares with an invariant.
struct Counter {
  Value parameter;
  Value next;
  Value start;
  std::int64_t step;
  Value tested;  ///< `parameter` or `next`.
  Op op;         ///< The loop goes on while `tested op limit`.
  Value limit;
  /// The extension under which neither `parameter` nor `next` wraps around, if there is one.
  std::optional<Op> exact_under{};
};

/// How the integers of an innermost loop with one way back change. It puts the terms in the preheader.
class Evolution {
 public:
  /// Nothing for any other loop.
  static std::optional<Evolution> of(const PreparedLoops& prepared, const Loop& loop);

  Value start_of(Value parameter) const;
  /// `none` for anything but a parameter of the header.
  Value next_of(Value parameter) const;
  Terms terms_of(Value value, unsigned depth = 0);
  /// How often the way back is taken, unsigned and in the counter's type, if the loop ends by its last
  /// branch.
  std::optional<Value> rounds_back();
  Value value_in_round(const Terms& terms, Value round);
  /// Gives the new parameter, and its value for the next round.
  std::pair<Value, Value> add_counter(Value start, Value step);
  /// Puts what was made in the preheader.
  void finish() { out.finish_in(preheader); }

  const Loop& loop;
  BlockId preheader;
  Incoming back;
  std::optional<Counter> counter{};
  Appender out;

 private:
  Evolution(const PreparedLoops& prepared, const Loop& loop);

  void find_counter();
  bool is_known_short_of_end(const Counter& found, Op strict) const;
  Terms derive(Value value, unsigned depth);
  Terms sum(Op op, Terms a, const Terms& b);

  const PreparedLoops& prepared_;
  Graph& graph_;
  std::unordered_map<Value, Terms> known_;
};

}  // namespace tessera::opt
