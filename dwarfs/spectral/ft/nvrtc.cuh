// Compiles a function at run time, to the form in which cuFFT can link it into its kernels. NVRTC is loaded
// only here, so that the program builds and runs without it.
#pragma once

#include <dlfcn.h>

#include <string>
#include <vector>

#include "common/gpu/device.hpp"
#include "common/gpu/error.cuh"

namespace dwarfbench::ft {

// Throws Skip, with the reason, if NVRTC is missing or fails.
inline std::vector<char> compile_for_linking(const std::string& source) {
  const std::string name = cat("libnvrtc.so.", CUDART_VERSION / 1000);
  static void* const library = dlopen(name.c_str(), RTLD_NOW);
  if (library == nullptr) throw Skip(cat(name, " was not found"));

  // Each function returns a status, and takes its arguments in the types that they are given here.
  const auto call = [](const char* function, auto... arguments) {
    const auto found = reinterpret_cast<int (*)(decltype(arguments)...)>(dlsym(library, function));
    if (found == nullptr || found(arguments...) != 0) throw Skip(cat(function, " failed"));
  };
  const std::string architecture = cat("--gpu-architecture=compute_", current_gpu().architecture);
  const char* options[] = {architecture.c_str(), "--relocatable-device-code=true", "-dlto"};
  const char* const* no_headers = nullptr;
  void* program = nullptr;
  call("nvrtcCreateProgram", &program, source.c_str(), "callback.cu", 0, no_headers, no_headers);
  std::vector<char> code;
  try {
    call("nvrtcCompileProgram", program, static_cast<int>(std::size(options)), options);
    std::size_t size = 0;
    call("nvrtcGetLTOIRSize", program, &size);
    code.resize(size);
    call("nvrtcGetLTOIR", program, code.data());
  } catch (const Skip&) {
    call("nvrtcDestroyProgram", &program);
    throw;
  }
  call("nvrtcDestroyProgram", &program);
  return code;
}

}  // namespace dwarfbench::ft
