#include "common/base/errors.hpp"
#include "common/probe/gpu.hpp"

namespace dwarfbench {

GpuCeilings gpu_ceilings() { throw Skip("built without CUDA"); }

}  // namespace dwarfbench
