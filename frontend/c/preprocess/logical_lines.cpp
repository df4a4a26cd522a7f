#include "frontend/c/preprocess/logical_lines.hpp"

#include <algorithm>

namespace tessera::c {

LogicalLines::LogicalLines(const SourceFile& file, bool has_trigraphs)
    : file_(file),
      text_(file.text),
      has_trigraphs_(has_trigraphs),
      next_splice_(find_splice()),
      next_trigraph_(find_trigraph()) {}

std::string_view LogicalLines::next_stretch() {
  origins_.clear();
  if (next_splice_ < offset_) next_splice_ = find_splice();
  if (next_trigraph_ < offset_) next_trigraph_ = find_trigraph();

  const std::size_t first = offset_;
  const std::size_t obstacle = std::min(next_splice_, next_trigraph_);
  offset_ = obstacle == text_.npos ? text_.size() : text_.rfind('\n', obstacle) + 1;
  if (offset_ > first || obstacle == text_.npos) return text_.substr(first, offset_ - first);
  copy_line();
  return copy_;
}

std::size_t LogicalLines::find_splice() const {
  std::size_t at = text_.find('\\', offset_);
  while (at != text_.npos && line_end_length(at + 1) == 0) at = text_.find('\\', at + 1);
  return at;
}

std::size_t LogicalLines::find_trigraph() const {
  std::size_t at = has_trigraphs_ ? text_.find('?', offset_) : text_.npos;
  while (at != text_.npos && trigraph_at(at) == 0) at = text_.find('?', at + 1);
  return at;
}

/// What the trigraph at `offset` stands for, or 0 if there is none.
char LogicalLines::trigraph_at(std::size_t offset) const {
  constexpr std::string_view endings = "=(/)'<!>-";
  constexpr std::string_view meanings = "#[\\]^{|}~";
  if (!has_trigraphs_ || offset + 2 >= text_.size() || text_.substr(offset, 2) != "??") return 0;
  const std::size_t which = endings.find(text_[offset + 2]);
  return which == endings.npos ? 0 : meanings[which];
}

/// The length of the newline at `offset` with the blanks before it, which gcc too ignores; 0 if there is
/// none.
std::size_t LogicalLines::line_end_length(std::size_t offset) const {
  const std::size_t end = text_.find_first_not_of(" \t\r", offset);
  return end != text_.npos && text_[end] == '\n' ? end + 1 - offset : 0;
}

void LogicalLines::copy_line() {
  copy_.clear();
  while (offset_ < text_.size() && text_[offset_] != '\n') {
    const char* const origin = &text_[offset_];
    const char replacement = *origin == '?' ? trigraph_at(offset_) : '\0';
    const char character = replacement != 0 ? replacement : *origin;
    offset_ += replacement != 0 ? 3 : 1;
    if (const std::size_t spliced = character == '\\' ? line_end_length(offset_) : 0) {
      offset_ += spliced;
    } else {
      copy_ += character;
      origins_.push_back(origin);
    }
  }
  copy_ += '\n';
  origins_.resize(copy_.size() + 1, text_.data() + offset_);
  offset_ = std::min(offset_ + 1, text_.size());
}

}  // namespace tessera::c
