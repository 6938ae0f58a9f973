#include "inputs/writers/pgm.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>

#include "common/base/errors.hpp"
#include "common/base/pending_file.hpp"
#include "common/base/text.hpp"

namespace dwarfbench {

bool is_pgm(const std::string& path) {
  std::string start(3, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return (start.starts_with("P2") || start.starts_with("P5")) &&
         (start[2] == '#' || std::isspace(static_cast<unsigned char>(start[2])) != 0);
}

void write_pgm(const std::string& path, const Dataset& dataset, std::string_view array) {
  constexpr double brightest = 255;
  constexpr Index pixels_at_once = Index{1} << 20;
  const Index rows = dataset.shape(array, 2)[0];
  const Index cols = dataset.shape(array, 2)[1];
  const Index rows_at_once = ceil_div(pixels_at_once, std::max<Index>(cols, 1));

  PendingFile pending(path);
  std::ofstream file(pending.temporary_path(), std::ios::binary);
  file << cat("P5\n", cols, " ", rows, "\n", brightest, "\n");
  for (Index row = 0; row < rows && file; row += rows_at_once) {
    const Array<double> levels = dataset.read<double>(array, {row, std::min(row + rows_at_once, rows)});
    std::string bytes(levels.size(), '\0');
    std::ranges::transform(levels, bytes.begin(), [=](double level) {
      return static_cast<char>(std::lround(std::clamp(level, 0.0, +brightest)));
    });
    file << bytes;
  }
  file.close();
  if (!file) throw InputError(cat(path, ": cannot be written: ", std::strerror(errno)));
  pending.commit();
}

}  // namespace dwarfbench
