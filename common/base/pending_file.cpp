#include "common/base/pending_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"

namespace dwarfbench {

PendingFile::PendingFile(std::string path)
    : path_(std::move(path)), temporary_(cat(path_, ".", getpid(), ".tmp")) {
  std::error_code ignored;
  const auto status = std::filesystem::status(path_, ignored);
  if (path_.empty() || (std::filesystem::exists(status) && !std::filesystem::is_regular_file(status))) {
    throw InputError(cat(path_, ": cannot be written: it is not a regular file"));
  }
  const int file = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (file < 0) fail();
  close(file);
}

PendingFile::~PendingFile() { unlink(temporary_.c_str()); }

void PendingFile::commit() {
  const int file = open(temporary_.c_str(), O_WRONLY | O_CLOEXEC);
  const bool on_disk = file >= 0 && fsync(file) == 0;
  if (file >= 0) close(file);
  if (!on_disk || std::rename(temporary_.c_str(), path_.c_str()) != 0) fail();
}

void PendingFile::fail() const {
  throw InputError(cat(path_, ": cannot be written: ", std::strerror(errno)));
}

void require_replaceable(const std::string& path, const std::vector<std::string>& in_use,
                         std::string_view format, bool (*has_format)(const std::string& path)) {
  namespace fs = std::filesystem;
  const PendingFile trial(path);
  for (const std::string& other : in_use) {
    if (!other.empty() &&
        fs::weakly_canonical(fs::absolute(path)) == fs::weakly_canonical(fs::absolute(other))) {
      throw InputError(path + ": would overwrite a file that this command also uses");
    }
  }
  if (fs::exists(path) && fs::file_size(path) > 0 && !has_format(path)) {
    throw InputError(cat(path, ": would overwrite a file that is not ", format));
  }
}

}  // namespace dwarfbench
