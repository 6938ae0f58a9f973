#include "inputs/data/dataset.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

#include "common/base/digest.hpp"
#include "common/base/errors.hpp"
#include "common/base/text.hpp"

namespace dwarfbench {
namespace {

std::string shape_text(const std::vector<Index>& shape) {
  std::vector<std::string> extents(shape.size());
  std::ranges::transform(shape, extents.begin(), to_text<Index>);
  return join(extents, " x ");
}

template <class To, class From> bool fits(From value) {
  if constexpr (std::is_floating_point_v<To>) {
    return std::abs(static_cast<double>(value)) <= std::numeric_limits<To>::max();
  } else if constexpr (std::is_floating_point_v<From>) {
    constexpr auto least = static_cast<From>(std::numeric_limits<To>::min());
    return value >= least && value < -least && value == std::trunc(value);
  } else {
    return std::in_range<To>(value);
  }
}

}  // namespace

Index Dataset::Entry::row_size() const {
  return std::accumulate(shape.begin() + 1, shape.end(), Index{1}, std::multiplies());
}

void for_each_piece(const Dataset::Entry& entry, Range rows,
                    const std::function<void(Range, std::span<const std::byte>)>& use) {
  constexpr Index piece_bytes = Index{32} << 20;  // part of the definition of a digest
  const Index row_bytes = entry.row_size() * static_cast<Index>(size_of(entry.type));
  if (row_bytes == 0) return;
  const Index step = std::max<Index>(1, piece_bytes / row_bytes);
  Array<std::byte> buffer(std::min(step, rows.size()) * row_bytes);
  for (Index first = rows.begin; first < rows.end; first += step) {
    const Range piece{first, std::min(first + step, rows.end)};
    entry.fetch(piece, buffer.data());
    use(piece, {buffer.data(), static_cast<std::size_t>(piece.size() * row_bytes)});
  }
}

void Dataset::borrow(std::string name, ElementType type, const void* data, std::vector<Index> shape,
                     std::shared_ptr<const void> owner) {
  Entry entry{std::move(name), type, std::move(shape), nullptr};
  const std::size_t row_bytes = entry.row_size() * size_of(type);
  entry.fetch = [data, row_bytes, owner = std::move(owner)](Range rows, void* to) {
    std::memcpy(to, static_cast<const std::byte*>(data) + rows.begin * row_bytes, rows.size() * row_bytes);
  };
  add(std::move(entry));
}

bool Dataset::has(std::string_view name) const {
  if (std::ranges::find(entries_, name, &Entry::name) != entries_.end()) return true;
  if (std::ranges::find(text_arrays, name) != text_arrays.end())  // or a default would take its place
    fail(cat("the array '", name, "' holds text, and must hold numbers"));
  return false;
}

const Dataset::Entry& Dataset::entry(std::string_view name) const {
  if (!has(name)) fail(cat("no array named '", name, "'; the file holds ", describe()));
  return *std::ranges::find(entries_, name, &Entry::name);
}

const std::vector<Index>& Dataset::shape(std::string_view name, std::size_t dimensions) const {
  const std::vector<Index>& found = entry(name).shape;
  if (found.size() != dimensions) {
    fail(cat("'", name, "' must be ", dimensions, "-dimensional, but its shape is ", shape_text(found)));
  }
  return found;
}

template <class T> Array<T> Dataset::read(std::string_view name, Range rows) const {
  const Entry& source = entry(name);
  if (rows.begin < 0 || rows.end < rows.begin || rows.end > source.shape[0]) {
    fail(cat("'", name, "' has ", source.shape[0], " rows, and ", rows.end, " are needed"));
  }
  Array<T> result(rows.size() * source.row_size(), T{});  // filled in parallel, which places the pages
  for_each_piece(source, rows, [&](Range piece, std::span<const std::byte> bytes) {
    with_element_type(source.type, [&]<class Stored>(Stored) {
      const auto* stored = reinterpret_cast<const Stored*>(bytes.data());
      T* to = result.data() + (piece.begin - rows.begin) * source.row_size();
      for (Index i = 0, count = piece.size() * source.row_size(); i < count; ++i) {
        if (!fits<T>(stored[i])) {
          fail(cat("element ", piece.begin * source.row_size() + i, " of '", name, "' is ", stored[i],
                   ", which is not a finite ", name_of(element_type_of<T>()), " value"));
        }
        to[i] = static_cast<T>(stored[i]);
      }
    });
  });
  return result;
}

template Array<std::int32_t> Dataset::read(std::string_view, Range) const;
template Array<std::int64_t> Dataset::read(std::string_view, Range) const;
template Array<float> Dataset::read(std::string_view, Range) const;
template Array<double> Dataset::read(std::string_view, Range) const;

Index Dataset::integer(std::string_view attribute, Index least, Index most) const {
  const Value* value = attributes.find(attribute);
  if (value == nullptr) fail(cat("the attribute '", attribute, "' is missing"));
  const Index* number = std::get_if<Index>(value);
  if (number == nullptr || *number < least || *number > most) {
    fail(
        cat("'", attribute, "' must be an integer from ", least, " to ", most, ", not ", value_text(*value)));
  }
  return *number;
}

double Dataset::positive_real(std::string_view attribute) const {
  const Value* value = attributes.find(attribute);
  if (value == nullptr) fail(cat("the attribute '", attribute, "' is missing"));
  const bool is_number = std::holds_alternative<double>(*value) || std::holds_alternative<Index>(*value);
  const double number = is_number ? attributes.real(attribute) : 0;
  if (!std::isfinite(number) || number <= 0) {
    fail(cat("'", attribute, "' must be a positive number, not ", value_text(*value)));
  }
  return number;
}

void Dataset::fail(std::string_view cause) const { throw InputError(cat(origin, ": ", cause)); }

std::string Dataset::describe() const {
  std::vector<std::string> parts;
  parts.reserve(entries_.size() + 1);
  for (const Entry& entry : entries_) parts.push_back(cat(entry.name, "[", shape_text(entry.shape), "]"));
  if (!attributes.empty()) parts.push_back(attributes.to_string());
  return parts.empty() ? "nothing" : join(parts, " ");
}

std::string Dataset::digest() const {
  Digest digest;
  digest.add(attributes.to_string());
  for (const Entry& entry : entries_) {
    digest.add(entry.name).add(name_of(entry.type)).add(shape_text(entry.shape));
    for_each_piece(entry, {0, entry.shape[0]},
                   [&](Range, std::span<const std::byte> bytes) { digest.add(bytes); });
  }
  return digest.hex();
}

}  // namespace dwarfbench
