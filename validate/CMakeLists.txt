# The program again, with a workload whose variants crash, hang and lie. It is added as an outsider's would be.
add_library(dwarfbench_planted_workloads INTERFACE)
dwarfbench_add_workload(toy DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/planted/toy INTO dwarfbench_planted_workloads)
add_executable(dwarfbench_planted planted/stress_faults.cpp)
target_compile_definitions(dwarfbench_planted PRIVATE $<$<BOOL:${DWARFBENCH_HAS_CUDA}>:DWARFBENCH_HAS_CUDA>)
target_link_libraries(dwarfbench_planted PRIVATE dwarfbench::main dwarfbench_planted_workloads)

# A made-up libnvidia-ml.so.1, in a folder where only the tests look.
add_library(dwarfbench_planted_nvml MODULE planted/nvml.cpp)
target_compile_features(dwarfbench_planted_nvml PRIVATE cxx_std_20)
set_target_properties(dwarfbench_planted_nvml PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY nvml)

# fuzz/fuzz.sh builds this.
add_executable(dwarfbench_fuzz EXCLUDE_FROM_ALL fuzz/reader.cpp)
target_link_libraries(dwarfbench_fuzz PRIVATE dwarfbench::files -fsanitize=fuzzer)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp */*_test.cpp)
if(DWARFBENCH_HAS_CUDA)
  file(GLOB gpu_sources CONFIGURE_DEPENDS */*_test.cu)
endif()
add_executable(dwarfbench_tests ${sources} ${gpu_sources})
target_link_libraries(dwarfbench_tests PRIVATE dwarfbench::harness dwarfbench_workloads GTest::gtest ZLIB::ZLIB HDF5::HDF5)
target_compile_options(dwarfbench_tests PRIVATE $<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O0>)
# With Clang as its host, nvcc takes GoogleTest's registrations for unused.
target_compile_options(dwarfbench_tests PRIVATE $<$<AND:$<CXX_COMPILER_ID:Clang>,$<COMPILE_LANGUAGE:CUDA>>:--diag-suppress=177>)
dwarfbench_compile_together(dwarfbench_tests)
add_dependencies(dwarfbench_tests dwarfbench dwarfbench_planted dwarfbench_planted_nvml)

file(GENERATE OUTPUT add_suites.cmake CONTENT "
set(program [[$<TARGET_FILE:dwarfbench_tests>]])
set(source_dir [[${PROJECT_SOURCE_DIR}]])
include([[${CMAKE_CURRENT_SOURCE_DIR}/suites.cmake]])
")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/add_suites.cmake)

add_test(NAME Scripts.Setup COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/scripts/setup_test.sh)
add_test(NAME Scripts.Completion COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/scripts/completion_test.sh $<TARGET_FILE:dwarfbench>)
add_test(NAME Scripts.Package COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/scripts/package_test.sh ${CMAKE_CPACK_COMMAND}
         ${PROJECT_BINARY_DIR})
set_tests_properties(Scripts.Package PROPERTIES SKIP_RETURN_CODE 77)
add_test(NAME Scripts.Headline COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/scripts/headline_test.sh $<TARGET_FILE:dwarfbench>)
add_test(NAME Scripts.CaseStudy COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/scripts/case_study_test.sh $<TARGET_FILE:dwarfbench>)
add_test(NAME Scripts.SyncStudy COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/scripts/sync_study_test.sh $<TARGET_FILE:dwarfbench>)
add_test(NAME Scripts.Clusters COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/scripts/cluster_test.sh ${CMAKE_COMMAND}
         ${PROJECT_BINARY_DIR} $<$<BOOL:${MPI_FOUND}>:${MPIEXEC_EXECUTABLE}>)

# Each file of Python tests is one test. It is skipped where there is no matplotlib, or no browser.
file(GLOB python_tests CONFIGURE_DEPENDS report/test_*.py)
foreach(file IN LISTS python_tests)
  cmake_path(GET file STEM module)
  string(REPLACE "test_" "Report." name ${module})
  add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/report/run.sh $<TARGET_FILE:dwarfbench> ${module})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77)
endforeach()

add_subdirectory(assignments)
