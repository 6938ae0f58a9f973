#include "common/runner/suite.hpp"

#include <algorithm>
#include <random>

#include "common/base/console.hpp"
#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "common/gpu/count.hpp"
#include "common/mpi/collectives.hpp"
#include "common/mpi/world.hpp"
#include "common/results/limit.hpp"
#include "common/results/store.hpp"
#include "common/results/table.hpp"
#include "common/runner/held_rows.hpp"
#include "common/runner/saved_output.hpp"
#include "common/runner/signals.hpp"
#include "common/runner/survey.hpp"
#include "common/tune/tuned.hpp"
#include "common/workload/precisions.hpp"

namespace dwarfbench {
namespace {

bool uses(const std::vector<PlannedCase>& plan, Backend backend) {
  return std::ranges::any_of(plan, [=](const PlannedCase& planned) {
    return std::ranges::count(planned.variants, backend, &VariantEntry::backend) > 0;
  });
}

class Suite {
 public:
  Suite(RunOptions options, const Ranks& ranks, Executor& executor)
      : options_(std::move(options)),
        group_(*options_.selection.group),
        shared_(!options_.selection.scaling.empty()),
        ranks_(ranks),
        placement_(ranks.placement),
        executor_(&executor),
        machine_(describe_launch(options_.command_line)),
        run_id_(broadcast_text(
            group_, Digest().add(machine_.host).add(machine_.time).add(cat(std::random_device()())).hex(),
            0)) {
    if (shared_ && !mpi_version().empty()) machine_.libraries.set("mpi", mpi_version());
    machine_.cache_policy = options_.warm_cache ? "warm" : "flushed";
  }

  int run() {
    if (!options_.in_process && !shared_) catch_stop_signals();
    plan();
    if (options_.tuned)
      group_.together([&] { tuned_ = {options_.tuning_file, plan_, machine_, placement_.threads}; });
    if (options_.dry_run) {
      for (const PlannedCase& planned : plan_) print(describe_planned(planned, group_));
      return 0;
    }
    open_files();
    if (uses(plan_, Backend::cpu)) executor_->survey_cpu(machine_);
    print(machine_lines(machine_, placement_.threads));
    if (shared_) print(ranks_line(options_.selection.scaling, ranks_.all));

    for (const PlannedCase& planned : plan_) {
      if (!stopped_) run_case(planned);
    }
    if (cases_.size() > 1 && count_rows(Status::ok) > 0) print("\n" + summary_table(cases_));
    if (saved_output_ && !cases_.empty()) saved_output_->gather(cases_.front());
    return exit_status();
  }

 private:
  // Plans before looking at the GPU, so that a mistake is reported at once, and again if the GPU changes the
  // size.
  void plan() {
    Selection selection = options_.selection;
    if (selection.size.empty()) selection.size = "small";
    plan_ = make_plan(selection);
    group_.together([&] { check_output_options(); });

    const bool needs_gpu = uses(plan_, Backend::cuda);
    if (!needs_gpu && options_.device) warn("--device has no effect: no GPU variant was chosen");
    if (!needs_gpu && !options_.selection.size.empty()) return;
    if (has_gpu(needs_gpu) && options_.selection.size.empty()) {
      selection.size = "medium";
      plan_ = make_plan(selection);
    }
  }

  // Ranks that will not use a GPU only look for one, or they would all crowd onto the first.
  bool has_gpu(bool needs_gpu) {
    if (!needs_gpu && !ranks_.all.empty()) return group_.max_of(visible_gpus()) > 0;
    Machine surveyed = machine_;
    executor_->survey_gpu(surveyed, needs_gpu && !options_.dry_run);
    const bool insists = options_.selection.backend == "cuda" || options_.device;
    if (needs_gpu && insists && !surveyed.gpu) throw InputError(surveyed.no_gpu);
    if (needs_gpu) machine_ = surveyed;
    return surveyed.gpu.has_value();
  }

  void check_output_options() const {
    if (group_.rank() > 0) return;
    if (!options_.out.empty()) require_results_path(options_.out);
    if (options_.resume && options_.out.empty()) throw InputError("--resume needs --out, the file to resume");
    if (options_.save_output.empty()) return;
    if (plan_.size() > 1)
      throw InputError(cat("--save-output takes one case, and this run has ", plan_.size()));
    if (options_.resume)
      throw InputError("--save-output cannot go with --resume: the rows already held have no output");
    std::vector<std::string> in_use = options_.selection.inputs;
    in_use.push_back(options_.out);
    for (const PlannedCase& planned : plan_)
      require_savable(options_.save_output, find_workload(planned.spec.workload), in_use);
  }

  void open_files() {
    group_.together([&] {
      if (group_.rank() > 0) return;
      if (!options_.save_output.empty()) saved_output_.emplace(options_.save_output);
      if (!options_.out.empty()) results_.emplace(options_.out);
    });
    if (options_.resume) held_ = HeldRows(options_.out, group_);
    int kept = 0;
    for (const PlannedCase& planned : plan_) {
      total_rows_ += static_cast<int>(planned.variants.size());
      for (const VariantEntry* variant : planned.variants)
        kept += held_row(planned.spec, *variant) != nullptr ? 1 : 0;
    }
    if (options_.resume) {
      inform(cat(options_.out, ": ", kept, " of its ", held_.size(),
                 " rows are of these cases, on this host and with these settings; ", total_rows_ - kept,
                 " are left to do"));
    }
  }

  const Record* held_row(const Case& spec, const VariantEntry& variant) const {
    const Record* row = held_.find(with_conditions(with_variant(blank_record(spec), variant)));
    return held_.agree_on(row != nullptr && options_.energy && !row->energy ? nullptr : row, group_);
  }

  std::string known_reason_to_skip(const Case& spec, const VariantEntry& variant) const {
    if (variant.backend == Backend::cuda && !machine_.gpu) return machine_.no_gpu;
    if (!variant.left_out.empty()) return variant.left_out;
    return factory_for(variant, spec.precision) == nullptr ? why_not_in(variant, spec.precision) : "";
  }

  void run_case(const PlannedCase& planned) {
    const Case& spec = planned.spec;
    std::vector<Record> rows;
    std::vector<const VariantEntry*> to_do;
    for (const VariantEntry* variant : planned.variants) {
      if (const Record* held = held_row(spec, *variant)) {
        rows.push_back(*held);
      } else {
        to_do.push_back(variant);
      }
    }
    done_rows_ += static_cast<int>(rows.size());

    try {
      measure_rows(spec, to_do, rows);
    } catch (const InputError& error) {
      inform(cat("dwarfbench: ", error.what()));  // one bad file does not end a sweep
      bad_input_ = true;
    }
    if (rows.empty()) return;
    std::ranges::sort(rows, {}, [&](const Record& row) {
      return std::ranges::find(planned.variants, row.variant,
                               [](const VariantEntry* v) { return v->info.name; });
    });
    print("\n" + case_table(rows));
    for (const Record& row : rows) {
      if (stopped_ && is_failure(row.status))
        inform(cat("dwarfbench: ", row.workload, " ", row.variant, ": ", row.reason));
    }
    cases_.push_back(std::move(rows));
  }

  void measure_rows(const Case& spec, const std::vector<const VariantEntry*>& variants,
                    std::vector<Record>& rows) {
    const std::string run_id =
        rows.empty() ? run_id_ : rows.front().run_id;  // a resumed case continues its run
    Job job{spec,
            {},
            policy(),
            placement_,
            broadcast_text(group_, saved_output_ ? saved_output_->folder() : "", 0)};
    for (const VariantEntry* variant : variants) {
      if (known_reason_to_skip(spec, *variant).empty()) job.variants.push_back(variant->info.name);
    }

    Record blank = blank_record(spec);
    const auto keep = [&](Record record) {
      record.run_id = run_id;
      rows.push_back(store(std::move(record)));
      stopped_ = stopped_ || (shared_ && is_failure(rows.back().status));
    };
    while (!job.variants.empty() && !stopped_) {
      show_progress(done_rows_, total_rows_, "building " + case_title(blank));
      job.tunings = tuned_.of(spec, job.variants);
      const Job attempt = job;
      executor_->run(attempt, {[&](const Record& record) {
                                 show_progress(done_rows_, total_rows_,
                                               cat(record.workload, " ", record.variant));
                               },
                               [&](const Record& record) {
                                 std::erase(job.variants, record.variant);
                                 blank.params = record.params, blank.seed = record.seed;
                                 blank.input = record.input, blank.work = record.work;
                                 keep(record);
                               },
                               [&](const Record& record) {
                                 if (!results_ && !options_.out.empty()) results_.emplace(options_.out);
                                 keep(record);
                               }});
    }
    for (const VariantEntry* variant : variants) {
      const std::string reason = known_reason_to_skip(spec, *variant);
      if (!reason.empty())
        group_.together([&] { keep(failed(with_variant(blank, *variant), Status::skipped, reason)); });
    }
  }

  Policy policy() const {
    Policy policy{.reps = options_.reps, .warm_cache = options_.warm_cache, .energy = options_.energy};
    // A debugger may hold a process for as long as it likes.
    if (options_.timeout_s || !options_.in_process)
      policy.timeout_s = options_.timeout_s.value_or(default_timeout_s);
    return policy;
  }

  // Adds where and how a row is measured. Of a group's machines and thread counts, rank 0's stand for all.
  Record with_conditions(Record record) const {
    record.ranks = group_.size();
    record.threads = shared_ ? ranks_.all.front().threads : placement_.threads;
    record.placement = ranks_.all;
    if (shared_ && record.backend != "cpu" && machine_.gpu)
      record.gpu_buffers = group_.takes_device_memory() ? "direct" : "staged";
    record.machine = machine_;
    tuned_.mark(record);
    return record;
  }

  // Adds what only this process knows, and writes the record out.
  Record store(Record record) {
    const VariantEntry& variant = find_workload(record.workload).variant(record.variant);
    const bool on_cpu = variant.backend == Backend::cpu;
    record = with_conditions(std::move(record));
    record.machine.time = utc_now();
    if (record.time && record.work) {
      set_limit(record, variant);
      if (on_cpu)
        std::ranges::copy(cpu_handicaps(machine_, placement_.threads, shared_ ? ranks_.on_node : 1),
                          std::back_inserter(record.handicaps));
    }
    if (options_.energy && !record.energy)
      record.energy = unavailable_energy(variant, "the variant gave no correct result");
    if (results_) results_->append(record);
    ++done_rows_;
    return record;
  }

  Index count_rows(Status status) const {
    Index count = 0;
    for (const auto& rows : cases_) count += std::ranges::count(rows, status, &Record::status);
    return count;
  }

  int exit_status() const {
    if (bad_input_) return 2;
    if (count_rows(Status::wrong) + count_rows(Status::error) + count_rows(Status::timeout) > 0) return 1;
    if (count_rows(Status::ok) > 0) return 0;
    throw InputError("nothing could run: " + cases_.front().front().reason);
  }

  RunOptions options_;
  const Group& group_;
  bool shared_;  // the ranks share each case, and stop at its first failure
  const Ranks& ranks_;
  Placement placement_;
  Executor* executor_;
  Machine machine_;
  std::string run_id_;
  std::vector<PlannedCase> plan_;
  std::optional<ResultFile> results_;
  std::optional<SavedOutput> saved_output_;
  HeldRows held_;
  TunedValues tuned_;
  std::vector<std::vector<Record>> cases_;
  int total_rows_ = 0;
  int done_rows_ = 0;
  bool bad_input_ = false;
  bool stopped_ = false;
};

}  // namespace

int run_suite(RunOptions options, const Ranks& ranks, Executor& executor) {
  return Suite(std::move(options), ranks, executor).run();
}

}  // namespace dwarfbench
