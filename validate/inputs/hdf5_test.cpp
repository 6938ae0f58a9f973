// HDF5 files that other programs wrote, or that are damaged.

#include "inputs/hdf5/hdf5.hpp"

#include <hdf5.h>

#include <cmath>

#include "inputs/data/matrices.hpp"
#include "inputs/readers/read.hpp"
#include "validate/support/files.hpp"
#include "validate/support/program.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::hdf5_test {
namespace {

std::string refusal_of_csr(std::vector<Index> offsets, std::vector<double> columns,
                           std::vector<double> values) {
  const Scratch folder;
  Dataset file;
  file.keep("row_offsets", std::move(offsets));
  file.keep("columns", std::move(columns));
  file.keep("values", std::move(values));
  write_hdf5(folder.path("a.h5"), {{"", file}});
  return refusal([&] { make_problem(find_workload("spmv"), "f64", "", read_files({folder.path("a.h5")})); });
}

TEST(Hdf5, BadArraysAreRefusedWithTheCause) {
  EXPECT_EQ(refusal_of_csr({0, 1, 2}, {1, 0}, {1, 2}), "");
  EXPECT_TRUE(
      mentions(refusal_of_csr({0, 2, 1, 2}, {1, 0}, {1, 2}), "a.h5: 'row_offsets' decreases at element 2"));
  EXPECT_TRUE(mentions(refusal_of_csr({0, 1, 3}, {1, 0}, {1, 2}), "must run from 0 to 2"));
  EXPECT_TRUE(
      mentions(refusal_of_csr({0, 1, 2}, {1, 2}, {1, 2}), "element 1 of 'columns' is 2, outside 0 to 1"));
  EXPECT_TRUE(mentions(refusal_of_csr({0, 1, 2}, {1, 0.5}, {1, 2}), "element 1 of 'columns' is 0.5"));
  EXPECT_TRUE(
      mentions(refusal_of_csr({0, 1, 2}, {1, 0}, {1}), "'values' has 1 elements, but 'columns' has 2"));
  EXPECT_TRUE(mentions(refusal_of_csr({0, 1, 2}, {1, 0}, {1, std::nan("")}), "element 1 of 'values' is nan"));
  EXPECT_TRUE(mentions(refusal_of_csr({0, 1, 2}, {1, 0}, {1, 1e300}), "too large"));
  EXPECT_TRUE(mentions(refusal_of_csr({}, {}, {}), "'row_offsets' is empty"));
}

TEST(Hdf5, WhatCouldBeMisreadIsRefused) {
  const auto refusal_with = [](const char* value_name, const Values& attributes) {
    Dataset file;
    file.keep("row", std::vector<Index>{0, 0, 1});
    file.keep("col", std::vector<Index>{0, 1, 0});
    file.keep(value_name, std::vector{1.0, 2.0, 2.0});
    file.attributes = attributes;
    return refusal([&] { read_csr<double>(file, {0, 2}); });
  };
  EXPECT_EQ(refusal_with("value", {}), "");
  EXPECT_TRUE(mentions(refusal_with("data", {}), "if 'data' holds the values, name it 'value'"));
  EXPECT_TRUE(mentions(refusal_with("value", {{"shape", "(an array)"}}), "not as 'shape'"));
  EXPECT_TRUE(mentions(refusal_with("value", {{"symmetry", "symmetric"}}),
                       "(1, 0) and its mirror image are both listed"));
  EXPECT_TRUE(
      mentions(refusal_with("value", {{"symmetry", "skew-symmetric"}}), "only zeros on its diagonal"));
}

TEST(Hdf5, NamedOperandsGoByNameAndNotByOrder) {
  std::vector<Dataset> files(2);
  files[0].keep("b", std::vector(6, 1.0), {2, 3});
  files[1].keep("a", std::vector(2, 1.0), {1, 2});
  EXPECT_EQ(DenseSource::find(files, {"a", "b"})[0].rows(), 1);
  files[1] = files[0];
  EXPECT_TRUE(mentions(refusal([&] { DenseSource::find(files, {"a", "b"}); }), "no array named 'a'"));
}

// Writes arrays `a` and `b` with the library alone, as h5py would: no version, and any type.
void write_foreign(const std::string& path, hid_t stored_type, hsize_t side, const int* values,
                   const int* version = nullptr) {
  const hid_t file = H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
  const hsize_t extents[] = {side, side};
  const hsize_t chunk[] = {2, 2};
  const hid_t space = H5Screate_simple(2, extents, nullptr);
  const hid_t chunked = H5Pcreate(H5P_DATASET_CREATE);
  H5Pset_chunk(chunked, 2, chunk);
  for (const char* name : {"a", "b"}) {
    const hid_t array = H5Dcreate2(file, name, stored_type, space, H5P_DEFAULT, chunked, H5P_DEFAULT);
    if (values != nullptr) H5Dwrite(array, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
    H5Dclose(array);
  }
  if (version != nullptr) {
    const hid_t scalar = H5Screate(H5S_SCALAR);
    const hid_t attribute =
        H5Acreate2(file, "dwarfbench_format", H5T_NATIVE_INT, scalar, H5P_DEFAULT, H5P_DEFAULT);
    H5Awrite(attribute, H5T_NATIVE_INT, version);
    H5Aclose(attribute);
    H5Sclose(scalar);
  }
  H5Pclose(chunked);
  H5Sclose(space);
  H5Fclose(file);
}

TEST(Hdf5, AnyNumericTypeIsRead) {
  const Scratch folder;
  const int values[] = {1, 2, 3, 200};
  for (const hid_t type : {H5T_STD_U8LE, H5T_STD_U32BE, H5T_IEEE_F64BE}) {
    write_foreign(folder.path("f.h5"), type, 2, values);
    EXPECT_TRUE(std::ranges::equal(read_files({folder.path("f.h5")})[0].read<float>("b"), values));
  }
}

// Adds an array of two elements to a file.
void add_foreign(const std::string& path, const char* name, hid_t type, const void* elements) {
  const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT);
  const hsize_t length = 2;
  const hid_t space = H5Screate_simple(1, &length, nullptr);
  const hid_t array = H5Dcreate2(file, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  EXPECT_GE(H5Dwrite(array, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, elements), 0);
  H5Dclose(array);
  H5Sclose(space);
  H5Fclose(file);
}

TEST(Hdf5, BooleansAreNumbersAndTextIsRefusedOnlyWhereItIsNeeded) {
  const Scratch folder;
  const std::string path = folder.path("f.h5");
  Dataset pattern;
  pattern.keep("row_offsets", std::vector<Index>{0, 1, 2});
  pattern.keep("columns", std::vector<Index>{1, 0});
  write_hdf5(path, {{"", pattern}});
  const auto read_matrix = [&] { read_csr<double>(read_files({path})[0], {0, 2}); };

  const hid_t boolean = H5Tenum_create(H5T_NATIVE_INT8);
  const std::int8_t flags[] = {0, 1};
  H5Tenum_insert(boolean, "FALSE", &flags[0]);
  H5Tenum_insert(boolean, "TRUE", &flags[1]);
  add_foreign(path, "put", boolean, flags);
  H5Tclose(boolean);
  EXPECT_TRUE(std::ranges::equal(read_files({path})[0].read<double>("put"), flags));

  write_hdf5(path, {{"", pattern}});
  add_foreign(path, "labels", H5T_C_S1, "ab");
  EXPECT_EQ(refusal(read_matrix), "");
  add_foreign(path, "values", H5T_C_S1, "57");
  EXPECT_TRUE(mentions(refusal(read_matrix), "the array 'values' holds text"));

  const Outcome converted = shell(folder, "dwarfbench convert f.h5 -o copy.h5");
  EXPECT_EQ(converted.status, 2);
  EXPECT_TRUE(mentions(converted.err, "the array 'labels' holds text"));
}

TEST(Hdf5, ALaterVersionAHugeClaimAndACutFileAreRefused) {
  const Scratch folder;
  const int later = 2;
  write_foreign(folder.path("later.h5"), H5T_IEEE_F32LE, 2, nullptr, &later);
  EXPECT_TRUE(mentions(refusal([&] { read_input(folder.path("later.h5")); }), "version 2"));

  write_foreign(folder.path("huge.h5"), H5T_IEEE_F32LE, 10'000'000, nullptr);
  EXPECT_THROW(make_problem(find_workload("gemm"), "f32", "", read_files({folder.path("huge.h5")})), Skip);

  const std::string cut = folder.write("cut.h5", content_of("inputs/samples/gemm.h5").substr(0, 5000));
  EXPECT_TRUE(mentions(refusal([&] { read_input(cut); }), "truncated"));
  EXPECT_TRUE(mentions(refusal([&] { read_input(folder.write("text.h5", "1 2\n")); }), "not an HDF5 file"));
}

}  // namespace
}  // namespace dwarfbench::test::hdf5_test
