// A stress run as text for a terminal.

#include "common/base/text.hpp"

#include <fmt/format.h>

#include "common/results/columns.hpp"
#include "common/results/table.hpp"
#include "common/stress/report.hpp"

namespace dwarfbench::stress {
namespace {

constexpr const char* unavailable = "unavailable";

std::string clock_text(double seconds) {
  const auto whole = static_cast<Index>(seconds);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string gauge_text(const std::optional<Gauge>& gauge, const char* unit) {
  if (!gauge) return unavailable;
  return cat(figure(gauge->mean), " ", unit, ", from ", figure(gauge->least), " to ", figure(gauge->most));
}

std::string count_text(const std::optional<Index>& count) { return count ? cat(*count) : unavailable; }

std::string throttling_text(const std::optional<Values>& throttled_s) {
  if (!throttled_s) return unavailable;
  std::vector<std::string> causes;
  for (const auto& [cause, seconds] : *throttled_s)
    causes.push_back(cat("by ", cause, " for ", human_seconds(std::get<double>(seconds))));
  return causes.empty() ? "none" : join(causes, ", ");
}

std::string side_text(const Side& side) {
  std::vector<std::string> title = {side.name, side.uuid, clock_text(side.seconds)};
  std::erase(title, "");
  const std::string heading = coloured(cat(label_of(side), ": ", join(title, ", ")), Colour::bold) + "\n";
  if (side.exercises.empty()) return heading + "  nothing ran\n";

  Columns exercises("lrrrr");
  exercises.add({"exercise", "rounds", "errors", "rate", "drift"}, Colour::dim);
  for (const ExerciseReport& exercise : side.exercises) {
    exercises.add({exercise.name, cat(exercise.rounds), cat(exercise.errors),
                   exercise.rate ? cat(figure(*exercise.rate), " ", exercise.unit) : unavailable,
                   exercise.drift ? fmt::format("{:+.1f}%", 100 * *exercise.drift) : unavailable},
                  exercise.errors > 0 ? Colour::red : Colour::plain);
  }
  Columns facts("ll");
  facts.add({"memory tested", cat(human_bytes(static_cast<double>(side.memory_bytes)), ", ",
                                  figure(side.memory_sweeps), " times over")});
  facts.add({"ECC corrected", count_text(side.ecc_corrected)});
  facts.add({"ECC uncorrected", count_text(side.ecc_uncorrected)});
  facts.add({"temperature", gauge_text(side.temperature_c, "C")});
  facts.add({"power", gauge_text(side.power_w, "W")});
  facts.add({"clock", gauge_text(side.clock_mhz, "MHz")});
  facts.add({"memory clock", gauge_text(side.memory_clock_mhz, "MHz")});
  facts.add({"throttling", throttling_text(side.throttled_s)});
  return heading + exercises.text() + facts.text(false);
}

}  // namespace

// Short, so it leaves out what is unavailable.
std::string progress_line(const Side& side) {
  Index errors = 0;
  std::vector<std::string> parts = {""};
  for (const ExerciseReport& exercise : side.exercises) {
    errors += exercise.errors;
    if (exercise.last_rate)
      parts.push_back(cat(exercise.name, " ", figure(*exercise.last_rate), " ", exercise.unit));
  }
  parts[0] = cat(clock_text(side.seconds), " ", label_of(side), ": errors ", errors);
  if (side.ecc_corrected && side.ecc_uncorrected)
    parts.push_back(cat("ECC ", *side.ecc_corrected, "/", *side.ecc_uncorrected));
  if (side.temperature_c) parts.push_back(figure(side.temperature_c->last) + " C");
  if (side.power_w) parts.push_back(figure(side.power_w->last) + " W");
  if (side.clock_mhz) parts.push_back(figure(side.clock_mhz->last) + " MHz");
  if (side.throttled_s && !side.throttled_s->empty())
    parts.push_back("throttled " + throttling_text(side.throttled_s));
  return join(parts, ", ");
}

std::string report_text(const Report& report) {
  std::string text;
  for (const Side& side : report.sides) text += side_text(side) + "\n";
  if (!report.machine.no_gpu.empty()) text += cat("No GPU was tested: ", report.machine.no_gpu, "\n");
  for (const std::string& warning : report.warnings) text += cat("warning: ", warning, "\n");
  for (const std::string& error : report.errors) text += coloured("error: " + error, Colour::red) + "\n";
  const Colour colour = report.errors.empty() ? Colour::bold : Colour::red;
  return text + coloured(cat(report.machine.host, ": ", report.verdict), colour) + "\n";
}

}  // namespace dwarfbench::stress
