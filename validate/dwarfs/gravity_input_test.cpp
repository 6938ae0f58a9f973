// Bodies from files, and from the generator.

#include <algorithm>
#include <cmath>

#include "common/base/text.hpp"
#include "inputs/generators/plummer.hpp"
#include "inputs/readers/read.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::gravity_input_test {
namespace {

// Each body's position, velocity and mass, in that order.
std::vector<double> numbers_of(const Dataset& file) {
  const Bodies<double> bodies = read_bodies<double>(file, {0, count_bodies(file)});
  std::vector<double> numbers;
  for (Index i = 0; i < bodies.count; ++i) {
    const Vec3<double> x = bodies.position[i], v = bodies.velocity[i];
    numbers.insert(numbers.end(), {x.x, x.y, x.z, v.x, v.y, v.z, bodies.mass[i]});
  }
  return numbers;
}

std::vector<double> numbers_in(const std::string& text) {
  const Scratch folder;
  return numbers_of(read_input(folder.write("bodies.csv", text), {"", true}).parts.at(0));
}

TEST(Bodies, ColumnsGoByNameOrElseInTheStatedOrder) {
  const std::vector<double> moving{1, 2, 3, -4, 5, 6, 7};
  EXPECT_EQ(numbers_in("1 2 3 -4 5 6 7\n"), moving);
  EXPECT_EQ(numbers_in("Mass,VZ,vy,v_x,z,y,x\n7,6,5,-4,3,2,1\n"), moving);
  EXPECT_EQ(numbers_in("radius;m;x;y;z;vx;vy;vz\r\n0,5;7;1;2;3;-4;5;6\r\n"), moving);
  const std::vector<double> at_rest{1, 2, 3, 0, 0, 0, 7, 4, 5, 6, 0, 0, 0, 0};
  EXPECT_EQ(numbers_in("1,2,3,7\n4,5,6,0\n"), at_rest);
  EXPECT_EQ(numbers_in("id m x y z\n1 7 1 2 3\n2 0 4 5 6\n"), at_rest);
}

TEST(Bodies, AnAmbiguousTableIsRefused) {
  for (const auto& [text, cause] :
       {std::pair{"1 2 3 4 5 6\n", "6 columns and no header"},
        {"1\n2\n", "1 column and no header"},
        {"x,y,z\n1,2,3\n", "no column is named mass"},
        {"x,y,z,vx,vy,mass\n1,2,3,4,5,6\n", "no column is named vz"},
        {"x,y,z,m,mass\n1,2,3,4,5\n", "two columns hold mass"},
        {"x,y,z,u,v,w,mass\n1,2,3,4,5,6,7\n", "could be a velocity"},
        {"7 1 2 3 4 5 -6\n", "the mass is the last column"},
        {"x,y,z,m\n1,2,3,4\n1,2,4,-1\n", "body 1 (counting from 0) has the negative mass"}}) {
    const char* content = text;
    EXPECT_TRUE(mentions(refusal([&] { numbers_in(content); }), cause));
  }
}

TEST(Bodies, ArraysMustFitEachOther) {
  const auto arrays = [](const char* third, std::vector<Index> shape) {
    Dataset file;
    file.keep("position", std::vector<float>{1, 2, 3, 4, 5, 6}, {2, 3});
    file.keep("mass", std::vector<std::int32_t>{7, 8});
    if (third != nullptr) file.keep(third, std::vector<double>(6, 9), std::move(shape));
    return file;
  };
  EXPECT_EQ(numbers_of(arrays("velocity", {2, 3})),
            (std::vector<double>{1, 2, 3, 9, 9, 9, 7, 4, 5, 6, 9, 9, 9, 8}));
  EXPECT_EQ(numbers_of(arrays(nullptr, {})), (std::vector<double>{1, 2, 3, 0, 0, 0, 7, 4, 5, 6, 0, 0, 0, 8}));
  EXPECT_TRUE(mentions(refusal([&] { numbers_of(arrays("velocity", {3, 2})); }), "'velocity' must be 2 x 3"));
  EXPECT_TRUE(mentions(refusal([&] { numbers_of(arrays("velocities", {2, 3})); }), "could hold velocities"));
  EXPECT_TRUE(mentions(refusal([&] { numbers_of(Dataset{}); }), "no array named 'position'"));
}

// In these units the kinetic energy is 1/4, the total -1/4, and half the mass lies within 0.769.
TEST(Plummer, HasTheModelsMassRadiusAndEnergies) {
  constexpr Index n = 8192;
  const Bodies<double> bodies = plummer_sphere<double>(n, 1, {0, n});
  const auto total = [&](auto term) {
    return sum_over(n, [&](Index i) { return bodies.mass[i] * term(i); });
  };
  EXPECT_NEAR(total([](Index) { return 1; }), 1, 0.03);
  EXPECT_NEAR(total([&](Index i) { return bodies.position[i].squared() < 0.769 * 0.769; }), 0.5, 0.03);
  for (int axis = 0; axis < 3; ++axis)
    EXPECT_NEAR(total([&](Index i) { return std::pow(bodies.velocity[i][axis], 2); }), 1 / 6.0, 0.015);
  EXPECT_NEAR(std::ranges::max(bodies.mass) / std::ranges::min(bodies.mass), 10, 0.1);

  const Workload& workload = find_workload("gravity");
  const auto problem = make_problem(workload, "f32", cat("steps=1 n=", n));
  EXPECT_NEAR(measure_once(*problem, {workload, workload.variant("omp"), "f32"}).summary.real("energy"),
              -0.25, 0.02);
}

// The energy takes other paths within a tile and between tiles.
TEST(Plummer, SummaryEnergyIsThePlainSum) {
  constexpr Index n = 1100;
  const Bodies<double> bodies = plummer_sphere<double>(n, 1, {0, n});
  const double energy = sum_over(n, [&](Index i) {
    double per_mass = bodies.velocity[i].squared() / 2;
    for (Index j = 0; j < i; ++j)
      per_mass -= bodies.mass[j] / std::sqrt((bodies.position[i] - bodies.position[j]).squared() + 0.01);
    return bodies.mass[i] * per_mass;
  });
  const Workload& workload = find_workload("gravity");
  for (const auto& [precision, tolerance] : {std::pair{"f32", 1e-7}, {"f64", 1e-14}}) {
    const auto problem = make_problem(workload, precision, cat("steps=1 dt=1e-12 softening=0.1 n=", n));
    EXPECT_NEAR(measure_once(*problem, {workload, workload.variant("omp"), precision}).summary.real("energy"),
                energy, tolerance);
  }
}

TEST(Plummer, SummaryEnergyForgetsEarlierOutputs) {
  const Workload& workload = find_workload("gravity");
  const auto problem = make_problem(workload, "f64", "steps=1 n=1600");
  const double before =
      measure_once(*problem, {workload, workload.variant("omp"), "f64"}).summary.real("energy");
  for (const Index coordinate : {0, 3 * 700 + 1, 3 * 1599 + 2}) {
    set_element(problem->output()[0], coordinate, 50);
    const auto fresh = make_problem(workload, "f64", "steps=1 n=1600");
    for (const int array : {0, 1})
      std::ranges::copy(problem->output()[array].bytes(), fresh->output()[array].bytes().begin());
    EXPECT_EQ(problem->summary(0).real("energy"), fresh->summary(0).real("energy"));
    EXPECT_GT(problem->summary(0).real("energy"), before);
  }
}

TEST(Gravity, LightBodiesFarApartAreNotCalledWrong) {
  const Workload& gravity = find_workload("gravity");
  const auto files = read_text("x,y,z,m\n0,0,0,6.7e-11\n1e11,0,0,6.7e-11\n", "k.csv").parts;
  const Measurement result =
      measure_once(*make_problem(gravity, "f32", "", files), {gravity, gravity.variant("omp"), "f32"});
  EXPECT_EQ(result.status, Status::ok) << result.reason;
}

}  // namespace
}  // namespace dwarfbench::test::gravity_input_test
