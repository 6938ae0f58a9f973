// The layers, from the parameters or from a file.
#pragma once

#include "common/workload/params.hpp"
#include "common/workload/problem.hpp"
#include "dwarfs/monte_carlo/photon/photon.hpp"

namespace dwarfbench::photon {

std::vector<Param> tissue_params();
int count_layers(const Request& request);
Tissue make_tissue(const Request& request);
Dataset tissue_dataset(const Tissue& tissue);

}  // namespace dwarfbench::photon
