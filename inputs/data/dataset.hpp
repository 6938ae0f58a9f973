// What a file holds, whatever its format: named arrays and attributes.
//
// Readers make datasets, HDF5 stores them and workloads take their input from them, so a workload needs
// neither the readers nor HDF5. The layouts are described in docs/formats.md.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/values.hpp"
#include "inputs/data/array.hpp"

namespace dwarfbench {

class Dataset {
 public:
  struct Entry {
    std::string name;
    ElementType type;
    std::vector<Index> shape;
    // Copies a range of the first dimension, so that a part of a large file can be read alone.
    std::function<void(Range rows, void* to)> fetch;

    Index row_size() const;
  };

  std::string origin;  // the file, for messages
  Values attributes;
  std::vector<std::string> text_arrays;  // the names of arrays that were not read, since they hold no numbers

  void add(Entry entry) { entries_.push_back(std::move(entry)); }

  // The array stays where it is, and must outlive the dataset.
  void borrow(std::string name, ElementType type, const void* data, std::vector<Index> shape,
              std::shared_ptr<const void> owner = nullptr);
  template <class T> void borrow(std::string name, const Array<T>& array, std::vector<Index> shape = {}) {
    if (shape.empty()) shape = {array.size()};
    borrow(std::move(name), element_type_of<T>(), array.data(), std::move(shape));
  }

  // The dataset takes the values over.
  template <class T> void keep(std::string name, std::vector<T> values, std::vector<Index> shape = {}) {
    if (shape.empty()) shape = {std::ssize(values)};
    const auto owner = std::make_shared<const std::vector<T>>(std::move(values));
    borrow(std::move(name), element_type_of<T>(), owner->data(), std::move(shape), owner);
  }

  const std::vector<Entry>& entries() const { return entries_; }
  bool has(std::string_view name) const;

  // All that follows throws an InputError that names the file and the fault.
  const Entry& entry(std::string_view name) const;
  const std::vector<Index>& shape(std::string_view name, std::size_t dimensions) const;
  Index length(std::string_view name) const { return shape(name, 1)[0]; }

  // Converts to T. NaN, infinity and values that T cannot hold are refused.
  template <class T> Array<T> read(std::string_view name, Range rows) const;
  template <class T> Array<T> read(std::string_view name) const {
    return read<T>(name, {0, entry(name).shape[0]});
  }

  Index integer(std::string_view attribute, Index least, Index most) const;
  double positive_real(std::string_view attribute) const;

  [[noreturn]] void fail(std::string_view cause) const;

  std::string describe() const;  // "row[8] col[8] value[8] rows=5 cols=5"
  std::string digest() const;    // of the arrays and attributes

 private:
  std::vector<Entry> entries_;
};

// Calls use(rows, bytes) on successive pieces of an array, so that none needs a whole copy in memory.
void for_each_piece(const Dataset::Entry& entry, Range rows,
                    const std::function<void(Range rows, std::span<const std::byte> bytes)>& use);

}  // namespace dwarfbench
