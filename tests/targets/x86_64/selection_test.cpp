// Which instructions x86-64 gets. The whole programs test that they compute the right thing.
#include <gmock/gmock.h>

#include "../../codegen/c_module.hpp"
#include "x86_64.hpp"

namespace tessera::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::ThrowsMessage;

std::string listing(const std::string& source) {
  return listing_of(source, targets::x86_64::target());
}

TEST(X86Selection, FoldsWholeAddresses) {
  EXPECT_THAT(listing("struct s { long a; int b[9]; }; int f(struct s *p, long i) { return p->b[i]; }"),
              HasSubstr("movl 8(%rdi,%rsi,4), %eax"));
  EXPECT_THAT(listing("static int g[4] = {1}; int f(void) { return g[2]; }"),
              HasSubstr("movl g+8(%rip), %eax"));
  EXPECT_THAT(listing("extern int g; int f(void) { return g; }"), HasSubstr("g@GOTPCREL(%rip)"));
}

TEST(X86Selection, ComputesWithLea) {
  EXPECT_THAT(listing("long f(long a, long b) { return a + b * 8 + 3; }"),
              HasSubstr("leaq 3(%rdi,%rsi,8), %rax"));
}

TEST(X86Selection, UsesMemoryOperands) {
  EXPECT_THAT(listing("int f(int a, int *p) { return a * *p; }"), HasSubstr("imull 0(%rsi), "));
  EXPECT_THAT(listing("double f(double a, double *p) { return a / *p; }"), HasSubstr("divsd 0(%rdi), "));
}

TEST(X86Selection, UpdatesMemoryInPlace) {
  EXPECT_THAT(listing("void f(int *p, long i) { p[i] += 5; }"), HasSubstr("addl $5, 0(%rdi,%rsi,4)"));
  EXPECT_THAT(listing("void f(long *p, long x) { p[1] = x ^ p[1]; }"), HasSubstr("xorq %rsi, 8(%rdi)"));
  EXPECT_THAT(listing("void f(char *p) { *p |= 4; }"), HasSubstr("orb $4, 0(%rdi)"));
  EXPECT_THAT(listing("void f(long *p, long x) { p[1] = x ^ p[2]; }"), HasSubstr("xorq 16(%rdi), "));
}

TEST(X86Selection, LeavesAVolatileLoadAlone) {
  EXPECT_THAT(listing("void f(volatile int *p) { *p += 5; }"), HasSubstr("movl 0(%rdi), "));
}

TEST(X86Selection, ComparesAndBranchesWithoutAValueBetween) {
  EXPECT_THAT(listing("void g(void); void f(int *p) { if (*p < 7) g(); }"),
              HasSubstr("cmpl $7, 0(%rdi)\n\tjge "));
}

TEST(X86Selection, KeepsLocalsInRegisters) {
  EXPECT_THAT(
      listing("long f(int *p, int n) { long s = 0; for (int i = 0; i < n; i++) s += p[i]; return s; }"),
      Not(HasSubstr("%rbp")));
}

TEST(X86Selection, JumpsThroughATableOnlyForDenseCases) {
  const auto with_cases = [](const std::string& last) {
    return listing("int f(int n) { switch (n) { case 1: return 5; case 2: return 3; case 4: return 9; case " +
                   last + ": return 1; } return 0; }");
  };
  EXPECT_THAT(with_cases("6"), ContainsRegex(R"(jmp \*0\(%[a-z0-9]+,%[a-z0-9]+,8\))"));
  EXPECT_THAT(with_cases("6000"), Not(HasSubstr("jmp *")));
}

TEST(X86Selection, KeepsUsersTextOutOfTheAssemblersSyntax) {
  EXPECT_THAT(listing(R"(int f(void) __asm__("a b;c"); int g(void) { return f(); } char s[] = "\"\n.x";)"),
              AllOf(HasSubstr("call \"a b;c\"@PLT"), HasSubstr(".byte 34,10,46,120")));
  EXPECT_THAT([] { listing(R"(int f(void) __asm__("a\nnop"); int g(void) { return f(); })"); },
              ThrowsMessage<InputError>(HasSubstr("cannot be written in assembly")));
}

TEST(X86Selection, RefusesAFrameBeyondItsOffsets) {
  EXPECT_THAT(
      [] { listing("void g(char *); void f(void) { char huge[1L << 31]; g(huge); }"); },
      ThrowsMessage<InputError>(HasSubstr("in function 'f': the stack frame would be 1 GB or larger")));
}

}  // namespace
}  // namespace tessera::testing
