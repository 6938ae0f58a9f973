#include <gtest/gtest.h>

#include "common/mpi/world.hpp"
#include "validate/support/program.hpp"
#include "validate/support/variants.hpp"

int main(int argc, char** argv) {
  dwarfbench::test::locate_programs(argv[0]);
  testing::InitGoogleTest(&argc, argv);
  dwarfbench::test::register_generated_tests();
  const int status = RUN_ALL_TESTS();
  dwarfbench::leave_world();

  constexpr int all_skipped = 77;  // as CTest is told
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  return status == 0 && tests.skipped_test_count() > 0 && tests.successful_test_count() == 0 ? all_skipped
                                                                                             : status;
}
