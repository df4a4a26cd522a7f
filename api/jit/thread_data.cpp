#include "api/jit/thread_data.hpp"

#include "support/bits.hpp"
#include "support/errors.hpp"

namespace tessera::api {

ThreadData::ThreadData(std::string_view contents, std::size_t alignment)
    : contents_(contents), alignment_(alignment) {
  if (pthread_key_create(&key_, remove_copy) != 0)
    throw InputError("too many modules have thread-local data");
}

ThreadData::~ThreadData() {
  pthread_key_delete(key_);
}

void* ThreadData::address_of(const SymbolPlace* place) {
  ThreadData& data = *place->thread_data;
  auto* const copy = static_cast<Copy*>(pthread_getspecific(data.key_));
  return (copy != nullptr ? *copy : data.add_copy()).start + place->address;
}

ThreadData::Copy& ThreadData::add_copy() {
  const std::scoped_lock lock(mutex_);
  Copy& copy = copies_.emplace_front(Copy{this, std::string(contents_.size() + alignment_, '\0')});
  copy.entry = copies_.begin();
  copy.start =
      reinterpret_cast<char*>(align_up(reinterpret_cast<std::uintptr_t>(copy.bytes.data()), alignment_));
  contents_.copy(copy.start, contents_.size());
  pthread_setspecific(key_, &copy);
  return copy;
}

void ThreadData::remove_copy(void* copy) {
  ThreadData& owner = *static_cast<Copy*>(copy)->owner;
  const std::scoped_lock lock(owner.mutex_);
  owner.copies_.erase(static_cast<Copy*>(copy)->entry);
}

}  // namespace tessera::api
