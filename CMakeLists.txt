cmake_minimum_required(VERSION 3.25)
project(dwarfbench VERSION 0.1.0 LANGUAGES C CXX)

option(DWARFBENCH_CUDA "Build the GPU variants, where CUDA is found" ON)
option(DWARFBENCH_MPI "Let ranks share a problem, where MPI is found" ON)
option(DWARFBENCH_TESTS "Build the tests, where GoogleTest is found" ON)
option(DWARFBENCH_UNITY "Compile the untimed files of a folder as one; editors and linters need them apart" ON)
option(DWARFBENCH_WERROR "Treat warnings as errors" OFF)
set(DWARFBENCH_SANITIZE "" CACHE STRING "Sanitizers for the host code of a build without CUDA, as in address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/common/cmake)
include(Dependencies)
include(CompileOptions)
include(AddWorkload)

add_subdirectory(common)
add_subdirectory(inputs)

# Every folder dwarfs/<dwarf>/<name> that holds <name>.cpp is a workload.
add_library(dwarfbench_workloads INTERFACE)
file(GLOB sources CONFIGURE_DEPENDS dwarfs/*/*/*.cpp)
foreach(source IN LISTS sources)
  if(source MATCHES "^(.*/([^/]+))/([^/]+)\\.cpp$" AND CMAKE_MATCH_2 STREQUAL CMAKE_MATCH_3)
    set(workload ${CMAKE_MATCH_2})
    dwarfbench_add_workload(${workload} DIRECTORY ${CMAKE_MATCH_1} INTO dwarfbench_workloads)
    dwarfbench_compile_together(dwarfbench_${workload}_problem)
  endif()
endforeach()

# The .cpp files directly in a dwarf's folder are shared by its problems.
file(GLOB shared_sources CONFIGURE_DEPENDS dwarfs/*/*.cpp)
if(shared_sources)
  add_library(dwarfbench_dwarfs STATIC ${shared_sources})
  target_link_libraries(dwarfbench_dwarfs PUBLIC dwarfbench::core)
  target_compile_options(dwarfbench_dwarfs PRIVATE -ffp-contract=off)
  target_link_libraries(dwarfbench_workloads INTERFACE dwarfbench_dwarfs)
endif()

add_executable(dwarfbench)
target_link_libraries(dwarfbench PRIVATE dwarfbench::main dwarfbench_workloads)
include(Install)

# `dwarfbench report` finds its Python through this link, wherever the build folder is.
if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/run ${PROJECT_BINARY_DIR}/run RESULT linked SYMBOLIC)
endif()

if(DWARFBENCH_TESTS AND GTest_FOUND)
  enable_testing()
  add_subdirectory(validate)
endif()

dwarfbench_report_left_out()
