#include "inputs/readers/load.hpp"

#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <memory>
#include <vector>

#include "common/base/digest.hpp"
#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "common/cpu/limits.hpp"

namespace dwarfbench {
namespace {

constexpr unsigned piece_size = 1U << 20;

// Data files are ASCII, so anything else can only be in a comment or a name.
std::string narrow_utf16(std::string_view wide, int low_byte) {
  std::string narrow;
  for (std::size_t i = 2; i + 1 < wide.size(); i += 2) {
    const char low = wide[i + low_byte];
    narrow += wide[i + 1 - low_byte] == 0 && static_cast<unsigned char>(low) < 128 ? low : '?';
  }
  return narrow;
}

}  // namespace

void require_readable(const std::string& path) {
  if (access(path.c_str(), R_OK) != 0)
    throw InputError(cat(path, ": cannot be read: ", std::strerror(errno)));
  if (!std::filesystem::is_regular_file(path))
    throw InputError(cat(path, ": is not a regular file (save what a pipe gives to a file first)"));
}

std::string load_bytes(const std::string& path) {
  require_readable(path);
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) throw InputError(cat(path, ": cannot be read: ", std::strerror(errno)));

  std::string bytes;
  const std::size_t on_disk = std::filesystem::file_size(path);
  int status = Z_OK;
  for (int got = 1; got > 0 && status == Z_OK;) {
    const std::size_t size = bytes.size();
    if (size + piece_size > bytes.capacity()) {
      const std::size_t room = std::max(on_disk, 2 * size) + piece_size;
      require_host_memory(static_cast<double>(room), "reading " + path);
      bytes.reserve(room);
    }
    bytes.resize(size + piece_size);
    got = gzread(file.get(), &bytes[size], piece_size);
    bytes.resize(size + std::max(got, 0));
    gzerror(file.get(), &status);  // from zlib 1.3.2 on, the next read would clear it
  }
  if (status == Z_ERRNO) throw InputError(cat(path, ": cannot be read: ", std::strerror(errno)));
  if (status != Z_OK)
    throw InputError(cat(path, ": the gzip data is ", status == Z_BUF_ERROR ? "cut short" : "damaged"));
  return bytes;
}

std::string normalize_text(std::string bytes) {
  if (bytes.starts_with("\xff\xfe")) bytes = narrow_utf16(bytes, 0);
  if (bytes.starts_with("\xfe\xff")) bytes = narrow_utf16(bytes, 1);
  std::size_t marks = 0;
  while (bytes.compare(marks, 3, "\xef\xbb\xbf") == 0) marks += 3;
  bytes.erase(0, marks);
  if (bytes.find('\r') == std::string::npos) return bytes;

  std::size_t kept = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (bytes[i] != '\r') {
      bytes[kept++] = bytes[i];
    } else if (bytes[i + 1] != '\n') {
      bytes[kept++] = '\n';
    }
  }
  bytes.resize(kept);
  return bytes;
}

std::string file_digest(const std::string& path) {
  require_readable(path);
  std::ifstream stream(path, std::ios::binary);
  std::vector<char> piece(piece_size);
  Digest digest;
  while (stream.read(piece.data(), piece_size).gcount() > 0)
    digest.add(std::string_view(piece.data(), stream.gcount()));
  return digest.hex();
}

}  // namespace dwarfbench
