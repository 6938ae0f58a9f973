// The products that update a factorization, with more tiles than blocks and more than one band of them.

#include "common/gpu/dense.cuh"
#include "dwarfs/dense/gemm/multiply.hpp"
#include "inputs/generators/dense.hpp"
#include "validate/support/gpu.hpp"

namespace dwarfbench::test {
namespace {

using gemm::Multiplication;

// Its sums are exact, so every order of them gives the same C.
Dense<double> small_integers(Index rows, Index cols, std::uint32_t stream) {
  return generate_dense<double>(rows, cols, {0, rows}, [=](Index row, Index col) {
    return std::round(8 * RandomStream{1, stream}.centred(row * cols + col));
  });
}

DeviceDense<double> on_device(const Dense<double>& host) {
  DeviceDense<double> device(host.rows, host.cols);
  device.upload(host);
  return device;
}

void expect_updates(Index m, Index n, Index k, double alpha, double beta, bool upper_only) {
  const Dense<double> a = small_integers(m, k, 0);
  const Dense<double> b = small_integers(k, n, 1);
  Dense<double> expected = small_integers(m, n, 2);
  const DeviceDense<double> matrices[] = {on_device(a), on_device(b), on_device(expected)};
  const Multiplication<double> product{alpha, matrices[0].read_only(), matrices[1].read_only(),
                                       beta,  matrices[2].view(),      upper_only};
  if (!gemm::can_multiply_with_copy_engine(product)) GTEST_SKIP() << "not on this card";

  Dense<double> actual(m, n, {0, m});
  gemm::multiply_with_copy_engine(product, 7, nullptr);
  matrices[2].download(actual);
  gemm::CpuMultiplier<double>()({alpha, a.view(), b.view(), beta, expected.view()});
  for (Index row = 0; row < m; ++row) {
    const Index first = upper_only ? std::min(row, n) : 0;
    ASSERT_TRUE(std::equal(&actual.view()(row, first), &actual.view()(row, n), &expected.view()(row, first)))
        << "row " << row << " of " << m << " x " << n << " x " << k;
  }
}

TEST(GpuViews, GemmWithTheCopyEngineUpdatesC) {
  SKIP_WITHOUT_GPU();
  expect_updates(391, 517, 200, -1, 1, false);
  expect_updates(391, 517, 200, -2, 0.5, false);
  expect_updates(391, 517, 37, 1, 1, false);
  expect_updates(391, 517, 200, 0, 0, false);
}

TEST(GpuViews, GemmWithTheCopyEngineUpdatesATriangle) {
  SKIP_WITHOUT_GPU();
  expect_updates(2309, 2563, 9, -1, 1, true);
  expect_updates(517, 517, 200, -1, 1, true);
  expect_updates(517, 130, 9, -1, 1, true);
}

}  // namespace
}  // namespace dwarfbench::test
