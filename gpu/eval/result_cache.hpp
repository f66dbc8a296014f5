#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <typeinfo>
#include <unordered_map>

#include "gpu/core/hashing.hpp"

namespace limen {

/// Finds values by key for as long as anyone else owns them. It never extends a value's lifetime, so a result that is
/// no longer displayed frees its memory at once. Thread-safe.
class ResultCache {
 public:
  /// Null if there is no live value of this type under `key`.
  template <class T>
  std::shared_ptr<T> find_value(uint64_t key) const {
    const std::scoped_lock lock(mutex_);
    const auto entry = entries_.find(make_typed_key<T>(key));
    return entry == entries_.end() ? nullptr : std::static_pointer_cast<T>(entry->second.lock());
  }

  template <class T>
  void insert_value(uint64_t key, const std::shared_ptr<T>& value) {
    const std::scoped_lock lock(mutex_);
    if (entries_.size() >= purge_size_) {
      std::erase_if(entries_, [](const auto& entry) { return entry.second.expired(); });
      purge_size_ = std::max(min_purge_size, 2 * entries_.size());
    }
    entries_[make_typed_key<T>(key)] = std::const_pointer_cast<std::remove_const_t<T>>(value);
  }

 private:
  static constexpr size_t min_purge_size = 64;

  template <class T>
  static uint64_t make_typed_key(uint64_t key) {
    return key ^ typeid(T).hash_code();
  }

  mutable std::mutex mutex_;
  std::unordered_map<uint64_t, std::weak_ptr<void>> entries_;
  size_t purge_size_ = min_purge_size;
};

}  // namespace limen
