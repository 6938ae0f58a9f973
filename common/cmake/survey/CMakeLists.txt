# Configured by run/setup.sh, to learn which libraries the build would not find. Their names go to missing.txt.
cmake_minimum_required(VERSION 3.25)
project(survey LANGUAGES C CXX)
include(${CMAKE_CURRENT_LIST_DIR}/../HostLibraries.cmake)

file(WRITE ${CMAKE_BINARY_DIR}/missing.txt "")
foreach(name IN ITEMS OpenMP HDF5 ZLIB CLI11 fmt nlohmann_json openblas fftw Eigen3 MPI GTest)
  if(NOT ${name}_FOUND)
    file(APPEND ${CMAKE_BINARY_DIR}/missing.txt "${name}\n")
  endif()
endforeach()
