#include "common/runner/job.hpp"

#include <omp.h>

#include "common/base/console.hpp"
#include "common/base/digest.hpp"
#include "common/base/stopwatch.hpp"
#include "common/base/text.hpp"
#include "common/gpu/device.hpp"
#include "common/gpu/profiler_range.hpp"
#include "common/measure/trial.hpp"
#include "common/mpi/collectives.hpp"
#include "common/mpi/whole_output.hpp"
#include "common/runner/forecast.hpp"
#include "inputs/hdf5/hdf5.hpp"

namespace dwarfbench {
namespace {

// One process, on a node where others do the same.
class AmongOthers final : public Group {
 public:
  explicit AmongOthers(int count) : count_(count) {}
  int ranks_on_node() const override { return count_; }

 private:
  int count_;
};

// Of several ranks it is a digest of their digests, and so depends on their count.
std::string digest_of(const AnyProblem& problem) {
  const Group& group = problem.group();
  std::string own = problem.input().digest();
  if (group.size() == 1) return own;
  return Digest().add(join(gather_lists(group, own), "")).hex();
}

// Builds and prepares the problem, and fills in what that tells of the case.
std::unique_ptr<AnyProblem> build(const Case& spec, const Group& group, Record& record) {
  const ProfilerRange range("build the case");
  Request request;
  group.together([&] { request = make_request(spec); });
  request.group = &group;
  auto problem = find_workload(spec.workload).make_problem(spec.precision, request);
  record.params = request.params;
  record.seed = static_cast<Index>(request.seed);
  group.together([&] {
    record.input.digest = digest_of(*problem);
    request.files.clear();
    problem->prepare();
  });
  record.work = problem->work();
  return problem;
}

// A failure does not stop the measuring. The missing file is noticed when the outputs are gathered.
void save_output(const Workload& workload, AnyProblem& problem, const std::string& path) {
  try {
    with_whole_output(workload, problem, [&](const Dataset& output) { write_hdf5(path, {{"", output}}); });
  } catch (const std::exception& error) {
    warn(error.what());
  }
}

Measurement measure_if_in_time(AnyProblem& problem, const VariantEntry& variant, const Job& job,
                               const Values& values, Forecast& forecast) {
  Policy policy = job.policy;
  const Stopwatch forecasting;
  try {
    const bool alone = job.spec.scaling.empty();  // a pilot is one process's
    const std::string reason = alone ? forecast.why_too_slow(variant, policy.timeout_s) : "";
    if (!reason.empty()) return {Status::skipped, reason};
  } catch (const std::exception& error) {
    return {Status::error, error.what()};
  }
  policy.spent_s = forecasting.seconds();
  Tuning tuning;
  for (const auto& item : values) tuning.chosen.emplace_back(item.first, values.integer(item.first));
  return measure(problem, variant, job.spec.precision, tuning, policy);
}

}  // namespace

void Placement::apply() const {
  omp_set_dynamic(0);
  omp_set_num_threads(threads);
  choose_gpu(device);
}

void run_job(const Job& job, const JobListener& listener, const Group& group) {
  job.placement.apply();
  const Workload& workload = find_workload(job.spec.workload);
  Record blank = blank_record(job.spec);

  const AmongOthers alone(job.placement.ranks_on_node);
  std::unique_ptr<AnyProblem> problem;
  try {
    problem = build(job.spec, group.size() > 1 ? group : alone, blank);
  } catch (const Skip& skip) {
    blank.status = Status::skipped;
    blank.reason = skip.what();
    for (const std::string& name : job.variants)
      listener.finished(with_variant(blank, workload.variant(name)));
    return;
  }

  Forecast forecast(job.spec, problem->work());
  for (std::size_t i = 0; i < job.variants.size(); ++i) {
    const std::string& name = job.variants[i];
    const VariantEntry& variant = workload.variant(name);
    if (variant.backend == Backend::cuda)
      why_unrunnable(variant, job.spec.precision);  // starts CUDA, off the variant's clock
    Record record = with_variant(blank, variant);
    if (!job.tunings.empty()) {
      for (const auto& [tunable, value] : job.tunings.at(i)) record.tuning.set(tunable, value);
    }
    record.status = Status::error;
    listener.started(record);

    static_cast<Measurement&>(record) = measure_if_in_time(*problem, variant, job, record.tuning, forecast);
    if (record.time) {
      record.work = problem->work_done();
      record.rate = {record.work->items / record.time->run_s * 1e-9, workload.info.rate_unit};
      if (const std::string& count = workload.info.latency_of; !count.empty())
        record.time->latency_s = record.time->run_s / record.summary.real(count);
      const std::string handicap = variant.info.handicap != nullptr ? variant.info.handicap() : "";
      if (!handicap.empty()) record.handicaps.push_back(handicap);
    }
    listener.finished(record);
    if (is_failure(record.status)) return;
    if (record.time && !job.output_folder.empty())
      save_output(workload, *problem, cat(job.output_folder, "/", name, ".h5"));
  }
}

}  // namespace dwarfbench
