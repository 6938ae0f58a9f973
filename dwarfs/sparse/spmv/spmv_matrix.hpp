// spmv takes the dwarf's matrices as they come.
#pragma once

#include "dwarfs/sparse/matrix_input.hpp"

namespace dwarfbench::spmv {

using sparse::make_matrix;
using sparse::matrix_size;
using sparse::MatrixSize;

}  // namespace dwarfbench::spmv
