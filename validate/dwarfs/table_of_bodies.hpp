#pragma once

#include "inputs/data/dataset.hpp"

namespace dwarfbench::test {

// Rows of x, y, z, vx, vy, vz and mass.
inline Dataset table_of_bodies(std::vector<double> rows) {
  Dataset file;
  const Index count = std::ssize(rows) / 7;
  file.keep("values", std::move(rows), {count, 7});
  file.attributes.set("column_names", std::string("x,y,z,vx,vy,vz,mass"));
  return file;
}

}  // namespace dwarfbench::test
