#include "common/runner/saved_output.hpp"

#include <unistd.h>

#include <filesystem>

#include "common/base/console.hpp"
#include "common/base/pending_file.hpp"
#include "common/base/text.hpp"
#include "inputs/hdf5/hdf5.hpp"
#include "inputs/writers/pgm.hpp"

namespace dwarfbench {
namespace {

bool asks_for_image(const std::string& path) { return lower_case(path).ends_with(".pgm"); }

}  // namespace

void require_savable(const std::string& path, const Workload& workload,
                     const std::vector<std::string>& in_use) {
  if (!asks_for_image(path)) {
    require_writable(path, in_use);
  } else if (workload.info.output_is_image) {
    require_replaceable(path, in_use, "PGM", is_pgm);
  } else {
    throw InputError(cat(path, ": the output of ", workload.name, " is not an image; save it as FILE.h5"));
  }
}

SavedOutput::SavedOutput(std::string path)
    : path_(std::move(path)), folder_(cat(path_, ".", getpid(), ".parts")) {
  std::filesystem::create_directory(folder_);
}

SavedOutput::~SavedOutput() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

void SavedOutput::gather(std::span<const Record> rows) const {
  std::vector<Hdf5Group> groups;
  for (const Record& row : rows) {
    const std::string part = cat(folder_, "/", row.variant, ".h5");
    if (row.status != Status::ok) continue;
    if (!std::filesystem::exists(part))
      throw OutputError(cat(path_, " was not written: the output of ", row.variant, " could not be saved"));
    Dataset output = open_hdf5(part).front();
    output.attributes = {{"workload", row.workload}, {"variant", row.variant}, {"case_id", row.case_id}};
    if (groups.empty()) groups.push_back({"", output});
    groups.push_back({row.variant, output});
  }
  if (groups.empty()) {
    warn(cat(path_, " was not written: no variant ran and was correct"));
  } else if (asks_for_image(path_)) {
    const Dataset& first = groups.front().dataset;
    write_pgm(path_, first, first.entries().front().name);
  } else {
    write_hdf5(path_, groups);
  }
}

}  // namespace dwarfbench
