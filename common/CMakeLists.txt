# dwarfbench::core times and checks, and needs only the standard library, OpenMP and CUDA.
file(GLOB core_sources CONFIGURE_DEPENDS base/*.cpp cpu/*.cpp measure/*.cpp workload/*.cpp
     ../inputs/data/*.cpp ../inputs/generators/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "/openblas\\.cpp$")
add_library(dwarfbench_core STATIC ${core_sources} gpu/nvml.cpp gpu/profiler_range.cpp)
add_library(dwarfbench::core ALIAS dwarfbench_core)
target_link_libraries(dwarfbench_core PUBLIC dwarfbench::options ${CMAKE_DL_LIBS})
target_compile_options(dwarfbench_core PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)
dwarfbench_compile_together(dwarfbench_core)

# dwarfbench::harness adds the probe, result files, worker processes and the command line.
file(GLOB harness_sources CONFIGURE_DEPENDS classroom/*.cpp cli/*.cpp explain/*.cpp results/*.cpp runner/*.cpp
     stress/*.cpp tune/*.cpp)
list(FILTER harness_sources EXCLUDE REGEX "/(main|on_cpu|no_cuda)\\.cpp$")
add_library(dwarfbench_harness STATIC ${harness_sources})
target_compile_options(dwarfbench_harness PRIVATE $<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:${DWARFBENCH_UNTIMED_FLAGS}>)
dwarfbench_compile_together(dwarfbench_harness)
target_sources(dwarfbench_harness PRIVATE probe/cpu.cpp stress/on_cpu.cpp ${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp)
add_library(dwarfbench::harness ALIAS dwarfbench_harness)
target_link_libraries(dwarfbench_harness PUBLIC dwarfbench::core dwarfbench::files
                      $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>
                      ${DWARFBENCH_FMT})
# These two are timed.
set_source_files_properties(probe/cpu.cpp stress/on_cpu.cpp PROPERTIES COMPILE_OPTIONS "-ffp-contract=fast;$<$<CONFIG:Release>:-O3>")

# dwarfbench::main makes a program of the harness and whichever workloads are linked beside it.
add_library(dwarfbench_main OBJECT cli/main.cpp)
add_library(dwarfbench::main ALIAS dwarfbench_main)
target_link_libraries(dwarfbench_main PUBLIC dwarfbench::harness)

if(DWARFBENCH_HAS_CUDA)
  file(GLOB gpu_sources CONFIGURE_DEPENDS gpu/*.cu mpi/*.cu)
  target_sources(dwarfbench_core PRIVATE ${gpu_sources})
  target_sources(dwarfbench_harness PRIVATE probe/gpu.cu probe/gpu_arithmetic.cu stress/on_gpu.cu)
else()
  target_sources(dwarfbench_core PRIVATE gpu/no_cuda.cpp)
  target_sources(dwarfbench_harness PRIVATE probe/no_cuda.cpp stress/no_cuda.cpp)
endif()

# Only these two files see MPI, through its C interface.
if(DWARFBENCH_MPI AND MPI_FOUND)
  add_library(dwarfbench_mpi STATIC mpi/mpi_group.cpp mpi/world.cpp)
  target_link_libraries(dwarfbench_mpi PRIVATE MPI::MPI_C)
  target_compile_definitions(dwarfbench_mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
else()
  add_library(dwarfbench_mpi STATIC mpi/no_mpi.cpp)
endif()
target_sources(dwarfbench_mpi PRIVATE mpi/launch.cpp mpi/whole_output.cpp)
target_link_libraries(dwarfbench_mpi PUBLIC dwarfbench::core)
target_link_libraries(dwarfbench_harness PUBLIC dwarfbench_mpi)

if(TARGET dwarfbench::openblas)
  target_sources(dwarfbench_harness PRIVATE cpu/openblas.cpp)
  target_link_libraries(dwarfbench_harness PRIVATE dwarfbench::openblas)
  target_compile_definitions(dwarfbench_harness PRIVATE DWARFBENCH_HAS_OPENBLAS)
endif()

# The lines of code that `explain` shows. The file changes only if a count does.
add_custom_target(dwarfbench_source_lines BYPRODUCTS source_lines.cpp
  COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/source_lines.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/cmake/CountLines.cmake)
target_sources(dwarfbench_harness PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/source_lines.cpp)
add_dependencies(dwarfbench_harness dwarfbench_source_lines)

# What every record says of the build.
string(TOUPPER ${CMAKE_BUILD_TYPE} type)
set(compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}} ${OpenMP_CXX_FLAGS} -fno-math-errno" flags)
if(flags MATCHES "-O[23]" AND NOT flags MATCHES "-fsanitize|-O0")
  set(optimized true)
else()
  set(optimized false)
endif()
if(DWARFBENCH_HAS_CUDA)
  string(APPEND compiler ", nvcc ${CMAKE_CUDA_COMPILER_VERSION}")
  string(REPLACE ";" "," architectures "${CMAKE_CUDA_ARCHITECTURES}")
  string(STRIP "${CMAKE_CUDA_FLAGS} ${CMAKE_CUDA_FLAGS_${type}}" cuda_flags)
  string(APPEND flags " / nvcc ${cuda_flags} for ${architectures}")
endif()
set(commit @commit@)
configure_file(cmake/build_info.cpp.in build_info.cpp.in @ONLY)
add_custom_target(dwarfbench_build_info BYPRODUCTS build_info.cpp
  COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DTEMPLATE=build_info.cpp.in
          -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/cmake/WriteBuildInfo.cmake)
add_dependencies(dwarfbench_harness dwarfbench_build_info)
