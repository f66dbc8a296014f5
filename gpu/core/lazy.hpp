#pragma once

#include <any>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <typeindex>

namespace limen {

/// A value computed on first use, by any thread, and shared by all copies.
template <class T>
class Lazy {
 public:
  const T& get_value(auto&& compute) const {
    const std::scoped_lock lock(state_->mutex);
    if (!state_->value) state_->value.emplace(compute());
    return *state_->value;
  }

 private:
  struct State {
    std::mutex mutex;
    std::optional<T> value;
  };
  std::shared_ptr<State> state_ = std::make_shared<State>();
};

/// Like Lazy, with one value for each type.
class LazyByType {
 public:
  template <class T>
  const T& get_value(auto&& compute) const {
    return std::any_cast<const T&>(get_slot(typeid(T)).get_value(compute));
  }

 private:
  const Lazy<std::any>& get_slot(std::type_index type) const {
    const std::scoped_lock lock(state_->mutex);
    return state_->slots[type];
  }

  struct State {
    std::mutex mutex;
    std::map<std::type_index, Lazy<std::any>> slots;
  };
  std::shared_ptr<State> state_ = std::make_shared<State>();
};

}  // namespace limen
