// Small files whose meaning can be checked by eye, and files that must be refused.

#include "common/base/stopwatch.hpp"
#include "common/base/text.hpp"
#include "inputs/data/entries.hpp"
#include "inputs/data/matrices.hpp"
#include "inputs/readers/read.hpp"
#include "validate/support/files.hpp"

namespace dwarfbench::test::readers_test {
namespace {

using namespace std::string_literals;
using Numbers = std::vector<double>;

Dataset read(const std::string& text, const std::string& name = "f", const ReadOptions& options = {}) {
  return read_text(text, name, options).parts.at(0);
}

Numbers numbers(const Dataset& file, const char* name) {
  const Array<double> values = file.read<double>(name);
  return {values.begin(), values.end()};
}

// Row by row.
Numbers matrix_of(const std::string& text, const std::string& name = "f") {
  const std::vector files{read(text, name)};
  const DenseSource source = DenseSource::find(files, {"a"})[0];
  const Dense<double> dense = source.read<double>({0, source.rows()});
  return {dense.values.begin(), dense.values.end()};
}

std::string banner(const char* kind) { return cat("%%MatrixMarket matrix ", kind, "\n"); }

TEST(MatrixMarket, EveryLayoutFieldAndSymmetry) {
  EXPECT_EQ(matrix_of(banner("coordinate real general") + "2 3 3\n1 3 1.5\n2 1 2\n1 3 1\n"),
            (Numbers{0, 0, 2.5, 2, 0, 0}));
  EXPECT_EQ(matrix_of(banner("coordinate integer symmetric") + "2 2 2\n1 1 5\n2 1 7\n"),
            (Numbers{5, 7, 7, 0}));
  EXPECT_EQ(matrix_of(banner("coordinate real skew-symmetric") + "2 2 1\n2 1 7\n"), (Numbers{0, -7, 7, 0}));
  EXPECT_EQ(matrix_of(banner("coordinate pattern symmetric") + "2 2 2\n2 2\n1 2\n"), (Numbers{0, 1, 1, 1}));
  EXPECT_EQ(matrix_of(banner("array real general") + "2 3\n1\n2\n3\n4\n5\n6\n"), (Numbers{1, 3, 5, 2, 4, 6}));
  EXPECT_EQ(matrix_of(banner("array real symmetric") + "2 2\n1\n2\n3\n"), (Numbers{1, 2, 2, 3}));
  EXPECT_EQ(matrix_of(banner("array real skew-symmetric") + "3 3\n1\n2\n3\n"),
            (Numbers{0, -1, -2, 1, 0, -3, 2, 3, 0}));

  const Dataset complex = read(banner("coordinate complex hermitian") + "2 2 1\n2 1 3 -4\n");
  EXPECT_EQ(numbers(complex, "value_imag"), Numbers{-4});
  EXPECT_TRUE(mentions(refusal([&] { read_entries(complex); }), "complex"));
}

TEST(MatrixMarket, ExplicitZerosStayAndEntriesAreKeptAsWritten) {
  const Dataset file = read(banner("coordinate real symmetric") + "3 3 3\n3 1 0\n2 2 1\n2 2 -1\n");
  EXPECT_EQ(numbers(file, "row"), (Numbers{3, 2, 2}));
  EXPECT_EQ(read_csr<float>(file, {0, 3}).stored(), 3);
}

TEST(Graphs, EveryFormatGivesTheArcFromRowToColumn) {
  const Numbers expected{0, 5, 7, 0, 0, 0, 0, 9, 0};
  EXPECT_EQ(matrix_of("c remark\np sp 3 3\na 1 2 5\nc more\na 1 3 7\na 3 2 9\n"), expected);
  EXPECT_EQ(matrix_of("# SNAP\n0\t1\t5\n0\t2\t7\n2\t1\t9\n"), expected);
  EXPECT_EQ(matrix_of("Weight;Label;Target;Source\n5,0;\"a;b\";1;0\n7;c;2;0\n9;d;1;2\n"), expected);
  EXPECT_EQ(matrix_of(",u,v,km\n0,0,1,5\n1,0,2,7\n2,2,1,9\n"), expected);
  EXPECT_EQ(matrix_of("id,source,target,km\n10,0,1,5\n11,0,2,7\n12,2,1,9\n"), expected);
  EXPECT_EQ(matrix_of("\tu\tv\tkm\n0\t0\t1\t5\n1\t0\t2\t7\n2\t2\t1\t9\n"), expected);
  EXPECT_EQ(matrix_of("% remark\n3 3 1\n2 5 3 7\n\n2 9\n"), expected);
  EXPECT_EQ(matrix_of("3 3 111 2\n1 4 4 2 5 3 7\n% remark\n1 4 4\n1 4 4 2 9", "g.graph"), expected);
  EXPECT_EQ(matrix_of("3\n0 2\n2 0\n2 1\n\n2\n\n3\n1 5\n2 7\n1 9\n"), expected);
}

TEST(Graphs, AnEdgesIdIsNoWeight) {
  EXPECT_EQ(matrix_of("id,source,target\n10,0,1\n11,1,0\n"), (Numbers{0, 1, 1, 0}));
  EXPECT_TRUE(mentions(refusal([] { read("year,source,target\n1999,0,1\n", "f.el"); }),
                       "if the column 'year' holds weights"));
}

TEST(Graphs, SourcesAndNumberingAreTheFilesOwn) {
  EXPECT_EQ(read("p max 3 1\nn 3 s\nn 1 t\na 3 1 4\n").attributes.to_string(),
            "rows=3 cols=3 first_id=1 source=3 sink=1");
  EXPECT_EQ(read("2\n0 0\n0 0\n1\n0\n").attributes.integer("source"), 1);
  const Entries sparse_ids = read_entries(read("7 9000000000000000001\n", "g.el"));
  EXPECT_EQ(sparse_ids.rows, 9000000000000000002);
  EXPECT_EQ(sparse_ids.col[0], 9000000000000000001);
}

TEST(Metis, TheHeaderMayCountEdgesAndLastBlankLinesMayBeLost) {
  EXPECT_EQ(matrix_of("4 1\n2\n1", "g.graph"), (Numbers{0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}));
}

TEST(Grids, PgmAsTextAndBinary) {
  const Dataset text = read("P2 # remark\n3 2\n255\n1 2\n3 4 5 6");
  EXPECT_EQ(text.shape("values", 2), (std::vector<Index>{2, 3}));
  EXPECT_EQ(numbers(text, "values"), (Numbers{1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(numbers(read("P5\n# remark\n2 2\n255\n\n\r\0\xff"s), "values"), (Numbers{10, 13, 0, 255}));
  EXPECT_EQ(numbers(read("P5 1 1 65535 \x01\x02"), "values"), Numbers{258});
}

TEST(Tables, ValuesPointsAndCharges) {
  EXPECT_EQ(matrix_of("1.0D+00\n+2\n.3e1\n1e-400\n"), (Numbers{1, 2, 3, 0}));
  const Dataset points = read("\"X\",\"Y\"\n1,2\n3,4\n");
  EXPECT_EQ(points.attributes.text("column_names"), "x,y");
  EXPECT_EQ(numbers(points, "values"), (Numbers{1, 2, 3, 4}));
  EXPECT_EQ(read_text("1 2\n3 4\n", "f", {.wants_table = true}).format, "table");
  EXPECT_EQ(numbers(read("REMARK made by hand\nATOM 1 N ALA A 1 1.0-2.5 3.0 -0.3 1.8\nTER\nHETATM10000 O HOH "
                         "2 4 5 6 0.4 1.5 O\nEND\n"),
                    "values"),
            (Numbers{1, -2.5, 3, -0.3, 1.8, 4, 5, 6, 0.4, 1.5}));
}

TEST(Tables, ARowOfTotalsIsNoPoint) {
  EXPECT_TRUE(
      mentions(refusal([] { read("name,x,y\na,1,2\nb,3,4\nTotal,4,6\n"); }), ":4: a row labelled 'Total'"));
}

TEST(Tables, LabelsArePassedOverAndAHeaderMayBeAComment) {
  const Dataset labelled = read("name,x,y\n\"Sun #1\",1,2\nMars,3,4\n");
  EXPECT_EQ(labelled.attributes.text("column_names"), "x,y");
  EXPECT_EQ(numbers(labelled, "values"), (Numbers{1, 2, 3, 4}));
  EXPECT_EQ(read("# a remark\n# mass y x\n1 2 3\n").attributes.text("column_names"), "mass,y,x");
  EXPECT_FALSE(read("# three plain words\n1.5 2 3\n").attributes.has("column_names"));
}

TEST(Tables, BetweenTabsNamesAndLabelsMayHoldBlanks) {
  for (const char* text :
       {"city\tx\ty\nNew York, NY\t1\t2\nRome\t3\t4\n", "city\tx\ty\nRome\t1\t2\nNew York\t3\t4\n",
        "x pos\ty pos\n1\t2\n3\t4\n", "\tx\ty\n0\t1\t2\n1\t3\t4\n", "\tx\ty\n\t1\t\t2\n3 4\n"})
    EXPECT_EQ(numbers(read(text, "f", {.wants_table = true}), "values"), (Numbers{1, 2, 3, 4})) << text;
}

TEST(Tables, NoPartOfALabelBetweenTabsIsTakenForAValue) {
  const auto table = [](const char* text) { return read(text, "f", {.wants_table = true}); };
  for (const char* text :
       {"sample id\tx\ty\nSample 1\t1\t2\nSample 2\t3\t4\n", "# name x y\nSample 1\t1\t2\nSample 2\t3\t4\n",
        "city name\tx\ty\nNew York\t1\t2\nRome\t3\t4\n", "# city x y\nNew York\t1\t2\nRome\t3\t4\n",
        "sensor 1\tsensor 2\n1\t2\n3\t4\n", "name\tx\ty\na 1\t2\nb 3\t4\n", "# name x y\na 1\t2\nb 3\t4\n",
        "name\tx y\na\t1 2\nb\t3 4\n"})
    EXPECT_EQ(numbers(table(text), "values"), (Numbers{1, 2, 3, 4})) << text;

  EXPECT_TRUE(mentions(refusal([&] { table("city\tx\ty\nRome\t1\t2\nRoute 66\t\t4\n"); }), ":3:"));
  EXPECT_TRUE(mentions(refusal([&] { table("city\tx\ty\nRoute 66\t\t2\nRome\t3\t4\n"); }), ":2:"));
}

// Each of these would take minutes if its cost grew with the square of its size.
TEST(Readers, TakeTimeInProportionToTheFile) {
  const auto times = [](const std::string& piece, int count) { return join(std::vector(count, piece), ""); };
  const Stopwatch stopwatch;
  EXPECT_EQ(read(times("x,", 100'000) + "\n" + times("1.5,", 100'000)).shape("values", 2)[1], 100'000);
  EXPECT_EQ(read(times("\xef\xbb\xbf", 3'000'000) + "1\n").length("values"), 1);
  EXPECT_LT(stopwatch.seconds(), 20);
}

TEST(Detection, FormatThenBannerThenExtensionThenContent) {
  const std::string either = "2 1\n2 2\n1 1\n";
  EXPECT_EQ(read_text(banner("coordinate pattern general") + "1 1 0\n", "f.graph").format, "mtx");
  EXPECT_EQ(read_text("2 4\n2 2\n1 1\n", "f.GRAPH.gz").format, "metis");
  EXPECT_EQ(read_text(either, "f.graph", {.format = "edges"}).format, "edges");
  EXPECT_TRUE(mentions(refusal([] { read("2 2\n2 2\n1 1\n"); }), "both an edge list and METIS"));
  EXPECT_TRUE(mentions(refusal([] { read("5 5 2\n1 1 0.5\n4 5 1.5\n"); }), "a header that counts the lines"));
}

TEST(Readers, RefuseBadFilesWithTheLineAndTheCause) {
  const std::string real = banner("coordinate real general");
  const std::tuple<std::string, const char*, const char*> files[] = {
      {"", "f", "f:1: the file is empty"},
      {"PK\3\4\0\0"s, "f", "binary"},
      {"1 1 1\n", "f.mtx", "f.mtx:1: expected a banner"},
      {banner("coordinate real symetric"), "f", "did you mean 'symmetric'"},
      {real, "f", "the file ends where the size line should be"},
      {real + "2 2 1000000000000\n1 1 1\n", "f", "f:3: the file ends after 1 of 1000000000000 entries"},
      {real + "2 2 1\n1 1 1\n2 2 2\n", "f", "f:4: the size line declares 1 entries, but more follow"},
      {real + "2 2 1\n0 1 1\n", "f", "f:3: the row is 0, outside 1 to 2"},
      {real + "2 2 1\n1 1.5 1\n", "f", "the column must be a 64-bit integer, not '1.5'"},
      {real + "2 2 1\n1 1\n", "f", "f:3: the value is missing"},
      {real + "2 2 1\n1 1 nan\n", "f", "finite number, not 'nan'"},
      {real + "2 2 1\n1 1 1e999\n", "f", "finite number"},
      {real + "2 2 1\n1 1 1,5\n", "f", "not '1,5'"},
      {real + "2 2 1\n1 1 1 2\n", "f", "unexpected '2'"},
      {real + "-2 2 1\n", "f", "below 0"},
      {banner("coordinate real symmetric") + "2 3 0\n", "f", "must be square"},
      {banner("coordinate real skew-symmetric") + "2 2 1\n1 1 3\n", "f", "only zeros on its diagonal"},
      {banner("array real general") + "1000000 1000000\n1\n", "f", "ends before entry (2, 1)"},
      {"p sp 2 2\na 1 2 1\n", "f", "ends after 1 of 2 arcs"},
      {"p sp 2 1\na 1 3 1\n", "f", "f:2: the arc's head is 3, outside 1 to 2"},
      {"p max 2 0\nn 1 s\nn 2 s\n", "f", "a second source"},
      {"0 1\n1 2 3\n", "f.el", "f.el:2: this row has 3 fields, but the first has 2"},
      {"0 -1\n", "f.el", "below 0"},
      {"0 1 2 3\n", "f.el", "2 or 3 columns"},
      {"from,to\n", "f.el", "holds no data"},
      {"3 5\n2\n1\n", "f.graph", "f.graph:3: the header declares 5 edges, but 2"},
      {"4 1\n2\n", "f.graph", "ends after 1 of 4 vertices"},
      {"2 1\n2\n\n1\n", "f.graph", "a blank line is a vertex"},
      {"2\n0 1\n1 1\n0\n2\n1 1\n", "f", "the file ends where the arc's head should be"},
      {"P2\n2 2\n9\n1 2 3 10\n", "f", "the pixel is 10, outside 0 to 9"},
      {"P5\n2000000000 2000000000\n255\nab", "f", "ends after 2 of"},
      {"x,y\n1,2\n#N/A,4\n", "f", "f:3: the value must be a finite number, not '#N/A'"},
      {"x,y\nn/a,2\n3,4\n", "f", "f:2: the value must be a finite number"},
      {"NA\n2.5\n", "f", "f:1: the value must be a finite number, not 'NA'"},
      {"#N/A\n2.5\n", "f", "f:1: the value must be a finite number, not '#N/A'"},
      {"\u22121.5\n2.5\n", "f", "f:1: the value must be a finite number"},
      {"1.5x\n2\n", "f", "f:1: the value must be a finite number, not '1.5x'"},
      {"ATOM 1 N ALA 1 1.0 2.0 3.0\n", "f", "charge and radius"},
  };
  for (const auto& [text, name, message] : files) {
    EXPECT_TRUE(mentions(refusal([text = text, name = name] { read(text, name); }), message)) << text;
  }
  EXPECT_TRUE(mentions(refusal([] { matrix_of("1\n2\n3\n"); }), "3 values do not make a square"));
  EXPECT_TRUE(mentions(refusal([&] { read_csr<float>(read(real + "1 1 1\n1 1 1e39\n"), {0, 1}); }),
                       "too large for f32"));
}

TEST(Corpus, MatricesHaveTheExpectedEntries) {
  SKIP_WITHOUT_CORPUS();
  for (const TableRow& expected : corpus_table("expected_mtx.tsv")) {
    const Dataset file = read_input(corpus_path("mtx/" + expected.at("file"))).parts.at(0);
    EXPECT_EQ(file.length("row"), std::stoll(expected.at("file_entries"))) << file.origin;
    EXPECT_EQ(file.attributes.text("symmetry"), expected.at("symmetry")) << file.origin;
    if (expected.at("field") == "complex") continue;
    const Csr<double> a = read_csr<double>(file, {0, std::stoll(expected.at("rows"))});
    EXPECT_EQ(std::count(a.values.begin(), a.values.end(), 0.0), std::stoll(expected.at("stored_zeros")))
        << file.origin;
  }
}

TEST(Corpus, GraphsHaveTheExpectedArcs) {
  SKIP_WITHOUT_CORPUS();
  for (const std::string folder : {"graphs", "flow"}) {
    for (const TableRow& expected : corpus_table("expected_" + folder + ".tsv")) {
      const Dataset file = read_input(corpus_path(folder + "/" + expected.at("file"))).parts.at(0);
      const Entries arcs = read_entries(file);
      Index loops = 0;
      for (Index i = 0; i < arcs.size(); ++i) loops += arcs.row[i] == arcs.col[i] ? 1 : 0;
      Values actual = file.attributes;
      for (const auto& [name, value] :
           Values{{"vertices", arcs.rows}, {"arcs", arcs.size()}, {"self_loops", loops}})
        actual.set(name, value);
      std::vector<std::string> names{"vertices", "arcs", "self_loops",
                                     folder == "flow" ? "source" : "first_id"};
      if (folder == "flow") names.emplace_back("sink");
      for (const std::string& name : names)
        EXPECT_EQ(actual.integer(name), std::stoll(expected.at(name))) << file.origin << " " << name;
    }
  }
}

TEST(Corpus, GridsHaveTheExpectedCells) {
  SKIP_WITHOUT_CORPUS();
  for (const TableRow& expected : corpus_table("expected_grids.tsv")) {
    if (expected.at("operation") != "input") continue;
    const auto files = read_input(corpus_path("grids/" + expected.at("file"))).parts;
    const Dense<double> grid =
        DenseSource::find(files, {"grid"})[0].read<double>({0, std::stoll(expected.at("rows"))});
    double sum = 0;
    for (const double value : grid.values) sum += value;
    EXPECT_EQ(grid.cols, std::stoll(expected.at("cols")));
    EXPECT_NEAR(sum / std::stod(expected.at("sum")), 1, 1e-12);
    EXPECT_EQ(grid.view()(10, 20), std::stod(expected.at("at_row10_col20")));
  }
}

}  // namespace
}  // namespace dwarfbench::test::readers_test
