#include "frontend/c/parse/grammar.hpp"

namespace tessera::c::grammar {

constexpr rule<class BracedListRule> braced_list{"'{'"};

// initializer: braced-list | assignment
constexpr auto initializer_def = (&l_brace > braced_list) | assignment[run<&Initializers::add_value>];

// designator: '.' identifier | '[' conditional ('...' conditional)? ']'
constexpr auto designator = (dot > name)[run<&Initializers::designate_member>] |
                            (l_bracket.kept() > conditional > -(ellipsis > conditional) >
                             r_bracket)[run<&Initializers::designate_elements>];

// designation: designator+ '='? | identifier ':'
constexpr auto designation = (+designator >> -equal) | (name >> colon)[run<&Initializers::designate_member>];

// braced-list: '{' (item (',' item)* ','?)? '}'
// item: designation? initializer
constexpr auto item = (designation > initializer) | initializer;
constexpr auto braced_list_def =
    nested[l_brace.kept()[run<&Initializers::open_braces>] > -((item % comma) >> -comma) >
           r_brace.kept()[run<&Initializers::close_braces>]];

// compound-literal: '(' type-name ')' braced-list
constexpr auto compound_literal_def =
    within<Initializers::Frame>[l_paren > type_name[run<&Initializers::begin_literal>] > r_paren >
                                braced_list[make<&Initializers::finish_literal>]];

BOOST_SPIRIT_DEFINE(initializer, braced_list, compound_literal)

BOOST_SPIRIT_INSTANTIATE(decltype(initializer), Iterator, Context)
BOOST_SPIRIT_INSTANTIATE(decltype(compound_literal), Iterator, Context)

}  // namespace tessera::c::grammar
