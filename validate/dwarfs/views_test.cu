// The GPU kernels that other code may call.

#include "common/gpu/dense.cuh"
#include "dwarfs/sparse/spmv/multiply.hpp"
#include "inputs/generators/patterns.hpp"
#include "validate/dwarfs/gemm_views.hpp"
#include "validate/dwarfs/hotspot_views.hpp"
#include "validate/support/gpu.hpp"

namespace dwarfbench::test {
namespace {

TEST(GpuViews, GemmTakesViewsAlphaAndBeta) {
  SKIP_WITHOUT_GPU();
  expect_multiplies_views([](Dense<double>& memory, const auto& place) {
    DeviceDense<double> device(memory.rows, memory.cols);
    device.upload(memory);
    gemm::multiply_on_gpu(place(device.view()), nullptr);
    device.download(memory);
  });
}

TEST(GpuViews, GemmOnTensorCoresTakesViewsAlphaAndBeta) {
  SKIP_WITHOUT_GPU();
  if (!gemm::can_multiply_on_tensor_cores()) GTEST_SKIP() << "not on this card";
  expect_multiplies_views([](Dense<double>& memory, const auto& place) {
    DeviceDense<double> device(memory.rows, memory.cols);
    device.upload(memory);
    gemm::multiply_on_tensor_cores(place(device.view()), nullptr);
    device.download(memory);
  });
}

TEST(GpuViews, HotspotAdvancesABand) {
  SKIP_WITHOUT_GPU();
  expect_advances_a_band([](auto rule, const Dense<double>& from, const Dense<double>& power,
                            Dense<double>& to, Range rows, int steps) {
    const auto on_device = [](const Dense<double>& host) {
      DeviceDense<double> device(host.owned.size(), host.cols, hotspot::gpu_margin);
      device.upload(host);
      return device;
    };
    const DeviceDense<double> grids[] = {on_device(from), on_device(power), on_device(to)};
    hotspot::advance_on_gpu<double>(
        {rule, grids[0].read_only(), grids[1].read_only(), grids[2].view(), rows, steps}, nullptr);
    grids[2].download(to);
  });
}

TEST(GpuViews, SpmvTakesABlockOfRows) {
  SKIP_WITHOUT_GPU();
  const Range owned{100, 277};
  const auto a =
      with_values<double>(stencil27_pattern(7, owned), [](Index row, Index col) { return row - 2 * col; });
  const auto x = Array<double>::from(a.cols, [](Index j) { return j % 5; });
  Array<double> expected(owned.size());
  spmv::multiply_on_cpu(a.view(), x.data(), expected.data());

  for (const auto make : {spmv::make_sliced_matrix<double>, spmv::make_merge_path_matrix<double>,
                          spmv::make_panel_matrix<double>}) {
    const DeviceBuffer<double> device_x(x);
    const DeviceBuffer<double> device_y(Array<double>(owned.size(), -1));
    make(a)->multiply(device_x.data(), device_y.data(), nullptr);
    std::vector<double> y(owned.size());
    device_y.download(y);
    EXPECT_EQ(y, std::vector(expected.begin(), expected.end()));
  }
}

}  // namespace
}  // namespace dwarfbench::test
