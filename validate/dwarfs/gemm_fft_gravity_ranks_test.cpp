// What the distributed gemm, fft and gravity owe beyond suite/distributed_test.cpp. Threads stand in for
// ranks.

#include <mutex>
#include <numeric>

#include "common/base/text.hpp"
#include "common/mpi/collectives.hpp"
#include "dwarfs/dense/gemm/process_grid.hpp"
#include "inputs/data/elements.hpp"
#include "inputs/hdf5/hdf5.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::gemm_fft_gravity_ranks_test {
namespace {

Measurement solve(AnyProblem& problem, const Workload& workload, const char* variant, const char* precision) {
  Measurement result = measure_once(problem, {workload, workload.variant(variant), precision});
  EXPECT_EQ(result.status, Status::ok) << workload.name << ": " << result.reason;
  return result;
}

Dataset through_hdf5(const Scratch& folder, const Dataset& dataset) {
  write_hdf5(folder.path("input.h5"), {{"", dataset}});
  return open_hdf5(folder.path("input.h5")).at(0);
}

// The same file, which counts the elements that are fetched of each array.
Dataset watched(const Dataset& file, std::map<std::string, Index>& fetched) {
  static std::mutex one_reader;  // HDF5 may not be built for threads
  Dataset copy;
  for (const Dataset::Entry& entry : file.entries()) {
    const auto fetch = [&](Range elements, void* to) {
      const std::scoped_lock lock(one_reader);
      fetched[entry.name] += elements.size();
      entry.fetch.target<ElementFetch>()->fetch_elements(elements, to);
    };
    copy.add({entry.name, entry.type, entry.shape, ElementFetch{entry.row_size(), fetch}});
  }
  return copy;
}

TEST(OwnParts, ARankFetchesOnlyItsPartOfAFile) {
  for (const auto& [name, settings] : {std::pair{"gemm", "m=9 n=14 k=11"},
                                       {"fft", "shape=5x6x4"},
                                       {"fft", "shape=5x6x4 batch=2"},
                                       {"fft", "shape=1x11x3"},
                                       {"fft", "shape=12 batch=5"},
                                       {"gravity", "n=23"}}) {
    const Workload& workload = find_workload(name);
    const auto whole = make_problem(workload, "f64", settings);
    const Values expected = solve(*whole, workload, "omp", "f64").summary;
    const Scratch folder;
    const Dataset file = through_hdf5(folder, whole->input());
    for (const int ranks : {3, 7}) {
      on_ranks(ranks, [&](const Group& group) {
        std::map<std::string, Index> fetched;
        const auto part = make_problem(workload, "f64", "", {watched(file, fetched)}, group);
        const Values summary = solve(*part, workload, "mpi-omp", "f64").summary;
        for (const auto& [key, value] : expected) EXPECT_NEAR(summary.real(key), expected.real(key), 1e-11);
        for (const Dataset::Entry& entry : file.entries()) {
          const Index size = entry.shape[0] * entry.row_size();
          EXPECT_EQ(group.sum_of(fetched[entry.name]), size) << entry.name;
          EXPECT_LT(fetched[entry.name], 2 * size / group.size()) << entry.name;
        }
      });
    }
  }
}

TEST(OwnParts, AnyRunOfElementsCanBeRead) {
  std::vector<double> numbers(24);
  std::iota(numbers.begin(), numbers.end(), 0);
  Dataset in_memory;
  in_memory.keep("x", numbers, {2, 3, 1, 4});
  const Scratch folder;
  for (const Dataset& file : {in_memory, through_hdf5(folder, in_memory)}) {
    for (Index begin = 0; begin <= 24; ++begin) {
      for (Index end = begin; end <= 24; ++end) {
        EXPECT_TRUE(std::ranges::equal(flattened(file, "x").read<double>("x", {begin, end}),
                                       std::span(numbers).subspan(begin, end - begin)))
            << begin << " to " << end;
      }
    }
  }
}

void copy_own_part(AnyProblem& whole, AnyProblem& part) {
  for (std::size_t a = 0; a < whole.output().size(); ++a) {
    const std::span<std::byte> own = part.output()[a].bytes();
    const std::vector<std::size_t> sizes = gather_values(part.group(), own.size());
    const std::size_t first = std::reduce(sizes.begin(), sizes.begin() + part.group().rank());
    std::ranges::copy(whole.output()[a].bytes().subspan(first, own.size()), own.begin());
  }
}

// So dividing a check neither loosens it nor blinds it to any rank.
TEST(OwnParts, RanksGiveTheVerdictOfOneProcess) {
  for (const auto& [name, settings] : {std::pair{"gemm", "m=20 n=19 k=50"},
                                       {"fft", "shape=13x10x18"},
                                       {"fft", "shape=3x6x1 batch=2 direction=inverse"},
                                       {"fft", "shape=1x4x16"},
                                       {"fft", "shape=60 batch=3"},
                                       {"gravity", "n=40 steps=3"},
                                       {"gravity", "n=20 dt=0.01 softening=0.05 steps=300"}}) {
    const Workload& workload = find_workload(name);
    const std::string chosen = settings;
    const auto whole = make_problem(workload, "f32", chosen);
    solve(*whole, workload, "omp", "f32");
    const Verdict expected = whole->check(0);
    on_ranks(5, [&](const Group& group) {
      const auto part = make_problem(workload, "f32", chosen, {}, group);
      copy_own_part(*whole, *part);
      const Verdict verdict = part->check(0);
      EXPECT_NEAR(verdict.error, expected.error, 1e-6 * expected.error) << chosen;
      EXPECT_NEAR(verdict.tolerance, expected.tolerance, 1e-9 * expected.tolerance) << chosen;
      EXPECT_EQ(verdict.note, expected.note) << chosen;

      const ArrayRef last = part->output().back();
      for (int spoiler = 0; spoiler < group.size(); ++spoiler) {
        const bool spoils = group.rank() == spoiler && last.size() > 0;
        if (spoils) set_element(last, 0, element(last, 0) + 0.05);
        EXPECT_EQ(part->check(0).passed(), group.max_of(spoils) == 0) << chosen << " on rank " << spoiler;
        copy_own_part(*whole, *part);
      }
    });
  }
}

// Grids whose sides differ and rings of several hops, which reuse each buffer.
TEST(OwnParts, LargerGridsAndRings) {
  for (const auto& [name, settings] :
       {std::pair{"gemm", "m=30 n=41 k=29"}, {"gemm", "m=41 n=9 k=9000"}, {"gravity", "n=75 steps=2"}}) {
    const Workload& workload = find_workload(name);
    const std::string chosen = settings;
    for (const int ranks : {6, 8, 9, 12}) {
      on_ranks(ranks, [&](const Group& group) {
        solve(*make_problem(workload, "f64", chosen, {}, group), workload, "mpi-omp", "f64");
      });
    }
  }
}

TEST(Gemm, TheGridFollowsTheShapeOfC) {
  const auto grid_of = [](const gemm::Dimensions& shape, int ranks) {
    const gemm::ProcessGrid grid(shape, ranks);
    return cat(grid.rows(), "x", grid.cols(), " in ", grid.panels());
  };
  EXPECT_EQ(grid_of({8192, 8192, 8192}, 1), "1x1 in 1");
  EXPECT_EQ(grid_of({8192, 8192, 8192}, 4), "2x2 in 4");
  EXPECT_EQ(grid_of({1024, 1024, 1024}, 6), "2x3 in 6");
  EXPECT_EQ(grid_of({8192, 16, 3}, 6), "6x1 in 3");
}

TEST(Gravity, BodiesThatCoincideOnDifferentRanksAreNamed) {
  Dataset file;
  file.keep("position", std::vector<double>{5, 0, 0, 1, 0, 0, 3, 0, 0, 1, 0, 0}, {4, 3});
  file.keep("mass", std::vector(4, 1.0));
  on_ranks(5, [&](const Group& group) {
    EXPECT_TRUE(mentions(
        refusal([&] { make_problem(find_workload("gravity"), "f64", "softening=0", {file}, group); }),
        "bodies 1 and 3 (counting from 0) coincide"));
  });
}

TEST(Gravity, RanksSeeThatAnotherRanksBodyHasMoved) {
  const Workload& workload = find_workload("gravity");
  const auto whole = make_problem(workload, "f64", "n=1600 steps=1");
  const double before = solve(*whole, workload, "omp", "f64").summary.real("energy");
  const auto moved = make_problem(workload, "f64", "n=1600 steps=1");
  copy_own_part(*whole, *moved);
  set_element(moved->output()[0], Index{3} * 1100, 50);
  const double after = moved->summary(0).real("energy");
  ASSERT_GT(after, before + 1e-6);
  on_ranks(3, [&](const Group& group) {
    const auto part = make_problem(workload, "f64", "n=1600 steps=1", {}, group);
    copy_own_part(*whole, *part);
    EXPECT_NEAR(part->summary(0).real("energy"), before, 1e-14);
    copy_own_part(*moved, *part);
    EXPECT_NEAR(part->summary(0).real("energy"), after, 1e-14);
  });
}

TEST(OwnParts, WeakScalingGrowsWhatTheReadmesSay) {
  const auto grown = [](const char* name, const char* settings, int ranks) {
    const Workload& workload = find_workload(name);
    Values params = workload.resolve("large", parse_settings(workload.info.params, settings), false, true);
    workload.info.grow(params, ranks);
    return params.to_string();
  };
  EXPECT_EQ(grown("gemm", "", 8), "m=16384 n=16384 k=16384");
  EXPECT_EQ(grown("gemm", "n=100 k=10", 2), "m=126 n=126 k=13");
  EXPECT_TRUE(mentions(grown("gravity", "", 4), "n=524288 steps=1"));
  EXPECT_TRUE(mentions(grown("fft", "", 6), "shape=1536x1024x512 batch=1"));
  EXPECT_TRUE(mentions(grown("fft", "shape=1x8x8", 11), "shape=1x24x32 batch=1"));
  EXPECT_TRUE(mentions(grown("fft", "shape=4096", 11), "shape=4096 batch=11"));
  EXPECT_TRUE(mentions(grown("fft", "shape=8x8 batch=2", 3), "shape=8x8 batch=6"));
}

}  // namespace
}  // namespace dwarfbench::test::gemm_fft_gravity_ranks_test
