# Looks for every host library, quietly, and sets <name>_FOUND. The build and run/setup.sh both rely on it, so they
# agree on what is missing.

find_package(OpenMP QUIET COMPONENTS CXX)
find_package(HDF5 QUIET COMPONENTS C)
find_package(ZLIB QUIET)
if(NOT DEFINED DWARFBENCH_MPI OR DWARFBENCH_MPI)
  find_package(MPI QUIET COMPONENTS C)
endif()
find_package(CLI11 2.1 QUIET)
find_package(fmt 9 QUIET)
find_package(nlohmann_json 3.10 QUIET)
find_package(GTest QUIET)

# Environment modules announce a library through variables such as these.
set(module_paths ENV LIBRARY_PATH ENV LD_LIBRARY_PATH PATH_SUFFIXES lib lib64)

find_library(OPENBLAS_LIBRARY openblas HINTS $ENV{OPENBLAS_ROOT} $ENV{EBROOTOPENBLAS} ${module_paths})
cmake_path(GET OPENBLAS_LIBRARY PARENT_PATH folder)
find_path(OPENBLAS_INCLUDE_DIR openblas_config.h HINTS ${folder}/../include ENV CPATH
          PATH_SUFFIXES openblas openblas-pthread openblas-openmp)
if(OPENBLAS_LIBRARY AND OPENBLAS_INCLUDE_DIR)
  set(openblas_FOUND ON)
endif()

# OpenBLAS has LAPACK inside, unless it was built without.
if(openblas_FOUND)
  include(CheckLibraryExists)
  include(CMakePushCheckState)
  cmake_push_check_state(RESET)
  set(CMAKE_REQUIRED_QUIET ON)
  check_library_exists(${OPENBLAS_LIBRARY} dgeqrf_ "" OPENBLAS_HAS_LAPACK)
  cmake_pop_check_state()
endif()

find_package(Eigen3 QUIET NO_MODULE)

# FFTW's OpenMP builds share our threads, and so their binding.
foreach(part IN ITEMS fftw3_omp fftw3f_omp fftw3 fftw3f)
  find_library(FFTW_LIBRARY_${part} ${part} HINTS $ENV{FFTW_ROOT} $ENV{EBROOTFFTW} ${module_paths})
  list(APPEND fftw_libraries ${FFTW_LIBRARY_${part}})
endforeach()
cmake_path(GET FFTW_LIBRARY_fftw3 PARENT_PATH folder)
find_path(FFTW_INCLUDE_DIR fftw3.h HINTS ${folder}/../include ENV CPATH)
if(FFTW_INCLUDE_DIR AND NOT fftw_libraries MATCHES NOTFOUND)
  set(fftw_FOUND ON)
endif()
