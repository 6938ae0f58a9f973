#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace dwarfbench {

// A file that is written under a temporary name, and takes its own only when it is whole.
class PendingFile {
 public:
  // Throws InputError where the file could not be written.
  explicit PendingFile(std::string path);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();  // removes what was not committed

  const std::string& temporary_path() const { return temporary_; }
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::string temporary_;
};

// Throws InputError if `path` could not be written, is one of `in_use`, or holds anything but a file of this
// format. For use before long work.
void require_replaceable(const std::string& path, const std::vector<std::string>& in_use,
                         std::string_view format, bool (*has_format)(const std::string& path));

}  // namespace dwarfbench
