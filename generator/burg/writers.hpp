// The parts of a C file with iburg's interface.
#pragma once

#include "generator/burg/c_text.hpp"
#include "generator/generate.hpp"
#include "generator/table_layout.hpp"

namespace tessera::generator::burg {

/// Without tables, the matcher is dp.
std::string write_file(const mdesc::Grammar& grammar, const std::optional<TableLayout>& tables,
                       const Options& options);

/// Each writes `@entries`, and the macros that labelling.c.in uses.
void write_tables(const mdesc::Grammar& grammar, const TableLayout& tables, CText& out);
void write_dp(const mdesc::Grammar& grammar, const Options& options, CText& out);

/// An element for each number up to the greatest that some item has.
template <class Item, class ElementOf>
std::vector<std::string> by_external_number(const std::vector<Item>& items, const std::string& for_gaps,
                                            const ElementOf& element_of) {
  std::vector<std::string> elements{for_gaps};
  for (unsigned position = 0; position < items.size(); ++position) {
    const std::size_t number = items[position].external_number;
    elements.resize(std::max(elements.size(), number + 1), for_gaps);
    elements[number] = fmt::format("{}", element_of(position));
  }
  return elements;
}

}  // namespace tessera::generator::burg
