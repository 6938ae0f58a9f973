// --save-output FILE.pgm, and the writer beneath it.

#include <cmath>

#include "common/base/text.hpp"
#include "inputs/writers/pgm.hpp"
#include "validate/support/program.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::saved_image_test {
namespace {

using namespace std::string_literals;

const std::string scan = "P2\n3 2\n255\n0 10 200\n255 13 32\n";

Dataset grid_of(Index rows, Index cols, std::vector<double> values) {
  Dataset dataset;
  dataset.keep("grey", std::move(values), {rows, cols});
  return dataset;
}

TEST(PgmWriter, RoundsToTheNearestLevelWithinTheRange) {
  const Scratch folder;
  write_pgm(folder.path("a.pgm"), grid_of(2, 3, {-0.7, 0.49, 9.5, 127.6, 254.51, 300}), "grey");
  EXPECT_EQ(content_of(folder.path("a.pgm")), "P5\n3 2\n255\n\x00\x00\x0a\x80\xff\xff"s);
}

TEST(PgmWriter, ALargeImageReadsBack) {
  const Scratch folder;
  std::vector<double> levels(1301 * 997);
  for (Index i = 0; i < std::ssize(levels); ++i) levels[i] = static_cast<double>(i % 251);
  write_pgm(folder.path("a.pgm"), grid_of(1301, 997, levels), "grey");
  const Dataset read = read_files({folder.path("a.pgm")}).at(0);
  EXPECT_EQ(read.shape("values", 2), (std::vector<Index>{1301, 997}));
  EXPECT_TRUE(std::ranges::equal(read.read<double>("values"), levels));
}

TEST(PgmWriter, AFailureLeavesTheEarlierFile) {
  const Scratch folder;
  const std::string path = folder.write("a.pgm", scan);
  EXPECT_TRUE(mentions(refusal([&] { write_pgm(path, grid_of(1, 2, {1, NAN}), "grey"); }), "not a finite"));
  EXPECT_EQ(content_of(path), scan);
  EXPECT_EQ(folder.names(), std::vector<std::string>{"a.pgm"});
}

TEST(SavedImage, IsTheOutputAndReplacesAnEarlierImage) {
  const Scratch folder;
  folder.write("in.pgm", scan);
  folder.write("out.PGM", scan);
  const Outcome outcome =
      shell(folder,
            "dwarfbench run srad --input in.pgm --set lambda=0 --variant omp --reps 1 --save-output out.PGM");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(content_of(folder.path("out.PGM")), "P5\n3 2\n255\n\x00\x0a\xc8\xff\x0d\x20"s);
  EXPECT_EQ(folder.names().size(), 2);
}

TEST(SavedImage, MistakesAreRefusedBeforeTheRun) {
  const Scratch folder;
  folder.write("in.pgm", scan);
  folder.write("notes.pgm", "P2P transfers");
  const std::pair<const char*, const char*> mistakes[] = {
      {"photon --save-output out.pgm", "the output of photon is not an image"},
      {"photon --dry-run --save-output out.pgm", "the output of photon is not an image"},
      {"srad --input in.pgm --save-output ./in.pgm", "a file that this command also uses"},
      {"srad --save-output notes.pgm", "a file that is not PGM"},
      {"srad --save-output absent/out.pgm", "No such file"},
  };
  for (const auto& [arguments, message] : mistakes) {
    const Outcome outcome = shell(folder, cat("dwarfbench run ", arguments));
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_TRUE(mentions(outcome.err, message)) << arguments;
    EXPECT_EQ(outcome.out, "") << arguments;
  }
  EXPECT_EQ(content_of(folder.path("in.pgm")), scan);
  EXPECT_EQ(content_of(folder.path("notes.pgm")), "P2P transfers");
  EXPECT_EQ(folder.names().size(), 2);
}

}  // namespace
}  // namespace dwarfbench::test::saved_image_test
