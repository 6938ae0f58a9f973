// Faults for `stress` to find. PLANTED_FAULT names one, as in "cpu memory stuck-at-1": the backend, the
// exercise, and what befalls it. PLANTED_SYSFS names a made-up /sys.

#include <sys/mman.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <thread>

#include "common/base/text.hpp"
#include "common/stress/exercise.hpp"
#ifdef DWARFBENCH_HAS_CUDA
#include "common/gpu/error.cuh"
#endif

namespace dwarfbench::stress {
namespace {

using Bytes = std::span<std::byte>;

void copy([[maybe_unused]] std::string_view backend, std::byte* to, const std::byte* from) {
#ifdef DWARFBENCH_HAS_CUDA
  if (backend == "cuda") {
    CUDA_CHECK(cudaMemcpy(to, from, 1, cudaMemcpyDefault));
    CUDA_CHECK(cudaDeviceSynchronize());
    return;
  }
#endif
  *to = *from;
}

// Two pages become one, as with a broken address line. It keeps the right content for the first.
void alias_pages(Bytes bytes) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  std::byte* first = bytes.data() + page - reinterpret_cast<std::uintptr_t>(bytes.data()) % page;
  static std::FILE* const nameless = std::tmpfile();
  const int file = nameless != nullptr ? fileno(nameless) : -1;
  if (pwrite(file, first, page, 0) != static_cast<ssize_t>(page))
    throw std::logic_error("cannot plant the fault");
  for (std::byte* at : {first, first + 4 * page}) {
    if (mmap(at, page, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0) == MAP_FAILED)
      throw std::logic_error("cannot plant the fault");
  }
}

void tamper(std::string_view backend, std::string_view exercise, Bytes bytes) {
  const std::vector<std::string> words = split(environment("PLANTED_FAULT"), ' ');
  if (words.size() != 3 || words[0] != backend || words[1] != exercise) return;
  const std::string& fault = words[2];
  static int calls = 0;
  const bool is_first = calls++ == 0;

  // The last byte but one: in an operand it holds leading bits.
  const auto change_a_bit = [&](auto change) {
    std::byte value{};
    copy(backend, &value, &bytes[bytes.size() - 2]);
    value = change(value, std::byte{8});
    copy(backend, &bytes[bytes.size() - 2], &value);
  };
  if (fault == "stuck-at-0") change_a_bit([](std::byte value, std::byte bit) { return value & ~bit; });
  if (fault == "stuck-at-1") change_a_bit([](std::byte value, std::byte bit) { return value | bit; });
  if (fault.starts_with("flip") && is_first) change_a_bit(std::bit_xor());
  if (fault == "alias" && is_first) alias_pages(bytes);
  if (fault == "flip-then-crash" && !is_first) std::raise(SIGSEGV);
  if (fault == "fail" && !is_first) throw std::runtime_error("the device fell off the bus");
  if (fault == "hang" && !is_first) std::this_thread::sleep_for(std::chrono::seconds(120));
}

const bool planted = [] {
  seams().tamper = tamper;
  if (!environment("PLANTED_SYSFS").empty()) seams().sysfs = environment("PLANTED_SYSFS");
  return true;
}();

}  // namespace
}  // namespace dwarfbench::stress
