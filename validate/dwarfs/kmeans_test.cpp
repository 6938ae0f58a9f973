#include <cmath>

#include "common/base/text.hpp"
#include "dwarfs/dense/kmeans/kmeans_check.hpp"
#include "inputs/readers/read.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::kmeans_test {
namespace {

using Numbers = std::vector<double>;

const Workload& workload() { return find_workload("kmeans"); }

Dataset file_of(Index dimensions, Numbers points) {
  Dataset file;
  file.origin = "mine.h5";
  const Index n = std::ssize(points) / dimensions;
  file.keep("points", std::move(points), {n, dimensions});
  return file;
}

Numbers numbers_in(const ArrayRef& array) {
  Numbers numbers(array.size());
  for (Index i = 0; i < array.size(); ++i) numbers[i] = element(array, i);
  return numbers;
}

struct Answer {
  Numbers labels, centroids, history;
  Values summary;
};

Answer answer(const Subject& subject, const std::string& settings, const Dataset& file) {
  const auto problem = make_problem(workload(), subject.precision, settings, {file});
  const Measurement result = measure_once(*problem, subject);
  EXPECT_EQ(result.status, Status::ok) << result.reason;
  const auto out = problem->output();
  return {numbers_in(out[0]), numbers_in(out[1]), numbers_in(out[2]), result.summary};
}

// The centroids start at the points 0 and 4. The right one takes 3 and 4, and then gives them up.
const bool by_hand = for_each_variant("kmeans", "KnownAnswer", [](const Subject& subject) {
  const Answer got = answer(subject, "clusters=2 iterations=3", file_of(1, {0, 1, 3, 4, 15, 18}));
  EXPECT_EQ(got.history, (Numbers{0, 4, 0.5, 10, 2, 16.5}));
  EXPECT_EQ(got.centroids, (Numbers{2, 16.5}));
  EXPECT_EQ(got.labels, (Numbers{0, 0, 0, 0, 1, 1}));
  EXPECT_EQ(got.summary.real("inertia"), 14.5);
  EXPECT_EQ(got.summary.integer("largest_cluster"), 4);
});

// Centroids at 0, 2, 4 and so on, in either order, with a point halfway between each pair. Far from the
// origin, dot products cannot even tell which centroids are the near ones.
const bool ties = for_each_variant("kmeans", "TiesGoToTheFirst", [](const Subject& subject) {
  constexpr int clusters = 150;
  for (const auto& [origin, direction] : {std::pair{0.0, 1.0}, {0.0, -1.0}, {1e6, 1.0}, {1e6, -1.0}}) {
    Numbers points;
    Numbers labels;
    for (int i = 0; i < 2 * clusters; ++i) {
      points.insert(points.end(), {origin + direction * i, 0.1});
      labels.push_back(std::floor(i / 2.0));
    }
    EXPECT_EQ(answer(subject, cat("iterations=1 clusters=", clusters), file_of(2, points)).labels, labels);
  }
});

// Both centroids start at 5, so the second gets nothing. It stays, and wins the 5s when the first has left.
const bool empty = for_each_variant("kmeans", "EmptyClustersStay", [](const Subject& subject) {
  const Dataset file = file_of(1, {5, 9, 5, 13});
  const Answer first = answer(subject, "clusters=2 iterations=1", file);
  EXPECT_EQ(first.labels, (Numbers{0, 0, 0, 0}));
  EXPECT_EQ(first.centroids, (Numbers{8, 5}));
  EXPECT_EQ(first.summary.integer("empty_clusters"), 1);
  const Answer second = answer(subject, "clusters=2 iterations=2", file);
  EXPECT_EQ(second.labels, (Numbers{1, 0, 1, 0}));
  EXPECT_EQ(second.centroids, (Numbers{11, 5}));
});

// Roundings that all fall one way, in a cluster far longer than a sum in f32 could take.
const bool alike = for_each_variant("kmeans", "PointsThatAreAllAlike", [](const Subject& subject) {
  for (const auto& [n, value] : {std::pair{450001, 0.1}, {33, 0.0}}) {
    const Answer got = answer(subject, "clusters=3 iterations=1", file_of(1, Numbers(n, value)));
    EXPECT_NEAR(got.centroids[0], value, 2e-5 * value);
    EXPECT_EQ(got.summary.integer("empty_clusters"), 2);
  }
});

Verdict verdict_on(const Numbers& points, const Numbers& path, const std::vector<kmeans::Label>& labels) {
  const Index n = std::ssize(points);
  const kmeans::Spec spec{n, 1, 2, std::ssize(path) / 2 - 1};
  const Dense<float> in(n, 1, {0, n}, Array<float>::from(n, [&](Index i) { return points[i]; }));
  return kmeans::Check<float>(
      spec, in, one_process)({spec, Array<kmeans::Label>::from(n, [&](Index i) { return labels[i]; }),
                              Array<float>::from(std::ssize(path), [&](Index i) { return path[i]; })});
}

TEST(KmeansCheck, SeesAnIterationThatWasLeftOut) {
  const Numbers points{0, 1, 3, 4, 15, 18};
  EXPECT_TRUE(verdict_on(points, {0, 4, 0.5, 10, 2, 16.5}, {0, 0, 0, 0, 1, 1}).passed());
  const Verdict idle = verdict_on(points, {0, 4, 0, 4, 0.5, 10}, {0, 0, 1, 1, 1, 1});
  EXPECT_FALSE(idle.passed());
  EXPECT_TRUE(mentions(idle.detail, "after iteration 1"));
  EXPECT_FALSE(verdict_on(points, {0.5, 10, 2, 16.5}, {0, 0, 0, 0, 1, 1}).passed());
}

TEST(KmeansCheck, LetsANearTieGoEitherWayAndSaysSo) {
  const Numbers points{0, 1 + 0x1p-23, 2, 2};
  const Verdict left = verdict_on(points, {0, 2, 0.5, 2, 0.5, 2}, {0, 0, 1, 1});
  EXPECT_TRUE(left.passed()) << left.detail;
  EXPECT_TRUE(mentions(left.note, "near a tie"));
  EXPECT_TRUE(verdict_on(points, {0, 2, 0, 5.0 / 3, 0, 5.0 / 3}, {0, 1, 1, 1}).passed());
  EXPECT_FALSE(verdict_on({0, 1.001, 2, 2}, {0, 2, 0.5005, 2}, {0, 0, 1, 1}).passed());
}

TEST(KmeansCheck, HoldsVariantsToTheRules) {
  const Numbers points{5, 9, 5, 13};
  EXPECT_TRUE(verdict_on(points, {5, 5, 8, 5}, {0, 0, 0, 0}).passed());
  EXPECT_TRUE(mentions(verdict_on(points, {5, 5, 5, 8}, {1, 1, 1, 1}).detail, "labels[0] is 1"));
  EXPECT_FALSE(verdict_on(points, {5, 5, 8, 0}, {0, 0, 0, 0}).passed());
}

TEST(KmeansInput, TakesTablesAndLists) {
  const Scratch folder;
  const Subject subject{workload(), workload().variant("omp"), "f32"};
  const auto centroids = [&](const char* name, const char* text) {
    return answer(subject, "clusters=2",
                  read_input(folder.write(name, text), {.wants_table = true}).parts.at(0))
        .centroids;
  };
  EXPECT_EQ(centroids("a.csv", "length,width,kind\n0.5,1,a\n1.5,2,a\n8,9,b\n10,7,b\n"),
            (Numbers{1, 1.5, 9, 8}));
  EXPECT_EQ(centroids("b.txt", "0.5\n1.5\n8\n10\n"), (Numbers{1, 9}));
}

TEST(KmeansInput, RefusesBadPoints) {
  const auto why = [](const Dataset& file, const char* precision = "f32") {
    return refusal([&] { make_problem(workload(), precision, "", {file}); });
  };
  EXPECT_TRUE(mentions(why(file_of(2, {1, std::nan("")})), "element 1 of 'points'"));
  EXPECT_TRUE(mentions(why(file_of(2, {})), "'points' is empty"));
  EXPECT_TRUE(mentions(why(file_of(1, {1, -1e20})), "scale the points"));
  EXPECT_TRUE(mentions(why(file_of(1, {0, 1e-20})), "scale the points"));
  EXPECT_EQ(why(file_of(1, {1, -1e20}), "f64"), "");

  Dataset cube;
  cube.keep("points", Numbers(8), {2, 2, 2});
  EXPECT_TRUE(mentions(why(cube), "must be 2-dimensional"));
}

}  // namespace
}  // namespace dwarfbench::test::kmeans_test
