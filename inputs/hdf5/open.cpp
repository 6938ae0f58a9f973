#include <algorithm>
#include <optional>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "inputs/data/elements.hpp"
#include "inputs/hdf5/handle.hpp"
#include "inputs/hdf5/hdf5.hpp"

namespace dwarfbench {
namespace {

using hdf5::check;
using hdf5::Handle;

constexpr double most_elements = 0x1p56;

template <class Info>
herr_t collect_name(hid_t /*parent*/, const char* name, const Info* /*info*/, void* names) {
  static_cast<std::vector<std::string>*>(names)->emplace_back(name);
  return 0;
}

std::string read_string(const Handle& attribute, const Handle& type, const std::string& context) {
  if (H5Tis_variable_str(type) > 0) {
    char* letters = nullptr;
    check(H5Aread(attribute, type, static_cast<void*>(&letters)), context);
    const std::unique_ptr<char, herr_t (*)(void*)> owner(letters, H5free_memory);
    return letters == nullptr ? "" : letters;
  }
  std::string text(H5Tget_size(type), '\0');
  check(H5Aread(attribute, type, text.data()), context);
  return text.substr(0, text.find('\0'));
}

// One that is not a single number, flag or string becomes a description of itself, which fails if it is used.
Value read_attribute(const Handle& attribute, const std::string& context) {
  const Handle type(H5Aget_type(attribute), context);
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute), context)) != 1) return "(an array)";
  const auto read_as = [&](auto number, hid_t memory_type) {
    check(H5Aread(attribute, memory_type, &number), context);
    return number;
  };
  switch (H5Tget_class(type)) {
    case H5T_INTEGER: return read_as(Index{}, H5T_NATIVE_INT64);
    case H5T_FLOAT: return read_as(double{}, H5T_NATIVE_DOUBLE);
    case H5T_ENUM: return read_as(Index{}, H5T_NATIVE_INT64) != 0;  // h5py's booleans
    case H5T_STRING: return read_string(attribute, type, context);
    default: return "(a record)";
  }
}

Values read_attributes(const Handle& group, const std::string& origin) {
  std::vector<std::string> names;
  check(H5Aiterate2(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect_name, &names), origin);
  Values attributes;
  for (const std::string& name : names) {
    const std::string context = cat(origin, ": attribute '", name, "'");
    attributes.set(name, read_attribute({H5Aopen(group, name.c_str(), H5P_DEFAULT), context}, context));
  }
  return attributes;
}

// The narrowest of our types that holds the file's. Nothing for text, records and complex numbers.
std::optional<ElementType> element_type(const Handle& type) {
  const std::size_t size = H5Tget_size(type);
  if (H5Tget_class(type) == H5T_FLOAT) return size <= 4 ? ElementType::f32 : ElementType::f64;
  if (H5Tget_class(type) == H5T_ENUM && size == 1) return ElementType::i32;  // h5py's booleans
  if (H5Tget_class(type) != H5T_INTEGER) return std::nullopt;
  return size < 4 || (size == 4 && H5Tget_sign(type) == H5T_SGN_2) ? ElementType::i32 : ElementType::i64;
}

// A description or a list of labels, which is passed over unless a workload asks for it.
bool is_text(const Handle& array) {
  return H5Tget_class(Handle(H5Dget_type(array), "an array")) == H5T_STRING;
}

Dataset::Entry open_array(const Handle& array, const std::string& name, const std::string& origin) {
  const std::string context = cat(origin, ": array '", name, "'");
  const Handle space(H5Dget_space(array), context);
  std::vector<hsize_t> extents(check(H5Sget_simple_extent_ndims(space), context));
  H5Sget_simple_extent_dims(space, extents.data(), nullptr);
  const auto type = element_type({H5Dget_type(array), context});
  if (!type) throw InputError(context + " holds neither integers nor real numbers");
  if (extents.empty()) throw InputError(context + " is a single value, which belongs in an attribute");

  double elements = 1;
  for (const hsize_t extent : extents) elements *= std::max(1.0, static_cast<double>(extent));
  if (elements > most_elements) throw InputError(cat(context, " claims ", elements, " elements"));

  Dataset::Entry entry{name, *type, {extents.begin(), extents.end()}};
  const auto fetch_elements = [array, entry, context](Range run, void* to) {
    hdf5::for_each_slab(array, entry, run, context, [&](hid_t in_memory, hid_t in_file, Index before) {
      std::byte* place = static_cast<std::byte*>(to) + before * size_of(entry.type);
      check(H5Dread(array, hdf5::memory_type(entry.type), in_memory, in_file, H5P_DEFAULT, place), context);
    });
  };
  entry.fetch = ElementFetch{entry.row_size(), fetch_elements};
  return entry;
}

// Returns the group's own arrays, and lists its subgroups.
Dataset open_group(const Handle& group, const std::string& origin, std::vector<std::string>& subgroups) {
  Dataset dataset;
  dataset.origin = origin;
  dataset.attributes = read_attributes(group, origin);
  std::vector<std::string> names;
  check(H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect_name, &names), origin);
  for (const std::string& name : names) {
    const Handle object(H5Oopen(group, name.c_str(), H5P_DEFAULT), cat(origin, ": '", name, "'"));
    if (H5Iget_type(object) == H5I_GROUP) subgroups.push_back(name);
    if (H5Iget_type(object) != H5I_DATASET) continue;
    if (is_text(object)) {
      dataset.text_arrays.push_back(name);
    } else {
      dataset.add(open_array(object, name, origin));
    }
  }
  return dataset;
}

}  // namespace

bool is_hdf5(const std::string& path) {
  const Handle access = hdf5::file_access();
#if H5_VERSION_GE(1, 12, 0)
  return H5Fis_accessible(path.c_str(), access) > 0;
#else
  return H5Fis_hdf5(path.c_str()) > 0;
#endif
}

std::vector<Dataset> open_hdf5(const std::string& path) {
  const Handle access = hdf5::file_access();
  const Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access), path + ": cannot be opened as HDF5");
  std::vector<std::string> groups;
  Dataset root = open_group({H5Gopen2(file, "/", H5P_DEFAULT), path}, path, groups);

  if (const Value* version = root.attributes.find(hdf5::version_attribute)) {
    if (value_text(*version) != to_text(hdf5_format_version)) {
      root.fail(cat("its layout has version ", value_text(*version), ", and this program reads ",
                    hdf5_format_version));
    }
    root.attributes.erase(hdf5::version_attribute);
  }
  if (!root.entries().empty()) return {root};
  if (groups.empty()) root.fail("the file holds no arrays of numbers");

  std::vector<Dataset> parts;
  for (const std::string& name : groups) {
    std::vector<std::string> deeper;
    parts.push_back(
        open_group({H5Gopen2(file, name.c_str(), H5P_DEFAULT), path}, cat(path, "/", name), deeper));
  }
  return parts;
}

}  // namespace dwarfbench
