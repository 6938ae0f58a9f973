# Turns the libraries that were found into targets. A library named X becomes the target dwarfbench::X, which a variant's
# file X.cpp or X.cu is linked with.

set(DWARFBENCH_VENDOR_LIBRARIES openblas lapack fftw eigen cub cublas cusparse cufft curand cusolver)

function(dwarfbench_leave_out what)
  set_property(GLOBAL APPEND PROPERTY DWARFBENCH_LEFT_OUT "${what}")
endfunction()

function(dwarfbench_report_left_out)
  get_property(left_out GLOBAL PROPERTY DWARFBENCH_LEFT_OUT)
  foreach(what IN LISTS left_out)
    message(STATUS "Left out: ${what}")
  endforeach()
endfunction()

function(dwarfbench_vendor_library name)
  add_library(dwarfbench::${name} INTERFACE IMPORTED GLOBAL)
  target_link_libraries(dwarfbench::${name} INTERFACE ${ARGN})
endfunction()

if(openblas_FOUND)
  dwarfbench_vendor_library(openblas ${OPENBLAS_LIBRARY})
  target_include_directories(dwarfbench::openblas INTERFACE ${OPENBLAS_INCLUDE_DIR})
else()
  dwarfbench_leave_out("the openblas variants (OpenBLAS was not found)")
endif()

if(openblas_FOUND AND OPENBLAS_HAS_LAPACK)
  dwarfbench_vendor_library(lapack dwarfbench::openblas)
else()
  dwarfbench_leave_out("the lapack variants (OpenBLAS, with LAPACK inside, was not found)")
endif()

if(Eigen3_FOUND)
  dwarfbench_vendor_library(eigen Eigen3::Eigen)
else()
  dwarfbench_leave_out("the eigen variants (Eigen was not found)")
endif()

if(fftw_FOUND)
  dwarfbench_vendor_library(fftw ${fftw_libraries})
  target_include_directories(dwarfbench::fftw INTERFACE ${FFTW_INCLUDE_DIR})
else()
  dwarfbench_leave_out("the fftw variants (FFTW, in both precisions and with OpenMP, was not found)")
endif()

if(DWARFBENCH_HAS_CUDA)
  dwarfbench_vendor_library(cub)  # headers alone, which nvcc finds
  foreach(library IN ITEMS cublas cusparse cufft curand cusolver)
    if(TARGET CUDA::${library})
      dwarfbench_vendor_library(${library} CUDA::${library})
    else()
      dwarfbench_leave_out("the ${library} variants (it is not in the CUDA toolkit)")
    endif()
  endforeach()
  if(TARGET dwarfbench::cusparse AND TARGET dwarfbench::cublas)
    target_link_libraries(dwarfbench::cusparse INTERFACE dwarfbench::cublas)  # it has no operations on dense vectors
  endif()
elseif(DWARFBENCH_CUDA)
  dwarfbench_leave_out("all GPU variants (nvcc was not found)")
else()
  dwarfbench_leave_out("all GPU variants (DWARFBENCH_CUDA is off)")
endif()
