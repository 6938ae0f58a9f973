// Takes the place of the CUDA files in a build without them.

#include "common/base/errors.hpp"
#include "common/gpu/count.hpp"
#include "common/gpu/device.hpp"
#include "common/gpu/features.hpp"
#include "common/measure/timer.hpp"

namespace dwarfbench {

constexpr const char* reason = "built without CUDA";

int visible_gpus() { return 0; }
void choose_gpu(int /*device*/) {}
const Gpu& current_gpu() { throw Skip(reason); }
bool code_has_wgmma() { throw Skip(reason); }
std::unique_ptr<Timer> make_gpu_timer() { throw Skip(reason); }

}  // namespace dwarfbench
