// What must hold for every workload. A new one is picked up by itself.

#include <omp.h>

#include <filesystem>
#include <regex>
#include <set>

#include "common/base/text.hpp"
#include "common/runner/case.hpp"
#include "common/runner/plan.hpp"
#include "inputs/hdf5/hdf5.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::workloads_test {
namespace {

std::string folder_of(const Workload& workload) {
  return cat("dwarfs/", workload.info.dwarf, "/", workload.name);
}

struct Built {
  Request request;
  std::unique_ptr<AnyProblem> problem;
};

Built build(const Selection& selection) {
  const Case spec = make_plan(selection).at(0).spec;
  Built built{make_request(spec)};
  built.problem = find_workload(spec.workload).make_problem(spec.precision, built.request);
  return built;
}

Values reference_summary(const Workload& workload, const std::string& precision, AnyProblem& problem) {
  problem.prepare();
  const Measurement result = measure_once(problem, {workload, *workload.variants().front(), precision});
  EXPECT_STREQ(name_of(result.status), "ok") << result.reason;
  return result.summary;
}

const bool round_trip = for_each_workload("Hdf5GivesTheGeneratedCase", [](const Workload& workload) {
  const Scratch folder;
  for (const std::string& precision : workload.precision_names()) {
    const Built generated =
        build({.names = {workload.name}, .size = "tiny", .precisions = {precision}, .seed = 7});
    write_hdf5(folder.path("input.h5"),
               {{"", storable_input(workload, *generated.problem, generated.request)}});

    // Another size and no seed: the file must carry all that matters.
    const Built read = build({.names = {workload.name},
                              .size = "small",
                              .inputs = {folder.path("input.h5")},
                              .precisions = {precision}});
    EXPECT_EQ(read.problem->input().digest(), generated.problem->input().digest());
    EXPECT_EQ(read.problem->work().items, generated.problem->work().items);
    omp_set_num_threads(1);  // so that rounding repeats
    EXPECT_EQ(reference_summary(workload, precision, *read.problem).to_string(),
              reference_summary(workload, precision, *generated.problem).to_string());
    omp_set_num_threads(omp_get_num_procs());
  }
});

const bool sample = for_each_workload("SampleIsTheTinyCase", [](const Workload& workload) {
  const std::string path = cat("inputs/samples/", workload.name, ".h5");
  const Built stored = build({.names = {workload.name}, .size = "tiny", .inputs = {path}});
  const Built generated = build({.names = {workload.name}, .size = "tiny"});
  const std::string precision = workload.precisions.front().name;
  const Values expected = reference_summary(workload, precision, *generated.problem);
  const Values actual = reference_summary(workload, precision, *stored.problem);
  ASSERT_FALSE(expected.empty());
  // Not the digests: a generator that calls the maths library may differ in the last bit between systems.
  for (const auto& [name, value] : expected) {
    EXPECT_NEAR(actual.real(name), expected.real(name), 1e-5 * std::abs(expected.real(name))) << name;
  }
});

const bool seeded = for_each_workload("InputFollowsTheSeedAndNotTheThreads", [](const Workload& workload) {
  const auto digest = [&](int threads, Index seed) {
    omp_set_num_threads(threads);
    const Built built = build({.names = {workload.name}, .size = "small", .seed = seed});
    omp_set_num_threads(omp_get_num_procs());
    return built.problem->input().digest();
  };
  const std::string first = digest(1, 5);
  EXPECT_EQ(digest(3, 5), first);
  EXPECT_NE(digest(3, 6), first);
});

const bool documented =
    for_each_workload("ReadmeNamesEveryVariantAndParameter", [](const Workload& workload) {
      const std::string readme = content_of(folder_of(workload) + "/README.md");
      for (const VariantEntry* variant : workload.variants())
        EXPECT_TRUE(mentions(readme, cat("`", variant->info.name, "`")));
      for (const Param& param : workload.info.params) EXPECT_TRUE(mentions(readme, cat("`", param.name)));
    });

// The code of a file, less its comments and whatever is inside an anonymous namespace.
std::string code_with_linkage(const std::string& source) {
  std::string code;
  bool hidden = false;
  for (const std::string& line : split(source, '\n')) {
    if (line == "namespace {") hidden = true;
    if (!hidden) code += line.substr(0, line.find("//")) + "\n";
    if (line == "}  // namespace") hidden = false;
  }
  return code;
}

// Two files that both defined Vector<T> would link silently, and time the same kernel.
bool defines_type_or_kernel(const std::string& code) {
  return std::regex_search(
      code, std::regex(R"(\b(struct|class) \w+ *(final *)?[:{]|__global__|\badd_(rung|reference|library)<)"));
}

TEST(Sources, ScanTellsAHiddenDefinitionFromAnExposedOne) {
  const std::string rung = "template <class T> struct Vector : OnDevice<T> {\n};\n";
  EXPECT_TRUE(defines_type_or_kernel(code_with_linkage(rung)));
  EXPECT_FALSE(defines_type_or_kernel(code_with_linkage("namespace {\n" + rung + "}  // namespace\n")));
  EXPECT_TRUE(
      defines_type_or_kernel(code_with_linkage("namespace {\n}  // namespace\n__global__ void k() {}\n")));
}

const bool tidy = for_each_workload("VariantsKeepToTheirFiles", [](const Workload& workload) {
  std::string all_code;
  for (const std::string& folder : {"dwarfs/" + workload.info.dwarf, std::string("common")}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.is_regular_file() && entry.path().extension() != ".md") all_code += content_of(entry.path());
    }
  }
  std::set<std::string> names;
  for (const VariantEntry* variant : workload.variants()) {
    const VariantInfo& info = variant->info;
    EXPECT_TRUE(names.insert(info.name).second) << info.name << " is registered twice";
    if (!variant->left_out.empty()) continue;

    const std::string file =
        join(split(info.name, '-'), "_") + (variant->backend == Backend::cuda ? ".cu" : ".cpp");
    EXPECT_TRUE(variant->source.ends_with(folder_of(workload) + "/" + file))
        << variant->source << " holds " << info.name;
    EXPECT_FALSE(defines_type_or_kernel(code_with_linkage(content_of(folder_of(workload) + "/" + file))))
        << file << " defines a type or kernel outside its anonymous namespace";
    EXPECT_FALSE(info.idea.empty()) << info.name;
    EXPECT_TRUE(variant->role != Role::rung || !info.kernels.empty()) << info.name << " names no kernel";
    for (const std::string& kernel : info.kernels)
      EXPECT_TRUE(all_code.find(" " + kernel + "(") != std::string::npos) << kernel;
  }
  EXPECT_TRUE(names.contains(measures_ranks(workload) ? "mpi-omp" : "omp"));
});

}  // namespace
}  // namespace dwarfbench::test::workloads_test
