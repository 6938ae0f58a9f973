# dwarfbench::options carries the flags that every file is compiled with. There is no -march: login and compute
# nodes differ, so hot loops choose their instruction set when they run.

set(CMAKE_CXX_EXTENSIONS OFF)

# For the harness, where nothing is timed: it compiles faster.
set(DWARFBENCH_UNTIMED_FLAGS -O1)

if(DWARFBENCH_SANITIZE)
  if(DWARFBENCH_HAS_CUDA)
    message(FATAL_ERROR "DWARFBENCH_SANITIZE needs -DDWARFBENCH_CUDA=OFF. For kernels there is compute-sanitizer.")
  endif()
  string(APPEND CMAKE_CXX_FLAGS " -fsanitize=${DWARFBENCH_SANITIZE} -fno-sanitize-recover=all")
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1")
  set(DWARFBENCH_UNTIMED_FLAGS -O0)
endif()

add_library(dwarfbench_options INTERFACE)
add_library(dwarfbench::options ALIAS dwarfbench_options)
target_compile_features(dwarfbench_options INTERFACE cxx_std_20)
target_include_directories(dwarfbench_options INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
                           $<INSTALL_INTERFACE:share/dwarfbench>)
target_link_libraries(dwarfbench_options INTERFACE OpenMP::OpenMP_CXX)

function(dwarfbench_add_flags interface host_flags cuda_flags)
  # Registrations leave most fields at their defaults, and vectors are passed only to inlined functions.
  list(PREPEND host_flags -Wall -Wextra -Wno-missing-field-initializers -Wno-psabi -fno-math-errno)
  if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    # `omp simd` is a hint, which a sanitizer or a short loop can defeat. GCC 12's stable_sort calls what it deprecates.
    list(APPEND host_flags -Wno-pass-failed -Wno-deprecated-declarations)
  endif()
  target_compile_options(dwarfbench_options INTERFACE "$<${interface}:$<$<COMPILE_LANGUAGE:CXX>:${host_flags}>>")
  if(DWARFBENCH_HAS_CUDA)
    # CMake 3.25 rejects CUDA_STANDARD 20. -lineinfo lets the profiler and the sanitizer show source lines.
    separate_arguments(openmp_flags NATIVE_COMMAND "${OpenMP_CXX_FLAGS}")
    list(APPEND host_flags ${openmp_flags})
    list(TRANSFORM host_flags PREPEND -Xcompiler=)
    set(cuda_flags -std=c++20 -lineinfo --expt-relaxed-constexpr ${cuda_flags} ${host_flags})
    target_compile_options(dwarfbench_options INTERFACE "$<${interface}:$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>>")
  endif()
endfunction()

set(host_flags -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
if(DWARFBENCH_WERROR)
  list(APPEND host_flags -Werror)
  set(cuda_werror --Werror=all-warnings)
endif()
dwarfbench_add_flags(BUILD_INTERFACE "${host_flags}" "${cuda_werror}")
dwarfbench_add_flags(INSTALL_INTERFACE "" "")

if(DWARFBENCH_HAS_CUDA)
  target_link_libraries(dwarfbench_options INTERFACE CUDA::cudart_static)
endif()

# Most of a file's compile time goes to the standard library's templates, which the files of one folder can share. A file
# with options of its own stays apart. This is never for variants: what is timed must not depend on its neighbours.
function(dwarfbench_compile_together target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${DWARFBENCH_UNITY} UNITY_BUILD_MODE GROUP)
  # GCC takes an included file for a header, in which private types would be a fault.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    if(source MATCHES "([^/]+)/[^/]+$")
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${CMAKE_MATCH_1})
    endif()
  endforeach()
endfunction()
