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

double timed_run(WorkerProcess& worker, int set, const std::string& seed) {
  omp_pause_resource_all(omp_pause_soft);  // or our threads would spin beside the worker's
  worker.order(cat("load\t", set, "\t", seed));
  const Stopwatch stopwatch;
  worker.order("run");
  return stopwatch.seconds();
}

Verdict collect_and_check(WorkerProcess& worker, AnyProblem& problem, int set) {
  worker.order("collect");
  for (const ArrayRef& array : problem.output()) worker.receive(array.bytes());
  return problem.check(set);
}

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
    const bool renews = run >= problem->operand_sets();
    const int set = renews ? 0 : run;
    if (renews) {
      request = request_for(workload, settings, seeds());
      if (!problem->renew_operands(request)) break;
      prepare_check();
    }
    const double seconds = timed_run(worker, set, renews ? cat(request.seed) : "");
    if (const Verdict verdict = collect_and_check(worker, *problem, set); !verdict.passed()) {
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

// The last ruling is that of the rung whose turn it is.
void hear_rungs(const Hearing& hearing, const std::string& settings, int runs,
                const std::vector<std::string>& rungs, std::vector<Ruling>& rulings) {
  Request request = request_for(*hearing.workload, settings, hearing.case_seed);
  const auto problem = hearing.workload->make_problem(hearing.precision, request);
  problem->prepare();
  const int sets = problem->operand_sets();

  WorkerProcess worker(hearing.command, hearing.patience_s);
  worker.order(cat("case\t", hearing.precision, "\t", hearing.case_seed, "\t", settings));
  for (const std::string& rung : rungs) {
    if (&rung != rungs.data()) rulings.push_back({"pass"});
    Ruling& ruling = rulings.back();
    ruling.items = problem->work().items;
    worker.order("variant\t" + rung);
    for (int run = 0; run < runs; ++run) ruling.seconds.push_back(timed_run(worker, run % sets, ""));
    if (const Verdict verdict = collect_and_check(worker, *problem, (runs - 1) % sets); !verdict.passed()) {
      ruling = {"wrong", verdict.detail};
      return;
    }
  }
  worker.dismiss();
}

// A worker's failure becomes the last ruling.
template <class Hear> std::vector<Ruling> rule_on(const Hearing& hearing, Hear hear) {
  WorstElement::names_first_wrong = true;
  std::vector<Ruling> rulings{{"pass"}};
  try {
    hear(rulings);
  } catch (const WorkerFailed& failure) {
    rulings.back() = {"failed", failure.what()};
  } catch (const Silence&) {
    rulings.back() = {"timeout",
                      cat("no answer in ", hearing.patience_s,
                          " s: look for an endless loop, or a barrier or message that never completes")};
  }
  std::ranges::replace_if(rulings.back().reason, [](char c) { return c < ' ' || c > '~'; }, ' ');
  return rulings;
}

}  // namespace

Ruling judge_case(const Hearing& hearing, const std::string& settings, int runs) {
  return rule_on(hearing, [&](auto& rulings) { hear_runs(hearing, settings, runs, rulings.back()); }).back();
}

std::vector<Ruling> judge_rungs(const Hearing& hearing, const std::string& settings, int runs,
                                const std::vector<std::string>& rungs) {
  return rule_on(hearing, [&](auto& rulings) { hear_rungs(hearing, settings, runs, rungs, rulings); });
}

}  // namespace dwarfbench::classroom
