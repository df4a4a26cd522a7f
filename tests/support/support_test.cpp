#include <gmock/gmock.h>

#include "scratch_folder.hpp"
#include "support/bits.hpp"
#include "support/diagnostics.hpp"
#include "support/interner.hpp"

namespace tessera {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Bits, ExtendAndFit) {
  EXPECT_EQ(sign_extend(0x180, 8), -128);
  EXPECT_EQ(zero_extend(-1, 32), 0xffffffff);
  EXPECT_TRUE(fits_signed(-128, 8) && fits_unsigned(255, 8));
  EXPECT_FALSE(fits_signed(128, 8) || fits_unsigned(-1, 64));
  EXPECT_EQ(align_up(17, 16), 32);
}

TEST(Interner, GivesEachTextOneNameAsItGrows) {
  std::vector<std::string> texts{""};
  for (unsigned number = 0; number < 20'000; ++number) {
    texts.push_back(std::string(number % 19, 'x') + std::to_string(number) + std::string(number % 7, '\0'));
  }
  Interner names;
  for (int round = 0; round < 2; ++round) {
    for (std::uint32_t at = 0; at < texts.size(); ++at) {
      ASSERT_EQ(names.intern(texts[at]), Name{at});
      ASSERT_EQ(names.text(Name{at}), texts[at]);
    }
  }
}

TEST(SourceFiles, FindPlacesInAnyOrder) {
  SourceFiles files;
  files.add("first", "x");
  std::string text;
  for (int line = 0; line < 50; ++line) text += "ab\r\n";
  const SourceFile& file = files.add("second", "\xEF\xBB\xBF" + text);
  for (const unsigned line : {1, 2, 9, 10, 30, 29, 50, 3, 12}) {
    EXPECT_THAT(files.place_of(file.location_of(&file.text[4 * line - 3])),
                FieldsAre("second", line, 2, "ab"));
  }
}

TEST(SourceFiles, RenumberingStartsOnTheNextLineAndEndsWithTheFile) {
  SourceFiles files;
  const SourceFile& file = files.add("a", "1\n2\n3");
  const SourceFile& other = files.add("b", "4");
  files.renumber(file.location_of(&file.text[1]), 70, "c");
  EXPECT_THAT(files.place_of(file.location_of(&file.text[1])), FieldsAre("a", 1, 2, "1"));
  EXPECT_THAT(files.place_of(file.location_of(&file.text[4])), FieldsAre("c", 71, 1, "3"));
  EXPECT_THAT(files.place_of(other.start), FieldsAre("b", 1, 1, "4"));
}

TEST(SourceFiles, RefuseUtf16) {
  EXPECT_THAT([] { SourceFiles().add("a", "\xFF\xFEx"); }, ThrowsMessage<InputError>(HasSubstr("UTF-16")));
}

TEST(Diagnostics, PointAtTheCharacterAndStopAtTheLimit) {
  SourceFiles files;
  Diagnostics diagnostics(files);
  const SourceFile& file = files.add("a", "\té x");
  diagnostics.error(file.location_of(&file.text[4]), "bad");
  diagnostics.treat_warnings({.is_silent = true});
  diagnostics.warning(file.start, "unseen");
  diagnostics.note(file.start, "unseen");
  EXPECT_EQ(diagnostics.text(), "a:1:5: error: bad\n\té x\n\t  ^\n");

  for (unsigned count = 2; count < Diagnostics::error_limit; ++count) diagnostics.error(file.start, "more");
  EXPECT_THROW(diagnostics.error(file.start, "last"), ReportedError);
}

TEST(Files, AreWrittenWholeOrNotAtAll) {
  const ScratchFolder folder;
  const std::string contents(100'000, '\0');
  EXPECT_EQ(read_file(folder.add("a", contents)), contents);
  EXPECT_EQ(read_file(folder.add("a", "")), "");
  EXPECT_THROW(write_file(folder.path("none/b"), "x"), InputError);
  EXPECT_THAT(folder.names(), ElementsAre("a"));
}

TEST(Files, ThatAreAbsentAreToldFromOthers) {
  const ScratchFolder folder;
  EXPECT_EQ(read_file_if_present(folder.path("a")), std::nullopt);
  EXPECT_EQ(read_file_if_present(folder.path()), std::nullopt);
  EXPECT_THAT([&] { read_file(folder.path("a")); }, ThrowsMessage<InputError>(HasSubstr("No such file")));
}

}  // namespace
}  // namespace tessera
