// The workloads and variants that were linked into this program. Each file adds itself before main() starts.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/workload/params.hpp"
#include "common/workload/problem.hpp"
#include "common/workload/variant.hpp"

namespace dwarfbench {

// The settings of each fixed size, as in "matrix=stencil27 n=160".
struct Sizes {
  std::string tiny;
  std::string small;
  std::string medium;
  std::string large;

  const std::string& named(std::string_view size) const;
};

inline const std::vector<std::string> size_names = {"tiny", "small", "medium", "large"};

// An output array that the ranks do not divide along its first dimension.
struct Division {
  std::string array;
  std::optional<int> dimension;  // 1; or none, where every rank holds all of it
};

struct WorkloadInfo {
  std::string dwarf;
  std::string about;
  std::string rate_unit;  // of 10^9 of Work::items a second
  std::vector<Param> params;
  Sizes sizes;

  // Small cases that every variant is tested on, as settings on top of `tiny`.
  std::vector<std::string> awkward;

  // How many --input files make one case, where each holds one matrix or grid.
  int files = 1;

  // The reader for delimited text that could be either an edge list or a table of points.
  bool reads_tables = false;

  // A file joins the case before it only if it holds a vector, such as a right-hand side. Matrices are a
  // sweep.
  bool adds_only_vectors = false;

  // The output is one array of rows and columns, in grey levels from 0 to 255, and so can be saved as PGM.
  bool output_is_image = false;

  // The check fails when any one element is off by this fraction of its array's rms. The tests prove it.
  double detects = 0.01;

  // Settles parameters that depend on each other, after the size and the user have had their say.
  void (*settle)(Values& params, const Values& given) = nullptr;

  // For weak scaling: changes a generated case so that it has about `ranks` times the work.
  void (*grow)(Values& params, int ranks) = nullptr;

  // The fixed sizes under --scaling, where the ordinary ones would give the ranks nothing to say.
  std::optional<Sizes> scaling_sizes;

  std::vector<Division> divisions;

  // Where the time of one operation is what users want: the entry of the summary that counts them.
  std::string latency_of;

  // Work::items a second that any variant reaches on any machine. A case that would fit its timeout at this
  // rate is run without a forecast.
  double least_rate = 1e8;
};

struct Workload {
  struct Precision {
    std::string name;
    double (*bytes_needed)(const Request&);
    std::unique_ptr<AnyProblem> (*make)(Request&);
  };

  std::string name;
  WorkloadInfo info;
  std::vector<Precision> precisions;  // the first is the default

  std::vector<std::string> precision_names() const;
  const Precision& precision(std::string_view wanted) const;

  // The defaults, then the size, then `given`, less those that do not apply.
  Values resolve(std::string_view size, const Values& given, bool from_file, bool scaling = false) const;

  // Throws Skip, before allocating, where the case does not fit in memory.
  std::unique_ptr<AnyProblem> make_problem(std::string_view precision_name, Request& request) const;

  // The reference, the CPU libraries, the ladder in order, the GPU libraries, and the distributed variants.
  std::vector<const VariantEntry*> variants() const;
  const VariantEntry& variant(std::string_view wanted) const;
};

bool register_workload(Workload workload);

std::vector<const Workload*> all_workloads();  // by dwarf, then by name
const Workload& find_workload(std::string_view name);

// Null where the variant lacks that precision.
VariantEntry::Factory factory_for(const VariantEntry& variant, std::string_view precision);

Tuning default_tuning(const VariantEntry& variant);

const char* name_of(Backend backend);
const char* name_of(Role role);
std::vector<std::string> technique_names(const VariantEntry& variant);

}  // namespace dwarfbench
