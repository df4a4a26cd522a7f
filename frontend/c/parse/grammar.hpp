// What the parts of the grammar share: the terminals, and the rules that one part defines and others use.
//
// Actions have effects, so no rule backtracks over one: the first token or a lookahead picks the production,
// and `>` commits to it.
#pragma once

#include "frontend/c/parse/lookahead.hpp"
#include "frontend/c/sema/analysis.hpp"
#include "support/token_parser.hpp"

namespace tessera::c::grammar {

using namespace parsing;
using x3::eps;
using x3::rule;

using Iterator = const Token*;
using Context = parsing::Context<Analysis>;

#define TOKEN(identifier, spelling) inline constexpr OfKind<Token> identifier{TokenKind::identifier};
#include "frontend/c/preprocess/tokens.def"
#undef TOKEN

/// An identifier, as an attribute.
inline constexpr OfClass<Token, is_one_of<TokenKind::identifier>> name{"an identifier"};
inline constexpr Peek<Token> here{};

inline constexpr auto nested = within<TreeHeight::Level>;
inline constexpr auto scoped = within<Scopes::Inner>;

// expressions.cpp
inline constexpr rule<class ExpressionRule, ExprId> expression{"an expression"};
inline constexpr rule<class AssignmentRule, ExprId> assignment{"an expression"};
inline constexpr rule<class ConditionalRule, ExprId> conditional{"an expression"};
inline constexpr rule<class StringLiteralRule, ExprId> string_literal{"a string literal"};

// keyword_expressions.cpp
inline constexpr rule<class KeywordExpressionRule, ExprId> keyword_expression{"an expression"};

// initializers.cpp
inline constexpr rule<class InitializerRule> initializer{"an initializer"};
inline constexpr rule<class CompoundLiteralRule, ExprId> compound_literal{"a compound literal"};

// specifiers.cpp
inline constexpr rule<class SpecifiersRule, Specifiers> specifiers{"a type"};
inline constexpr rule<class AttributesRule, Attributes> attributes{"an attribute"};

// tags.cpp
inline constexpr rule<class TagSpecifierRule, TagSpecifier> tag_specifier{"a type"};

// declarators.cpp
inline constexpr rule<class FullDeclaratorRule, Declarator> full_declarator{"a declarator"};
inline constexpr rule<class TypeNameRule, TypeName> type_name{"a type"};

// declarations.cpp
inline constexpr rule<class DeclarationRule, Declaration> declaration{"a declaration"};
inline constexpr rule<class StaticAssertionRule> static_assertion{"'_Static_assert'"};

// statements.cpp
inline constexpr rule<class BlockItemsRule, List<StmtId>> block_items{"a statement"};
inline constexpr rule<class StatementExpressionRule, ExprId> statement_expression{"'{'"};

// assembly.cpp
inline constexpr rule<class AssemblyRule, Assembly> assembly{"'asm'"};

BOOST_SPIRIT_DECLARE(decltype(expression), decltype(assignment), decltype(conditional),
                     decltype(string_literal), decltype(keyword_expression), decltype(initializer),
                     decltype(compound_literal), decltype(specifiers), decltype(attributes),
                     decltype(tag_specifier), decltype(full_declarator), decltype(type_name),
                     decltype(declaration), decltype(static_assertion), decltype(block_items),
                     decltype(statement_expression), decltype(assembly))

}  // namespace tessera::c::grammar
