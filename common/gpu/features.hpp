// Instructions that come with one architecture, and not with those after it.
#pragma once

namespace dwarfbench {

// As a variant's architecture: it needs wgmma or setmaxnreg, which only code built for 90a has.
inline constexpr int sm_90a = -90;

// Whether the driver loaded code for sm_90a. Throws Skip where there is no usable GPU.
bool code_has_wgmma();

}  // namespace dwarfbench
