// The options of each command. Only command_line.cpp includes this, since CLI11 is slow to compile.
#pragma once

#include <CLI/CLI.hpp>

#include "common/base/text.hpp"
#include "common/cli/compare.hpp"
#include "common/cli/explain.hpp"
#include "common/cli/report.hpp"
#include "common/cli/studies.hpp"
#include "common/cli/tune.hpp"
#include "common/results/acceptance.hpp"
#include "common/runner/suite.hpp"
#include "common/stress/stress.hpp"
#include "inputs/readers/read.hpp"

namespace dwarfbench {

using Names = std::vector<std::string>;

// Values are read as parameters are, so that mistakes get the same messages.
template <class Target>
void add_value(CLI::App& command, const Param& param, const char* type, Target& target) {
  const auto store = [param, &target](const std::string& text) {
    const Value value = param.parse(text);
    if constexpr (std::is_same_v<Target, std::string>) {
      target = std::get<std::string>(value);
    } else if constexpr (std::is_same_v<Target, std::optional<double>>) {
      target = std::get<double>(value);
    } else if constexpr (std::is_same_v<Target, std::optional<Index>>) {
      target = std::get<Index>(value);
    } else {
      target = static_cast<int>(std::get<Index>(value));
    }
  };
  command.add_option_function<std::string>(param.name, store, param.help)->type_name(type);
}

// An option that may be repeated, and takes one value each time.
inline CLI::Option* add_list(CLI::App& command, const char* name, const char* type, const char* help,
                             Names& target) {
  return command.add_option(name, target, help)->type_name(type)->allow_extra_args(false);
}

inline void add_case_options(CLI::App& command, Selection& selection) {
  add_value(command,
            {.name = "--size",
             .help = "default: medium with a GPU, small without",
             .fallback = "",
             .choices = size_names},
            "tiny|small|medium|large", selection.size);
  add_list(command, "--set", "KEY=VALUE", "set a parameter; a comma list is a sweep", selection.settings);
  add_list(command, "--precision", "f32|f64|bf16|i32|i64", "default: the workload's own",
           selection.precisions)
      ->delimiter(',');
  add_value(command, {"--seed", "of the generated input; default: 1", Index{}, 0, 9e18}, "N", selection.seed);
}

inline void add_format_option(CLI::App& command, std::string& format) {
  command.add_option("--format", format, "of the input files: " + join(format_names(), ", "))
      ->type_name("NAME");
}

inline void add_placement_options(CLI::App& command, RunOptions& options) {
  add_value(command, {"--threads", "OpenMP threads; default: one for each CPU", Index{}, 1, 4096}, "N",
            options.threads);
  add_value(command, {"--device", "the GPU to use; default: 0", Index{}, 0, 4096}, "N", options.device);
}

// Those that `run` and `tune` share.
inline void add_measuring_options(CLI::App& run, RunOptions& options) {
  Selection& selection = options.selection;
  add_case_options(run, selection);
  add_list(run, "--input", "FILE", "read the input; several are a sweep", selection.inputs);
  add_format_option(run, selection.format);
  add_list(run, "--variant", "GLOB", "run only the variants that match", selection.variants)->delimiter(',');
  add_value(run,
            {.name = "--backend", .help = "run only that side", .fallback = "", .choices = {"cpu", "cuda"}},
            "cpu|cuda", selection.backend);
  add_placement_options(run, options);
  add_value(run, {"--reps", "samples to take; default: until the median is steady", Index{}, 1, 1e6}, "N",
            options.reps);
  run.add_flag("--warm-cache", options.warm_cache, "do not flush the caches between samples");
  run.add_option("--tuning-file", options.tuning_file, "where `tune` keeps its winners")->type_name("FILE");
}

inline void add_tune_options(CLI::App& tune, RunOptions& options, std::optional<double>& budget_s) {
  tune.add_option("WORKLOAD", options.selection.names, "one or more workloads or dwarfs")->required();
  add_measuring_options(tune, options);
  add_value(tune, {"--budget", cat("for each variant; default: ", default_budget_s), 0.0, 1e-3, 1e7},
            "SECONDS", budget_s);
  add_value(tune, {"--timeout", "for each candidate; default: a quarter of the budget", 0.0, 1e-3, 1e7},
            "SECONDS", options.timeout_s);
}

inline void add_explain_options(CLI::App& explain, ExplainOptions& options) {
  explain.add_option("NAME", options.name, "a workload or a technique; none lists the techniques");
  explain.add_option("--results", options.results, "result files or folders, for the gains")
      ->type_name("PATH");
  explain.add_option("--precision", options.precision, "default: the workload's own")
      ->type_name("f32|f64|bf16|i32|i64");
  add_value(explain, {"--architecture", "as in 90; default: the newest in the build", Index{}, 1, 9999}, "N",
            options.architecture);
  explain.add_option("--page", options.page, "write the page of all techniques")->type_name("FILE.md");
}

inline void add_run_options(CLI::App& run, RunOptions& options) {
  Selection& selection = options.selection;
  add_measuring_options(run, options);
  add_value(run, {"--timeout", cat("for each variant; default: ", default_timeout_s), 0.0, 1e-3, 1e7},
            "SECONDS", options.timeout_s);
  run.add_flag("--energy", options.energy,
               "measure joules and watts too: over a second more for each variant");
  run.get_option("--tuning-file")
      ->needs(run.add_flag("--tuned", options.tuned, "use what `tune` has stored"));
  run.add_flag("--dry-run", options.dry_run, "list the cases and variants, and run nothing");
  run.add_flag("--resume", options.resume, "skip the rows that --out already holds");
  run.add_flag("--in-process", options.in_process, "use no worker process: for debuggers and profilers");
  add_value(run,
            {.name = "--scaling",
             .help = "share each case among the ranks, with the mpi-* variants",
             .fallback = "",
             .choices = {"strong", "weak"}},
            "strong|weak", selection.scaling);
  add_value(run, {"--grow", "how many times weak scaling grows a case; default: the ranks", Index{}, 1, 1e7},
            "N", selection.grow);
  run.add_flag("--each-rank", options.each_rank, "run the ordinary variants on every rank by itself");
  run.add_option("--out", options.out, "append the records to this file; {host} and {rank} are filled in")
      ->type_name("FILE.jsonl|FILE.csv");
  run.add_option("--save-output", options.save_output, "store each variant's output, or an image")
      ->type_name("FILE.h5|FILE.pgm");
}

inline void add_compare_options(CLI::App& compare, CompareOptions& options) {
  compare.add_option("OLD", options.before, "a result file, or a folder of them")->required();
  compare.add_option("NEW", options.after, "likewise")->required();
  compare
      .add_option("--threshold", options.threshold, "the least change to call; default: " + options.threshold)
      ->type_name("5%|0.05");
  compare.add_flag("--require-all", options.require_all, "a correct row that only OLD has is a regression");
}

inline void add_report_options(CLI::App& report, ReportOptions& options) {
  report.add_option("RESULTS", options.results, "result files, or folders of them")->required();
  report.add_option("-o,--output", options.page, "the page; default: report.html")->type_name("FILE.html");
  report.add_option("--figures", options.figures, "write each figure into this folder too")
      ->type_name("FOLDER");
  add_list(report, "--format", "svg|png|pdf|csv", "of those figures; default: svg", options.formats)
      ->delimiter(',');
  report.add_flag("--all", options.all, "leave out no figure or row for length");
  report.add_option("--readme", options.readme, "rewrite its table of speedups, and docs/speedup.svg")
      ->type_name("README.md");
}

inline void add_accept_options(CLI::App& accept, AcceptOptions& options) {
  accept.add_option("PATH", options.results, "result files, or folders of them")->required();
  add_list(accept, "--hosts", "A,B,...", "the hosts that should have results", options.hosts)->delimiter(',');
  add_value(accept, {"--gpus", "the GPUs that each should have", Index{}, 0, 4096}, "N", options.gpus);
  add_list(accept, "--baseline", "PATH", "earlier results to compare with", options.baseline);
  add_value(accept,
            {"--tolerance", cat("the speed that may be lacking; default: ", default_tolerance_percent), 0.0,
             0, 100},
            "PERCENT", options.tolerance_percent);
  add_list(accept, "--unfinished", "HOST=WHY", "fail a host whose job did not end well", options.unfinished);
}

inline void add_stress_options(CLI::App& command, stress::Options& options) {
  const auto add_text = [&](const char* name, const char* type, const char* help, auto& target, auto parse) {
    const auto store = [&target, parse](const std::string& text) { target = parse(text); };
    command.add_option_function<std::string>(name, store, help)->type_name(type);
  };
  add_text("--duration", "90s|10m|2h", "default: 10m", options.duration_s, stress::parse_duration);
  add_text("--memory", "SHARE|SIZE", "to test on each side, as in 50% or 4GB; default: 80% of what is free",
           options.memory, stress::parse_memory);
  add_value(
      command,
      {.name = "--backend", .help = "stress only that side", .fallback = "", .choices = {"cpu", "cuda"}},
      "cpu|cuda", options.backend);
  add_value(
      command,
      {"--timeout", cat("without progress, for a hang; default: ", stress::default_timeout_s), 0.0, 2, 1e7},
      "SECONDS", options.timeout_s);
  command.add_flag("--json", options.as_json, "print JSON");
  command.add_option("--out", options.out, "append the report to this file")->type_name("FILE.jsonl");
}

}  // namespace dwarfbench
