# CTest reads this before every run, with `program` and `source_dir` set. Each suite of GoogleTest becomes one test,
# since most of its cases take less time than a process needs to start. GTEST_FILTER narrows the cases.

execute_process(COMMAND "${program}" --gtest_list_tests WORKING_DIRECTORY "${source_dir}" OUTPUT_VARIABLE listing
                RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "${program} cannot list its tests: ${status}. `make test` builds it.")
endif()

# A line "Suite." is followed by its cases, indented. Either may end in a comment.
string(REGEX REPLACE " *#[^\n]*" "" listing "${listing}")
string(REGEX MATCHALL "[^ \n]+[.](\n  [^\n]+)+" blocks "${listing}")

foreach(block IN LISTS blocks)
  string(REGEX MATCH "^[^.]+" suite "${block}")
  string(REGEX MATCHALL "\n  [^\n]+" cases "${block}")
  list(JOIN cases ":" filter)
  string(REPLACE "\n  " "${suite}." filter "${filter}")

  add_test(${suite} "${program}" --gtest_filter=${filter})
  set_tests_properties(${suite} PROPERTIES WORKING_DIRECTORY "${source_dir}" TIMEOUT 1800 SKIP_RETURN_CODE 77)
  set(labels "")
  if(suite MATCHES "^Gpu")
    list(APPEND labels gpu)
  endif()
  if(suite MATCHES "^([CG]pu/?)?(Energy|Fairness|Stress|Timing|Tune)")
    list(APPEND labels timed)
    set_tests_properties(${suite} PROPERTIES RUN_SERIAL ON)
  endif()
  set_tests_properties(${suite} PROPERTIES LABELS "${labels}")
endforeach()
