// Seeded random files: written in many ways, damaged in many ways, and stored in HDF5.

#include <zlib.h>

#include <algorithm>
#include <map>
#include <random>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "inputs/data/entries.hpp"
#include "inputs/data/matrices.hpp"
#include "inputs/hdf5/hdf5.hpp"
#include "inputs/readers/read.hpp"
#include "validate/support/files.hpp"

namespace dwarfbench::test::properties_test {
namespace {

using Arc = std::tuple<Index, Index, double>;

// A random weighted graph, and a random person's way of saving it.
class Author {
 public:
  explicit Author(unsigned seed) : random_(seed) {
    for (Index i = 1 + below(20); i > 0; --i) {
      arcs.emplace_back(
          below(vertices), below(vertices),
          std::ldexp(static_cast<double>(below(2000000) - 1000000), static_cast<int>(below(80)) - 50));
    }
    std::ranges::stable_sort(arcs, {}, [](const Arc& arc) { return std::get<0>(arc); });
  }

  Index below(Index limit) { return static_cast<Index>(random_() % limit); }

  // The format is also the file's extension.
  std::string write(const std::string& format) {
    lines_.clear();
    const std::string n = cat(vertices);
    const std::string m = cat(arcs.size());
    if (format == "mtx") {
      add({pick({"%%MatrixMarket", "%%matrixmarket"}), pick({"matrix", "MATRIX"}), "coordinate",
           pick({"real", "Real"}), "general"},
          "%");
      add({n, n, m}, "%");
      for (const auto& [i, j, w] : arcs) add({cat(i + 1), cat(j + 1), spell(w)}, "%");
    } else if (format == "gr") {
      add({pick({"p", "P"}), "sp", n, m}, "c");
      for (const auto& [i, j, w] : arcs) add({pick({"a", "A"}), cat(i + 1), cat(j + 1), spell(w)}, "c");
    } else if (format == "wel") {
      const std::string separator = pick({" ", "\t", ",", ";", ", "});
      if (below(2) == 0) add({join({"From", "To", "Weight"}, separator)}, "#");
      for (const auto& [i, j, w] : arcs) add({join({cat(i), cat(j), spell(w)}, separator)}, "#");
    } else if (format == "graph") {
      add({n, m, pick({"1", "001"})}, "");
      for (Index vertex = 0; vertex < vertices; ++vertex) {
        std::vector<std::string> words;
        for (const auto& [i, j, w] : arcs) {
          if (i == vertex) words.insert(words.end(), {cat(j + 1), spell(w)});
        }
        add(words, "");
      }
    } else {
      write_rodinia();
    }
    return save();
  }

  std::mt19937 random_;
  Index vertices = 1 + below(9);
  std::vector<Arc> arcs;

 private:
  std::string pick(const std::vector<std::string>& choices) { return choices[below(std::ssize(choices))]; }

  std::string spell(double value) {
    std::string text = significant(value, 17);
    std::ranges::replace(text, 'e', pick({"e", "E", "D", "d"})[0]);
    return (value >= 0 ? pick({"", "+"}) : "") + text;
  }

  // With a comment mark, blank lines and comments may follow.
  void add(const std::vector<std::string>& words, const std::string& comment) {
    lines_.push_back(pick({"", "", " "}) + join(words, pick({" ", "\t", "   "})) + pick({"", "", " \t"}));
    if (!comment.empty() && below(4) == 0) lines_.push_back(pick({"", "  ", comment + " 1 2 3"}));
  }

  void write_rodinia() {
    add({cat(vertices)}, "#");
    Index start = 0;
    for (Index vertex = 0; vertex < vertices; ++vertex) {
      const Index degree = std::ranges::count(arcs, vertex, [](const Arc& arc) { return std::get<0>(arc); });
      add({cat(std::exchange(start, start + degree)), cat(degree)}, "#");
    }
    add({"0"}, "#");
    add({cat(arcs.size())}, "#");
    for (const auto& [i, j, w] : arcs) add({cat(j), spell(w)}, "#");
  }

  std::string save() {
    const std::string line_end = pick({"\n", "\r\n", "\r"});
    const std::string text = join(lines_, line_end) + pick({"", line_end, line_end + line_end});
    std::string wide = "\xff\xfe";
    for (const char letter : text) wide += {letter, '\0'};
    return pick({text, text, "\xef\xbb\xbf" + text, wide});
  }

  std::vector<std::string> lines_;
};

const std::vector<std::string> formats = {"mtx", "gr", "wel", "graph", "txt"};

std::vector<Arc> arcs_of(const Dataset& file) {
  const Entries entries = read_entries(file);
  std::vector<Arc> arcs(entries.size());
  for (Index i = 0; i < entries.size(); ++i) arcs[i] = {entries.row[i], entries.col[i], entries.value[i]};
  return arcs;
}

std::string write_gzipped(const std::string& path, const std::string& content) {
  gzFile file = gzopen(path.c_str(), "wb");
  gzwrite(file, content.data(), content.size());
  gzclose(file);
  return path;
}

TEST(Properties, HoweverAGraphIsSavedItReadsTheSameAlsoThroughHdf5) {
  const Scratch folder;
  for (unsigned seed = 0; seed < 150; ++seed) {
    Author author(seed);
    for (const std::string& format : formats) {
      const std::string text = author.write(format);
      SCOPED_TRACE(cat("seed ", seed, ", ", format, ":\n", text));
      const std::string path = seed % 3 == 0 ? write_gzipped(folder.path("g." + format + ".gz"), text)
                                             : folder.write("g." + format, text);
      const Dataset file = read_input(path).parts.at(0);
      ASSERT_EQ(arcs_of(file), author.arcs);
      if (seed % 10 != 0) continue;
      write_hdf5(folder.path("g.h5"), {{"", file}});
      ASSERT_EQ(arcs_of(read_input(folder.path("g.h5")).parts.at(0)), author.arcs);
    }
  }
}

TEST(Properties, CsrAddsUpRepeats) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    Author author(seed);
    std::map<std::pair<Index, Index>, double> sums;
    for (const auto& [i, j, w] : author.arcs) sums[{i, j}] += w;
    const Csr<double> a =
        read_csr<double>(read_text(author.write("mtx"), "f").parts[0], {0, author.vertices});
    ASSERT_EQ(a.stored(), std::ssize(sums)) << seed;
    Index next = 0;
    for (const auto& [place, sum] : sums) {
      ASSERT_TRUE(a.entries_of(place.first).contains(next)) << seed;
      ASSERT_EQ(a.columns[next], place.second) << seed;
      ASSERT_EQ(a.values[next++], sum) << seed;
    }
  }
}

TEST(Properties, ADamagedFileIsRefusedByNameOrReadsToValidIndices) {
  int refused = 0;
  for (unsigned seed = 0; seed < 4000; ++seed) {
    Author author(seed);
    const std::string& format = formats[seed % formats.size()];
    std::string text = author.write(format);
    const Index place = author.below(std::ssize(text));
    const std::vector<std::string> damage = {
        "", "-", "999999999999", "\n", "x", "9223372036854775807", std::string(1, '\0')};
    text.replace(place, seed % 2 == 0 ? 1 : text.size(), damage[author.below(std::ssize(damage))]);
    try {
      const Entries entries = read_entries(read_text(text, "damaged." + format).parts[0]);
      for (Index i = 0; i < entries.size(); ++i) {
        ASSERT_TRUE(entries.row[i] >= 0 && entries.row[i] < entries.rows && entries.col[i] >= 0 &&
                    entries.col[i] < entries.cols)
            << seed;
      }
    } catch (const InputError& error) {
      ASSERT_TRUE(std::string(error.what()).starts_with("damaged.")) << error.what();
      ++refused;
    }
  }
  EXPECT_GT(refused, 2000);
}

TEST(Properties, ACutGzipFileIsRefused) {
  const Scratch folder;
  const std::string whole = content_of(write_gzipped(folder.path("g.wel.gz"), Author(1).write("wel")));
  const std::string path = folder.write("cut.wel.gz", whole.substr(0, whole.size() - 6));
  EXPECT_TRUE(mentions(refusal([&] { read_input(path); }), "cut short"));
}

TEST(Properties, Hdf5KeepsEveryTypeShapeAndAttributeAndReadsAnyRows) {
  const Scratch folder;
  for (unsigned seed = 0; seed < 40; ++seed) {
    Author author(seed);
    std::vector<Index> shape(1 + author.below(3));
    Index count = 1;
    for (Index& extent : shape) count *= extent = author.below(6);
    Dataset written;
    written.attributes = {{"count", -(Index{1} << 62) + seed},
                          {"flag", seed % 2 == 0},
                          {"real", 0.1 * seed},
                          {"text", std::string(seed, 'x')}};
    with_element_type(static_cast<ElementType>(seed % 4), [&]<class T>(T) {
      std::vector<T> values(count);
      for (T& value : values) value = static_cast<T>(author.below(1 << 30) - (1 << 29)) / 3;
      written.keep("values", values, shape);
    });
    write_hdf5(folder.path("d.h5"), {{"", written}});

    const Dataset read = open_hdf5(folder.path("d.h5")).at(0);
    ASSERT_EQ(read.attributes, written.attributes) << seed;
    ASSERT_EQ(read.digest(), written.digest()) << seed;
    const Range rows{author.below(shape[0] + 1), shape[0]};
    ASSERT_TRUE(std::ranges::equal(read.read<double>("values", rows), written.read<double>("values", rows)))
        << seed;
  }
}

}  // namespace
}  // namespace dwarfbench::test::properties_test
