#include "frontend/c/preprocess/predefined.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>

namespace tessera::c {
namespace {

using ir::Type;

/// The C library's headers erase every attribute unless `__GNUC__` is defined.
constexpr std::string_view compiler_macros = R"(#define __tessera__ 1
#define __VERSION__ "Tessera )" TESSERA_VERSION R"("
#define __GNUC__ 4
#define __GNUC_MINOR__ 2
#define __GNUC_PATCHLEVEL__ 1
#define __NO_INLINE__ 1
#define __STDC__ 1
#define __STDC_HOSTED__ 1
#define __STDC_UTF_16__ 1
#define __STDC_UTF_32__ 1
#define __ATOMIC_RELAXED 0
#define __ATOMIC_CONSUME 1
#define __ATOMIC_ACQUIRE 2
#define __ATOMIC_RELEASE 3
#define __ATOMIC_ACQ_REL 4
#define __ATOMIC_SEQ_CST 5
#define __USER_LABEL_PREFIX__
#define __REGISTER_PREFIX__
#define __CHAR_BIT__ 8
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __ORDER_PDP_ENDIAN__ 3412
#define __FLOAT_WORD_ORDER__ __BYTE_ORDER__
#define __FLT_RADIX__ 2
#define __FLT_EVAL_METHOD__ 0
#define __FINITE_MATH_ONLY__ 0
#define __DECIMAL_DIG__ __LDBL_DECIMAL_DIG__
)";

struct IntegerType {
  std::string_view signed_name;
  std::string_view unsigned_name;
  std::string_view suffix;
  Type type;
};

/// A binary format of IEEE 754. The other limits follow from these two numbers.
struct FloatFormat {
  int precision;
  int max_exponent;
};

FloatFormat format_of(Type type) {
  switch (type) {
    case Type::f32: return {24, 128};
    case Type::f64: return {53, 1024};
    case Type::f80: return {64, 16384};
    default: return {113, 16384};
  }
}

/// How many decimal digits `bits` binary ones are worth, rounded toward zero.
int decimal_digits(int bits) {
  return static_cast<int>(bits * 0.30102999566398120);
}

class Definitions {
 public:
  explicit Definitions(const ir::DataLayout& layout)
      : layout_(layout),
        integers_{{{"int", "unsigned int", "", layout.c_int},
                   {"long int", "long unsigned int", "L", layout.c_long},
                   {"long long int", "long long unsigned int", "LL", Type::i64},
                   {"short int", "short unsigned int", "", Type::i16},
                   {"signed char", "unsigned char", "", Type::i8}}} {
    text_.reserve(12'000);
    text_ = compiler_macros;
  }

  void define(std::string_view name, std::string_view value) { append({"#define ", name, " ", value, "\n"}); }

  void add_standard(Standard standard) {
    if (standard.year >= 1999) {
      define("__STDC_VERSION__", standard.year == 1999   ? "199901L"
                                 : standard.year == 2011 ? "201112L"
                                                         : "201710L");
    }
    define(standard.year >= 1999 ? "__GNUC_STDC_INLINE__" : "__GNUC_GNU_INLINE__", "1");
    if (!standard.is_gnu) define("__STRICT_ANSI__", "1");
  }

  void add_layout() {
    define("__BYTE_ORDER__", layout_.big_endian ? "__ORDER_BIG_ENDIAN__" : "__ORDER_LITTLE_ENDIAN__");
    if (!layout_.char_is_signed) define("__CHAR_UNSIGNED__", "1");
    if (layout_.c_int == Type::i32 && layout_.c_long == Type::i64 && layout_.pointer == Type::i64) {
      define("__LP64__", "1");
      define("_LP64", "1");
    }
    const unsigned biggest = std::max(layout_.alignment(layout_.long_double), layout_.alignment(Type::i64));
    define("__BIGGEST_ALIGNMENT__", std::to_string(biggest));

    if (layout_.pointer == Type::i64) define("__SIZEOF_INT128__", "16");
    for (unsigned size = 1; size <= byte_width(layout_.pointer); size *= 2) {
      define("__GCC_HAVE_SYNC_COMPARE_AND_SWAP_" + std::to_string(size), "1");
    }

    const std::initializer_list<std::pair<std::string_view, Type>> sized = {
        {"SHORT", Type::i16},           {"INT", layout_.c_int},       {"LONG", layout_.c_long},
        {"LONG_LONG", Type::i64},       {"POINTER", layout_.pointer}, {"SIZE_T", layout_.pointer},
        {"PTRDIFF_T", layout_.pointer}, {"WCHAR_T", Type::i32},       {"WINT_T", Type::i32},
        {"FLOAT", Type::f32},           {"DOUBLE", Type::f64},        {"LONG_DOUBLE", layout_.long_double}};
    for (const auto& [name, type] : sized) {
      append({"#define __SIZEOF_", name, "__ ", std::to_string(layout_.size(type)), "\n"});
    }
  }

  void add_integers() {
    add_maximum("INT", integers_[0], true);
    add_maximum("LONG", integers_[1], true);
    add_maximum("LONG_LONG", integers_[2], true);
    add_maximum("SHRT", integers_[3], true);
    add_maximum("SCHAR", integers_[4], true);

    add_typedef("SIZE", layout_.pointer, false);
    add_typedef("PTRDIFF", layout_.pointer, true);
    add_typedef("WCHAR", Type::i32, layout_.wchar_is_signed);
    add_typedef("WINT", Type::i32, false);
    add_typedef("CHAR16", Type::i16, false);
    add_typedef("CHAR32", Type::i32, false);
    add_typedef("SIG_ATOMIC", layout_.c_int, true);
    define("__WCHAR_MIN__", layout_.wchar_is_signed ? "(-__WCHAR_MAX__ - 1)" : "0U");

    add_both_signs("INTPTR", layout_.pointer);
    add_both_signs("INTMAX", Type::i64);
    for (const Type type : {Type::i8, Type::i16, Type::i32, Type::i64}) {
      const std::string bits = std::to_string(ir::bit_width(type));
      const bool is_widened = type != Type::i8 && type < layout_.pointer;
      add_both_signs("INT" + bits, type);
      add_both_signs("INT_LEAST" + bits, type);
      add_both_signs("INT_FAST" + bits, is_widened ? layout_.pointer : type);
    }
  }

  void add_float(std::string_view prefix, Type type, std::string_view suffix) {
    const auto [precision, max_exponent] = format_of(type);
    const int min_exponent = 3 - max_exponent;
    const auto integer = [&](std::string_view name, int value) {
      const std::string digits = std::to_string(value);
      add_property(prefix, name, {value < 0 ? "(" + digits + ")" : digits});
    };
    const auto real = [&](std::string_view name, std::string_view digits, int exponent) {
      add_property(prefix, name, {"0x", digits, "p", std::to_string(exponent), suffix});
    };
    integer("MANT_DIG", precision);
    integer("DIG", decimal_digits(precision - 1));
    integer("DECIMAL_DIG", decimal_digits(precision) + 2);
    integer("MIN_EXP", min_exponent);
    integer("MAX_EXP", max_exponent);
    integer("MIN_10_EXP", decimal_digits(min_exponent - 1));
    integer("MAX_10_EXP", decimal_digits(max_exponent));
    for (const std::string_view feature : {"HAS_DENORM", "HAS_INFINITY", "HAS_QUIET_NAN"}) {
      integer(feature, 1);
    }
    real("MAX", "0137"[precision % 4] + std::string(precision / 4, 'f'), max_exponent - precision);
    real("MIN", "1", min_exponent - 1);
    real("EPSILON", "1", 1 - precision);
    real("DENORM_MIN", "1", min_exponent - precision);
  }

  std::string take_text() { return std::move(text_); }

 private:
  void append(std::initializer_list<std::string_view> parts) {
    for (const std::string_view part : parts) text_ += part;
  }

  /// Defines `__PREFIX_NAME__`.
  void add_property(std::string_view prefix, std::string_view name,
                    std::initializer_list<std::string_view> value) {
    append({"#define __", prefix, "_", name, "__ "});
    append(value);
    text_ += '\n';
  }

  void add_maximum(std::string_view prefix, const IntegerType& integer, bool is_signed) {
    const std::string_view ones =
        std::string_view("fffffffffffffff").substr(0, ir::bit_width(integer.type) / 4 - 1);
    const bool promotes_to_int = integer.type < layout_.c_int;
    add_property(prefix, "MAX",
                 {is_signed ? "0x7" : "0xf", ones, is_signed || promotes_to_int ? "" : "U", integer.suffix});
  }

  void add_typedef(std::string_view prefix, Type type, bool is_signed) {
    const IntegerType& integer = *std::find_if(integers_.begin(), integers_.end(),
                                               [&](const IntegerType& known) { return known.type == type; });
    add_property(prefix, "TYPE", {is_signed ? integer.signed_name : integer.unsigned_name});
    add_maximum(prefix, integer, is_signed);
  }

  void add_both_signs(const std::string& prefix, Type type) {
    add_typedef(prefix, type, true);
    add_typedef("U" + prefix, type, false);
  }

  const ir::DataLayout& layout_;
  std::array<IntegerType, 5> integers_;  ///< Of two with one width, a typedef takes the first.
  std::string text_;
};

}  // namespace

std::string predefined_macros(Standard standard, const ir::TargetInfo& target) {
  Definitions definitions(target.layout);
  definitions.add_standard(standard);
  definitions.add_layout();
  definitions.add_integers();
  definitions.add_float("FLT", Type::f32, "F");
  definitions.add_float("DBL", Type::f64, "");
  definitions.add_float("LDBL", target.layout.long_double, "L");
  for (const auto& [name, value] : target.macros) {
    // Strict C leaves a name such as `unix` to the program.
    if (standard.is_gnu || name.starts_with('_')) definitions.define(name, value);
  }
  return definitions.take_text();
}

std::string command_line_directives(const PreprocessOptions& options) {
  std::string text;
  for (const MacroOption& option : options.macros) {
    const std::string_view line = std::string_view(option.text).substr(0, option.text.find('\n'));
    const std::size_t equals = line.find('=');
    if (option.undefines) {
      text += fmt::format("#undef {}\n", line);
    } else {
      // The comment keeps a last backslash from joining two lines.
      text += fmt::format("#define {} {}{}\n", line.substr(0, equals),
                          equals == line.npos ? "1" : line.substr(equals + 1),
                          line.ends_with('\\') ? "/**/" : "");
    }
  }
  for (const std::string& path : options.forced_includes) text += fmt::format("#include \"{}\"\n", path);
  return text;
}

}  // namespace tessera::c
