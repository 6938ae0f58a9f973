// --save-output. Each variant's output goes to a file of its own, out of reach of a later crash, and those
// are gathered at the end.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/results/record.hpp"
#include "common/workload/registry.hpp"

namespace dwarfbench {

// A name that ends in .pgm asks for an image, and any other for HDF5. Throws InputError if this workload's
// output could not be saved there.
void require_savable(const std::string& path, const Workload& workload,
                     const std::vector<std::string>& in_use);

class SavedOutput {
 public:
  explicit SavedOutput(std::string path);
  SavedOutput(const SavedOutput&) = delete;
  SavedOutput& operator=(const SavedOutput&) = delete;
  ~SavedOutput();

  const std::string& folder() const { return folder_; }

  // HDF5 has a group for each correct variant, and the first one's arrays at the root as well. An image is
  // the first one's alone.
  void gather(std::span<const Record> rows) const;

 private:
  std::string path_;
  std::string folder_;
};

}  // namespace dwarfbench
