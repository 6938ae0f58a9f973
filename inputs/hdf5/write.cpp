#include "common/base/errors.hpp"
#include "common/base/pending_file.hpp"
#include "inputs/data/elements.hpp"
#include "inputs/hdf5/handle.hpp"
#include "inputs/hdf5/hdf5.hpp"

namespace dwarfbench {
namespace {

using hdf5::check;
using hdf5::Handle;

void write_attribute(hid_t group, const std::string& name, const Value& value, const std::string& context) {
  const auto write = [&](hid_t type, const void* data) {
    const Handle scalar(H5Screate(H5S_SCALAR), context);
    const Handle attribute(H5Acreate2(group, name.c_str(), type, scalar, H5P_DEFAULT, H5P_DEFAULT), context);
    check(H5Awrite(attribute, type, data), context);
  };
  if (const auto* integer = std::get_if<Index>(&value)) write(H5T_NATIVE_INT64, integer);
  if (const auto* real = std::get_if<double>(&value)) write(H5T_NATIVE_DOUBLE, real);
  if (const auto* flag = std::get_if<bool>(&value)) {
    const Handle type(H5Tenum_create(H5T_NATIVE_INT8), context);  // as h5py writes a boolean
    const std::int8_t members[] = {0, 1};
    H5Tenum_insert(type, "FALSE", &members[0]);
    H5Tenum_insert(type, "TRUE", &members[1]);
    write(type, &members[*flag ? 1 : 0]);
  }
  if (const auto* text = std::get_if<std::string>(&value)) {
    const Handle type(H5Tcopy(H5T_C_S1), context);
    H5Tset_size(type, H5T_VARIABLE);
    H5Tset_cset(type, H5T_CSET_UTF8);
    const char* letters = text->c_str();
    write(type, static_cast<const void*>(&letters));
  }
}

void write_array(hid_t group, const Dataset::Entry& entry, const std::string& context) {
  const std::vector<hsize_t> extents(entry.shape.begin(), entry.shape.end());
  const Handle space(H5Screate_simple(static_cast<int>(extents.size()), extents.data(), nullptr), context);
  const Handle creation(H5Pcreate(H5P_DATASET_CREATE), context);
  H5Pset_obj_track_times(creation, false);  // so that the same data gives the same bytes
  const hid_t type = hdf5::memory_type(entry.type);
  const Handle array(H5Dcreate2(group, entry.name.c_str(), type, space, H5P_DEFAULT, creation, H5P_DEFAULT),
                     context);
  const Dataset::Entry source = in_finest_rows(entry);  // one row may be the whole array
  for_each_piece(source, {0, source.shape[0]}, [&](Range rows, std::span<const std::byte> bytes) {
    const Range run{rows.begin * source.row_size(), rows.end * source.row_size()};
    hdf5::for_each_slab(array, entry, run, context, [&](hid_t in_memory, hid_t in_file, Index before) {
      const std::byte* data = &bytes[before * size_of(entry.type)];
      check(H5Dwrite(array, type, in_memory, in_file, H5P_DEFAULT, data), context);
    });
  });
  check(H5Dflush(array), context);
}

}  // namespace

void require_writable(const std::string& path, const std::vector<std::string>& in_use) {
  require_replaceable(path, in_use, "HDF5", is_hdf5);
}

void write_hdf5(const std::string& path, const std::vector<Hdf5Group>& groups) {
  const std::string context = path + ": cannot be written";
  PendingFile pending(path);
  {
    const Handle access = hdf5::file_access();
    H5Pset_sieve_buf_size(access, 0);  // HDF5 2 crashes on closing an array whose buffer it cannot write
    const Handle file(H5Fcreate(pending.temporary_path().c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access),
                      context);
    write_attribute(file, hdf5::version_attribute, hdf5_format_version, context);
    for (const auto& [name, dataset] : groups) {
      const Handle group(name.empty() ? H5Gopen2(file, "/", H5P_DEFAULT)
                                      : H5Gcreate2(file, name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT),
                         context);
      for (const auto& [key, value] : dataset.attributes) write_attribute(group, key, value, context);
      for (const Dataset::Entry& entry : dataset.entries()) write_array(group, entry, context);
    }
    check(H5Fflush(file, H5F_SCOPE_GLOBAL), context);
  }
  pending.commit();
}

}  // namespace dwarfbench
