#include "common/gpu/buffer.cuh"
#include "validate/dwarfs/gravity_views.hpp"
#include "validate/support/gpu.hpp"

namespace dwarfbench::test {
namespace {

TEST(GpuViews, GravitySharesAddUpToTheForces) {
  SKIP_WITHOUT_GPU();
  expect_shares_add_up_to_the_forces([](const Bodies<double>& bodies, double softening_squared,
                                        gravity::Share share, Array<Vec3<double>>& acceleration) {
    const DeviceBuffer<Vec3<double>> position(bodies.position);
    const DeviceBuffer<double> mass(bodies.mass);
    const DeviceBuffer<Vec3<double>> result(acceleration);
    gravity::accelerate_on_gpu<double>({bodies.count, position.data(), mass.data(), softening_squared},
                                       result.data(), nullptr, share);
    result.download(acceleration);
  });
}

}  // namespace
}  // namespace dwarfbench::test
