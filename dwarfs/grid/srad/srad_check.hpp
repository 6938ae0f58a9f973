// Every pixel against a recomputation in f64, by the formulas as they were published.
#pragma once

#include "common/workload/check.hpp"
#include "dwarfs/grid/srad/srad.hpp"

namespace dwarfbench::srad {

template <class T> class Check {
 public:
  Check(const Filter& filter, const Image<T>& in, const Group& group);
  Verdict operator()(const Image<T>& out) const;

 private:
  const Group* group_;
  Dense<double> expected_;
  double tolerance_ = 0;  // in grey levels
  std::string note_;
};

}  // namespace dwarfbench::srad
