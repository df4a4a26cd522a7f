#include "cli/gcc_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>

#include "cli/tools.hpp"
#include "support/source_files.hpp"

namespace tessera::cli {
namespace {

constexpr unsigned file_limit = 2000;

void read_files(const Words& given, Words& words, unsigned& file_count) {
  for (const std::string& word : given) {
    if (!word.starts_with('@')) {
      words.push_back(word);
      continue;
    }
    if (++file_count > file_limit)
      throw UsageError(
          fmt::format("more than {} files of flags are read; does '{}' name itself?", file_limit, word));
    const std::string text = boost::replace_all_copy(SourceFiles().load(word.substr(1)).text, "\r\n", "\n");
    read_files(split_words(text), words, file_count);
  }
}

/// The flags after `-Wp,`. There, `-MD` and `-MMD` take their file.
void add_preprocessor_flags(std::string_view list, Words& words) {
  Words flags;
  boost::split(flags, list, boost::is_any_of(","));
  if (flags.size() > 1 && (flags[0] == "-MD" || flags[0] == "-MMD")) flags.insert(flags.begin() + 1, "-MF");
  words.insert(words.end(), flags.begin(), flags.end());
}

}  // namespace

Words plain_words(const Words& arguments) {
  constexpr auto joined =
      std::to_array<std::string_view>({"-isystem", "-iquote", "-idirafter", "-include", "-MF", "-MT", "-MQ"});
  constexpr auto with_value = std::to_array<std::string_view>({"-o", "-I", "-D", "-U", "-L", "-l", "-x"});
  Words given;
  unsigned file_count = 0;
  read_files(arguments, given, file_count);

  Words words;
  for (auto word = given.begin(); word != given.end(); ++word) {
    const bool has_next = word + 1 != given.end();
    const auto start =
        std::ranges::find_if(joined, [&](std::string_view flag) { return word->starts_with(flag); });
    if (start != joined.end() && (has_next || *word != *start)) {
      const std::string value = *word == *start ? *++word : word->substr(start->size());
      words.push_back(fmt::format("-{}={}", *start, value));
    } else if (has_next && std::ranges::count(with_value, *word) > 0) {
      words.insert(words.end(), {*word, word[1]});
      ++word;
    } else if (has_next &&
               (*word == "-Xlinker" || *word == "-z" || *word == "-u" || *word == "-T" || *word == "-e")) {
      if (*word != "-Xlinker") words.push_back("--linker-flag=" + *word);
      words.push_back(*word == "-Xlinker" ? "--linker-flag=--for-linker=" + word[1]
                                          : "--linker-flag=" + word[1]);
      ++word;
    } else if (word->starts_with("-Wp,")) {
      add_preprocessor_flags(std::string_view(*word).substr(word->find(',') + 1), words);
    } else {
      words.push_back(*word);
    }
  }
  return words;
}

}  // namespace tessera::cli
