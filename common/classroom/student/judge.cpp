#include "common/classroom/student/judge.hpp"

#include <omp.h>

#include <algorithm>
#include <random>

#include "common/base/stopwatch.hpp"
#include "common/base/text.hpp"
#include "common/classroom/request.hpp"
#include "common/classroom/student/first_wrong.hpp"
#include "common/classroom/student/worker_process.hpp"
#include "common/workload/salt.hpp"

namespace dwarfbench::classroom {
namespace {

void hear_runs(const Hearing& hearing, const std::string& settings, int runs, Ruling& ruling) {
  const Workload& workload = *hearing.workload;
  Request request = request_for(workload, settings, hearing.case_seed);
  const auto problem = workload.make_problem(hearing.precision, request);
  std::mt19937_64 seeds(hearing.values_seed);
  const auto prepare_check = [&] {
    check_salt = seeds();
    problem->prepare();
  };
  prepare_check();
  ruling.items = problem->work().items;

  WorkerProcess worker(hearing.command, hearing.patience_s);
  worker.order(cat("case\t", hearing.precision, "\t", hearing.case_seed, "\t", settings));
  for (int run = 0; run < runs; ++run) {
    const bool repeats = hearing.same_values && problem->operand_sets() == 1;
    const bool renews = run >= problem->operand_sets() && !repeats;
    const int set = renews || repeats ? 0 : run;
    if (renews) {
      request = request_for(workload, settings, seeds());
      if (!problem->renew_operands(request)) break;
      prepare_check();
    }
    omp_pause_resource_all(omp_pause_soft);  // or our threads would spin beside the worker's
    worker.order(cat("load\t", set, "\t", renews ? cat(request.seed) : ""));

    const Stopwatch stopwatch;
    worker.order("run");
    const double seconds = stopwatch.seconds();

    worker.order("collect");
    for (const ArrayRef& array : problem->output()) worker.receive(array.bytes());
    if (const Verdict verdict = problem->check(set); !verdict.passed()) {
      ruling.status = "wrong";
      ruling.reason = explain_wrong(workload, hearing.precision, *problem, set, verdict);
      if (run > 0) {
        ruling.reason += cat(". This was call ", run + 1,
                             ", on new values, and earlier calls were right: look for a race, or for "
                             "something that one call leaves behind for the next");
      }
      return;
    }
    ruling.seconds.push_back(seconds);
  }
  worker.dismiss();
}

}  // namespace

Ruling judge_case(const Hearing& hearing, const std::string& settings, int runs) {
  WorstElement::names_first_wrong = true;
  Ruling ruling{"pass"};
  try {
    hear_runs(hearing, settings, runs, ruling);
  } catch (const WorkerFailed& failure) {
    ruling = {"failed", failure.what()};
  } catch (const Silence&) {
    ruling = {"timeout", cat("no answer in ", hearing.patience_s,
                             " s: look for an endless loop, or a barrier or message that never completes")};
  }
  std::ranges::replace_if(ruling.reason, [](char c) { return c < ' ' || c > '~'; }, ' ');
  return ruling;
}

}  // namespace dwarfbench::classroom
