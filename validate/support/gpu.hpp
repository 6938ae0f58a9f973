// All of the tests' support that a .cu file may include: the rest holds a std::variant, which is beyond
// CUDA 12.2.
#pragma once

#include <gtest/gtest.h>

#include <string>

namespace dwarfbench::test {

std::string why_no_gpu();  // "" if there is one

}  // namespace dwarfbench::test

#define SKIP_WITHOUT_GPU() \
  if (const std::string why = ::dwarfbench::test::why_no_gpu(); !why.empty()) GTEST_SKIP() << why
