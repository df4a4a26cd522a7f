#include <sstream>

#include "fixture.hpp"

namespace tessera::c {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class DiagnosticsTest : public FrontEndTest {
 protected:
  struct Case {
    const char* source;  ///< An `@` stands before the token at fault.
    const char* message;
  };

  /// Each source gets the message first, and no further error.
  void expect(const std::string& severity, std::initializer_list<Case> cases) {
    for (const Case& item : cases) {
      std::string source = item.source;
      const std::size_t at = source.find('@');
      const std::string text = messages_about(source.erase(at, 1));
      EXPECT_THAT(text, StartsWith("test.c:1:" + std::to_string(at + 1) + ": " + severity + ": " +
                                   item.message + "\n"));
      EXPECT_EQ(text.find(": error: ", text.find('\n')), std::string::npos) << text;
    }
  }

  std::vector<int> lines_with_errors(const std::string& source) {
    std::vector<int> lines;
    std::istringstream text(messages_about(source));
    for (std::string line; std::getline(text, line);) {
      if (line.find(": error: ") != std::string::npos) {
        lines.push_back(std::stoi(line.substr(line.find(':') + 1)));
      }
    }
    return lines;
  }
};

TEST_F(DiagnosticsTest, FaultyDeclarations) {
  expect("error",
         {
             {"int x; char @x;", "conflicting types for 'x': 'char'"},
             {"int f() { return 0; } int @f() { return 1; }", "redefinition of 'f'"},
             {"static int x; int @x;", "a non-static declaration of 'x' follows a static one"},
             {"int x; static int @x;", "a static declaration of 'x' follows a non-static one"},
             {"typedef int T; typedef long @T;", "conflicting types for 'T'"},
             {"typedef int T; int @T;", "'T' is redeclared as a different kind of symbol"},
             {"struct S { int a; }; struct @S { int a; };", "redefinition of tag 'S'"},
             {"struct S { int a; }; union @S x;", "'S' is the wrong kind of tag"},
             {"struct S { int a; int @a; };", "duplicate member 'a'"},
             {"struct S { struct S @s; };", "the member has incomplete type 'struct S'"},
             {"struct S { int @f(); };", "the member has function type 'int ()'"},
             {"struct S { int @a[]; int b; };", "flexible array member 'a' is not at the end of its struct"},
             {"struct S { int @a[]; };", "flexible array member 'a' is the only named member"},
             {"union U { int b; int @a[]; };", "flexible array member 'a' is in a union"},
             {"struct S { int @a: 33; };", "the width of bit-field 'a' exceeds its type"},
             {"struct S { int @a: -1; };", "bit-field 'a' has a negative width"},
             {"struct S { int @a: 0; };", "named bit-field 'a' has a width of 0"},
             {"struct S { float @a: 1; };",
              "bit-field 'a' has type 'float', which is not a supported integer type"},
             {"struct S { @static int a; };", "member 'a' may have only type specifiers and qualifiers"},
             {"int n; struct S { int a: @n; };", "the width of a bit-field is not an integer constant"},
             {"int n; int @a[n];", "'a' has a variably modified type at file scope"},
             {"int a@[-1];", "the size of array 'a' is negative"},
             {"int a@[1.0];", "the size of array 'a' is not an integer"},
             {"int a@[2][];", "an array's element has incomplete type 'int []'"},
             {"void a@[2];", "an array's element has incomplete type 'void'"},
             {"int a@[2]();", "an array's element has function type 'int ()'"},
             {"int f@()[2];", "'f' is declared as a function that returns an array"},
             {"int f@()();", "'f' is declared as a function that returns a function"},
             {"int f(void@, int);", "'void' must be the only parameter"},
             {"int f(const void@);", "'void' as the only parameter cannot be qualified"},
             {"int f(void @x) { return 0; }", "the parameter has incomplete type 'void'"},
             {"int f(@...);", "expected a type before '...'"},
             {"int f(static int @a);", "parameter 'a' has a storage class"},
             {"void @v;", "'v' has incomplete type 'void'"},
             {"long long @long x;", "one 'long' too many"},
             {"@short long x;", "two or more data types in one declaration"},
             {"static @extern int x;", "a declaration has only one storage class"},
             {"auto int @x;", "'x' is declared 'auto' or 'register' at file scope"},
             {"typedef int @T = 1;", "'T' is not an object, and cannot be initialized"},
             {"@restrict int x;", "'restrict' needs a pointer to an object, not 'int'"},
             {"_Alignas(@3) int x;", "an alignment must be a power of 2, and at most 268435456"},
             {"_Alignas(1) int @x;", "'_Alignas' cannot reduce the alignment of 'x'"},
             {"typedef _Alignas(8) int @T;", "'_Alignas' is applied to typedef 'T'"},
             {"_Alignas(8) void @f();", "'_Alignas' is applied to function 'f'"},
             {"struct S { _Alignas(8) int @a: 2; };", "'_Alignas' is applied to a bit-field"},
             {R"c(@_Static_assert(0, "no");)c", "static assertion failed: no"},
             {R"c(int n; _Static_assert(@n, "no");)c",
              "the condition of a static assertion is not an integer constant"},
             {"int x = @y;", "'y' is undeclared"},
             {"int y; int x = @y;", "the initializer of a static object is not constant"},
             {"int x = {@};", "the initializer of a scalar is empty"},
             {"int a[2] = {@[2] = 1};", "an index in an initializer is outside the array"},
             {"int a[2] = {.@x = 1};", "'int [2]' has no member named 'x'"},
             {"struct S { int a; } s = {@[0] = 1};",
              "an index stands in the initializer of 'struct S', which is not an array"},
             {"struct S { int a; } s = @1;", "'struct S' cannot be initialized from 'int'"},
             {"void f@(int a[*]) {}", "'[*]' may stand only in a prototype"},
             {"int a@[static 1];",
              "'static' and qualifiers may stand only in the first brackets of a parameter"},
             {"struct S; int x = @sizeof(struct S);",
              "invalid application of 'sizeof' to incomplete type 'struct S'"},
             {"enum { A = @1.0 };", "the value of an enumerator is not an integer constant"},
             {"enum { A = 2147483647, @B };", "overflow in enumeration values"},
             {"int x = @1.0e;", "invalid suffix 'e' on a floating constant"},
             {"int x = @0x1.0;", "a hexadecimal floating constant needs an exponent"},
             {"int x = @09;", "invalid digit '9' in octal constant"},
             {"int x = @1uu;", "invalid suffix 'uu' on integer constant"},
             {"int x =@'';", "empty character constant"},
             {R"c(char* p = u"a" @U"b";)c", "cannot join string literals with different prefixes"},
             {"int f(a) int @b; { return 0; }",
              "'b' is declared as a parameter, but there is no such parameter"},
             {"int f(int); int @f() { return 0; }",
              "the number of parameters of 'f' does not match its prototype"},
             {"int f(int); int f(a) double @a; { return 0; }",
              "parameter 'a' does not match the prototype, where it is 'int'"},
             {"typedef int F(); F f @{ return 0; }", "expected ';' before '{'"},
             {"int a@[1ull << 63];", "array 'a' is too large"},
             {"int x = (@{ 1; });", "a statement expression needs a function around it"},
             {"static int @x __attribute__((weak));", "weak symbol 'x' must have external linkage"},
             {"int x __attribute__((mode(@SF)));", "mode 'SF' does not suit type 'int'"},
             {R"c(int x asm("a"); int @y asm("a") = 1;)c", "symbol 'a' is already defined"},
             {"@_Atomic(int[2]) x;", "'_Atomic' is applied to type 'int [2]'"},
             {"_Atomic(@const int) x;", "'_Atomic' is applied to qualified type 'const int'"},
         });
}

TEST_F(DiagnosticsTest, FaultyFunctions) {
  expect(
      "error",
      {
          {"void f() { static void @g(); }", "invalid storage class for function 'g'"},
          {"void f() { extern int @x = 1; }", "'x' has both 'extern' and an initializer"},
          {"void f(_Alignas(8) int @x);", "an alignment is specified for parameter 'x'"},
          {"void f(int n) { int @a[n] = {1}; }", "a variable-length array cannot be initialized"},
          {"void f(int n) { static int @a[n]; }",
           "the size of 'a' is not constant, though its storage is static"},
          {"void f(int n) { goto @l; int a[n]; l:; }",
           "jump into the scope of 'a', which has a variably modified type"},
          {"void f() { goto @l; ({ l: 1; }); }", "jump into a statement expression"},
          {"void f() { @break; }", "'break' is not within a loop or a switch"},
          {"void f() { @continue; }", "'continue' is not within a loop"},
          {"void f() { @case 1:; }", "'case' is not within a switch"},
          {"void f(int x) { switch (x) { case 1: @case 1:; } }", "duplicate case value"},
          {"void f(int x) { switch (x) { default: @default:; } }", "the switch has a second 'default'"},
          {"void f(int x) { switch (x) { case @x:; } }", "a case label is not an integer constant"},
          {"void f(float x) { switch (@x) {} }", "a switch needs an integer, not 'float'"},
          {"void f() { goto @l; }", "label 'l' is used but not defined"},
          {"void f() { l: @l:; }", "duplicate label 'l'"},
          {"void f() { goto @* 1.0; }", "a computed goto needs a pointer, not 'double'"},
          {"struct S { int a; }; int f(struct S s) { return @s; }",
           "incompatible types in 'return': cannot convert 'struct S' to 'int'"},
          {"struct S { int a; }; void f(struct S s) { if (@s) ; }",
           "a scalar is required here, not 'struct S'"},
          {"struct S { int a; }; void f(struct S s) { @-s; }",
           "invalid operand to unary '-' (have 'struct S')"},
          {"struct S { int a; }; void f(struct S s) { s @+ 1; }",
           "invalid operands to '+' (have 'struct S' and 'int')"},
          {"struct S { int a; }; void f(struct S s) { (@int)s; }", "cannot cast 'struct S' to 'int'"},
          {"struct S { int a; }; void f(struct S s) { s@->a; }",
           "the left operand of '->' has type 'struct S', which is not a pointer"},
          {"struct S { int a; }; void f(struct S* s) { s.@a; }",
           "request for member 'a' in 'struct S *', which is not a struct or union"},
          {"struct S { int a; }; void f(struct S s) { 1 @? s: 1; }",
           "type mismatch in a conditional expression: 'struct S' and 'int'"},
          {"struct S { int a; }; struct T { int a; }; void f(struct S s, struct T t) { s = @t; }",
           "incompatible types in assignment: cannot convert 'struct T' to 'struct S'"},
          {"struct S { const int a; }; void f(struct S s) { s @= s; }",
           "the target of '=' is read-only: it has type 'struct S'"},
          {"struct S { int a; }; struct S g(); void f() { g().a @= 1; }",
           "the target of '=' must be an lvalue"},
          {"struct S { int a; }; struct S g(); void f() { @&g(); }",
           "the operand of unary '&' must be an lvalue"},
          {"struct S { int a: 1; }; void f(struct S s) { @&s.a; }",
           "cannot take the address of bit-field 'a'"},
          {"struct S; void f(struct S* p) { @*p; }", "the value has incomplete type 'struct S'"},
          {"struct S; void f(struct S* p) { p @+ 1; }",
           "arithmetic on a pointer to incomplete type 'struct S'"},
          {"struct S; void f(struct S* p) { p->@a; }", "the operand has incomplete type 'struct S'"},
          {"struct S; struct S g(); void f() { g@(); }", "the result has incomplete type 'struct S'"},
          {"void f() { int a[2], b[2]; a @= b; }", "the target of '=' is an array"},
          {"void f() { register int a; @&a; }", "cannot take the address of register variable 'a'"},
          {"void f(int a) { a@[1]; }",
           "the subscripted value is neither an array nor a pointer to an object"},
          {"void f(int* a) { a@[1.0]; }", "the array subscript is not an integer"},
          {"void f(int* a) { double d = @a; }",
           "incompatible types in initialization: cannot convert 'int *' to 'double'"},
          {"void f(int a) { a@(); }", "the called object has type 'int', which is not a function"},
          {"void g(int); void f() { g@(); }", "too few arguments: the function takes 1, not 0"},
          {"void g(int); void f() { g@(1, 2); }", "too many arguments: the function takes 1, not 2"},
          {"void g(void); void f() { g@(1); }", "too many arguments: the function takes 0, not 1"},
          {"void g(int, ...); void f() { g@(); }", "too few arguments: the function takes at least 1, not 0"},
          {"void g(); void f() { g(g@()); }", "the argument has incomplete type 'void'"},
          {"void f() { (@int())1; }", "the cast has function type 'int ()'"},
          {"void f(void* p) { *p @= 1; }", "the target has incomplete type 'void'"},
          {"void f() { @foo x; }", "unknown type name 'foo'"},
          {"typedef int T; void f() { T @+ 1; }", "expected a declarator before '+'"},
          {"typedef int T; void f() { int x = @T; }", "expected an expression, but 'T' names a type"},
          {"void f() { @_Generic(1, char: 1); }", "no '_Generic' association matches type 'int'"},
          {"void f() { _Generic(1, int: 1, @int: 2); }",
           "'_Generic' lists two compatible types: 'int' and 'int'"},
          {"void f() { _Generic(1, default: 1, @default: 2); }", "'_Generic' has a second 'default'"},
          {"void f() { _Generic(1, @void: 1, default: 2); }",
           "the '_Generic' association has incomplete type 'void'"},
          {"void f() { for (static int @i;;) ; }",
           "a 'for' loop may declare only automatic variables, which 'i' is not"},
          {"void f() { if (1) @int x; }", "expected an expression before 'int'"},
          {"void f() { __builtin_va_list a; @__builtin_va_start(a, a); }",
           "'__builtin_va_start' is used in a function with fixed arguments"},
          {"void f(int a, ...) { __builtin_va_arg(a, @int); }",
           "'__builtin_va_arg' needs an argument of type 'va_list'"},
          {"void f() { @__builtin_expect(1); }", "too few arguments: the function takes 2, not 1"},
          {"void f(int x) { @__builtin_isnan(x); }", "'__builtin_isnan' needs a floating argument"},
          {"void f(int x) { __builtin_choose_expr(@x, 1, 2); }",
           "the first argument of '__builtin_choose_expr' is not an integer constant"},
          {"void f() { __auto_type @x; }", "'__auto_type' needs an initializer"},
          {"void f() { __auto_type* @x = 0; }", "'__auto_type' needs a plain identifier with an initializer"},
          {"void f() { __auto_type x = 1, @y = 2; }", "'__auto_type' takes only one declarator"},
          {"struct S { int n; int a[]; }; void f() { struct S s = {1, {@2}}; }",
           "a flexible array member can be initialized only in the outermost struct of a static object"},
          {"void f() { (@void){1}; }", "the initialized object has incomplete type 'void'"},
          {"void f() { sizeof(int @x); }", "unexpected name 'x' in a type"},
          {"void f() { (@static int)1; }", "a type name may hold only type specifiers and qualifiers"},
      });
}

TEST_F(DiagnosticsTest, WhatIsNotSupportedIsRefused) {
  expect("error", {
                      {"void f() { _Thread_local int @x; }",
                       "thread-local 'x' must be 'static' or 'extern' inside a function"},
                      {"struct S { __int128 @a : 3; };",
                       "bit-field 'a' has type '__int128', which is not a supported integer type"},
                      {"typedef int V __attribute__((vector_size(16))); V v = {@1, 2};",
                       "values of type 'int vector_size(16)' are not supported"},
                      {"struct S { __float128 a; }; void f(struct S @s) {}",
                       "passing 'struct S' by value is not supported, because of the type of a member"},
                      {"void f() __attribute__((@naked));", "attribute 'naked' is not supported"},
                      {R"c(void f() __attribute__((optimize(2, @"wrapv")));)c",
                       "attribute 'optimize' cannot change what a function means"},
                      {R"c(int x __attribute__((visibility(@"protected")));)c",
                       R"c(visibility "protected" is not supported)c"},
                      {R"c(void f() { asm(@"nop"); })c", "inline assembly is not supported"},
                      {R"c(static inline void g() { asm(@"nop"); } void f() { g(); })c",
                       "inline assembly is not supported"},
                      {"void f() { void g() @{} }", "nested functions are not supported"},
                      {"void f() { @__builtin_return_address(0); }",
                       "the built-in function '__builtin_return_address' is not supported"},
                  });
}

TEST_F(DiagnosticsTest, AttributesAndBuiltInsAreChecked) {
  expect(
      "error",
      {
          {"void g(int*); void f() { goto @in; int x __attribute__((cleanup(g))); in:; }",
           "jump into the scope of 'x', which has a cleanup"},
          {"int g; void f() { int x __attribute__((@cleanup(g))); }",
           "attribute 'cleanup' needs the name of a function"},
          {R"c(void f() { int @x __attribute__((section("a"))); })c",
           "'x' has an attribute that only a function or a static object can have"},
          {R"c(int x __attribute__((@section("a\n")));)c",
           "attribute 'section' needs a name in a string, without quotes, backslashes or control characters"},
          {R"c(int @f() __attribute__((alias("f")));)c",
           "'f' is an alias of 'f', which this file does not define"},
          {R"c(int g, @f() __attribute__((alias("g")));)c",
           "'f' is an alias of 'g', which is another kind of symbol"},
          {"void f() __attribute__((constructor(@-1)));", "a priority must be from 0 to 65535"},
          {"int f(_Complex float z) { return z @< 1; }",
           "invalid operands to '<' (have '_Complex float' and 'int')"},
          {"void f() { @__sync_lock_release(0); }",
           "'__sync_lock_release' needs a pointer to a number, a pointer, a struct or a union"},
          {"void f(float* p) { @__atomic_fetch_or(p, 1, 0); }",
           "'__atomic_fetch_or' needs a pointer to an integer or a pointer"},
          {"void f(_Bool* p) { @__builtin_add_overflow(1, 1, p); }",
           "'__builtin_add_overflow' needs integers, and a result that is no '_Bool' or enumeration"},
      });
}

TEST_F(DiagnosticsTest, WhatGccToleratesIsAWarning) {
  expect(
      "warning",
      {
          {"int @a[];", "array 'a' is assumed to have one element"},
          {"int x = {1, @2};", "excess elements in an initializer"},
          {R"c(char a[1] = @"abc";)c", "the string is too long for the array"},
          {"void f() { @return 1; }", "'return' has a value, in a function that returns 'void'"},
          {"int f() { @return; }", "'return' has no value, in a function that returns 'int'"},
          {"void f(int* a, char* b) { a @== b; }",
           "comparison of distinct pointer types 'int *' and 'char *'"},
          {"void f(int* a) { a @< 1; }", "comparison between a pointer and an integer"},
          {"void f(int* a, int i) { i @+= a; }",
           "assignment makes integer 'int' from pointer 'int *' without a cast"},
          {"void f(int* a) { a @-= a; }",
           "assignment makes pointer 'int *' from integer 'long' without a cast"},
          {"@int;", "the declaration declares nothing"},
          {"inline int @x;", "variable 'x' is declared 'inline'"},
          {"void f() { @g(); } void g() {}", "implicit declaration of function 'g'"},
          {"static int @f(); int g() { return f(); }", "'f' is used but never defined"},
          {"double d = @1e999; char c = 300; unsigned u = -1;", "the constant exceeds the range of 'double'"},
          {"void f(struct @S { int a; } s) { struct S t = s; }",
           "'struct S' is declared inside a parameter list, and is not visible outside it"},
          {"int* p = @1; int q = (void*)0;",
           "initialization makes pointer 'int *' from integer 'int' without a cast"},
          {"int x __attribute__((@unheard_of));", "unknown attribute 'unheard_of' is ignored"},
          {"void f(const char* c) { char* p = @c; }",
           "initialization discards qualifiers in converting 'const char *' to 'char *'"},
          {"void f(int* a) { float* p = @a; }",
           "initialization converts between incompatible pointer types 'int *' and 'float *'"},
          {"@f() { return 0; }", "the type of 'f' defaults to 'int'"},
      });
}

TEST_F(DiagnosticsTest, UnsupportedThingsMayBeDeclared) {
  EXPECT_EQ(messages_about(R"(
    __float128 root(__float128);
    struct Wide { __float128 value; } a, b;
    extern _Thread_local int error_number;
    static inline void halt(void) { __asm__("halt"); }
    void copy(void) { a = b; })"),
            "");
}

TEST_F(DiagnosticsTest, OneRunReportsEachFaultOnce) {
  EXPECT_THAT(lines_with_errors(R"(int a = ;
    struct S { int first
               int second; };
    int f(struct S s) {
      int x = missing + 1;
      if (x + ) { return 1; } else { return 2; }
      x = missing * s.second
      return s.third;
    }
    unknown u;
    int g(void) { return u.anything + f(u); })"),
              testing::ElementsAre(1, 2, 5, 6, 7, 8, 10));
}

TEST_F(DiagnosticsTest, AnUnfinishedFunctionIsReported) {
  EXPECT_THAT(messages_about("void f(void) { f();"), HasSubstr("expected '}' at the end of the input"));
}

TEST_F(DiagnosticsTest, ARedeclarationPointsToTheFirst) {
  EXPECT_THAT(messages_about("int x;\nlong x;"),
              HasSubstr("test.c:1:5: note: 'x' was declared here as 'int'"));
}

}  // namespace
}  // namespace tessera::c
