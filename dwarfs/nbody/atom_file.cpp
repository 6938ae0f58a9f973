#include "dwarfs/nbody/atom_file.hpp"

#include <algorithm>

#include "common/base/text.hpp"

namespace dwarfbench::nbody {

AtomFile::AtomFile(const Dataset& file, std::vector<std::string> properties)
    : file_(file), quantities_{"x", "y", "z"} {
  quantities_.insert(quantities_.end(), properties.begin(), properties.end());
  if (file.has("values") && !file.has("position")) {
    count_ = file.shape("values", 2)[0];
    find_columns();
  } else {
    count_ = file.shape("position", 2)[0];
    require_shape("position", {count_, 3});
    for (const std::string& name : properties) require_shape(name, {count_});
  }
  if (count_ == 0) file.fail("the file holds no atoms");
}

void AtomFile::find_columns() {
  const Index width = file_.shape("values", 2)[1];
  const Value* header = file_.attributes.find("column_names");
  const auto names = header != nullptr ? split(lower_case(value_text(*header)), ',') : quantities_;
  if (std::ssize(names) != width) {
    file_.fail(cat("the table has ", width, " columns, but ",
                   header != nullptr ? "its header is " : "without a header they must be ",
                   join(names, ", ")));
  }
  for (const std::string& quantity : quantities_) {
    if (const auto count = std::ranges::count(names, quantity); count != 1) {
      file_.fail(cat(count == 0 ? "no column is" : "several columns are", " named ", quantity,
                     " in the header ", join(names, ", ")));
    }
    columns_.push_back(std::ranges::find(names, quantity) - names.begin());
  }
}

void AtomFile::require_shape(const std::string& array, const std::vector<Index>& shape) const {
  if (file_.entry(array).shape == shape) return;
  file_.fail(cat("'", array, "' must be ", count_, shape.size() == 2 ? " x 3" : " long", "; the file holds ",
                 file_.describe()));
}

Array<Vec3<double>> AtomFile::vectors(const std::string& array) const {
  require_shape(array, {count_, 3});
  const Array<double> rows = file_.read<double>(array);
  return Array<Vec3<double>>::from(
      count_, [&](Index i) { return Vec3<double>{rows[3 * i], rows[3 * i + 1], rows[3 * i + 2]}; });
}

Array<Vec3<double>> AtomFile::positions() const {
  if (columns_.empty()) return vectors("position");
  const Array<double> x = property("x"), y = property("y"), z = property("z");
  return Array<Vec3<double>>::from(count_, [&](Index i) { return Vec3<double>{x[i], y[i], z[i]}; });
}

Array<double> AtomFile::property(const std::string& name) const {
  if (columns_.empty()) return file_.read<double>(name);
  const Index column = columns_.at(std::ranges::find(quantities_, name) - quantities_.begin());
  const Array<double> rows = file_.read<double>("values");
  const Index width = rows.size() / count_;
  return Array<double>::from(count_, [&](Index i) { return rows[i * width + column]; });
}

}  // namespace dwarfbench::nbody
