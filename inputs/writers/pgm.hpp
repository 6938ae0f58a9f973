// Writing Netpbm's grey images.
#pragma once

#include <string>
#include <string_view>

#include "inputs/data/dataset.hpp"

namespace dwarfbench {

// Whether the file starts as a PGM does.
bool is_pgm(const std::string& path);

// A two-dimensional array as binary PGM, each value rounded to the nearest level from 0 to 255. Writes under
// a temporary name and renames, so a failure leaves an earlier file as it was.
void write_pgm(const std::string& path, const Dataset& dataset, std::string_view array);

}  // namespace dwarfbench
