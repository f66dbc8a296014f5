#pragma once

#include <algorithm>
#include <any>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <filesystem>
#include <format>
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <thread>
#include <variant>
#include <vector>

// libstdc++ 16 declares this instantiation itself, but only in C++20. Without it, each file that calls std::format
// compiles every formatter, which takes three seconds. formatting.cpp has the definition.
#if _GLIBCXX_RELEASE == 16
#define LIMEN_VFORMAT_INSTANTIATION                                                 \
  template std::__format::_Sink_iter<char> std::__format::__do_vformat_to<char, 1>( \
      std::__format::_Sink_iter<char>, std::string_view, std::format_context&)
extern LIMEN_VFORMAT_INSTANTIATION;
#endif
