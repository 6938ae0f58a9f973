#include "common/results/record_json.hpp"

#include <algorithm>

#include "common/base/text.hpp"
#include "common/results/json.hpp"

namespace dwarfbench {

void parse_name(const std::string& name, Status& status) {
  for (const Status known : {Status::ok, Status::wrong, Status::error, Status::timeout, Status::skipped}) {
    status = known;
    if (name == name_of(known)) return;
  }
  throw std::runtime_error(cat("unknown status '", name, "'"));
}

// clang-format off
void fields(InputName& x, auto&& f) { f("name", x.name), f("digest", x.digest); }
void fields(Verdict& x, auto&& f) { f("error", x.error), f("tolerance", x.tolerance); }
void fields(Work& x, auto&& f) { f("flops", x.flops), f("bytes", x.bytes), f("items", x.items); }
void fields(Rate& x, auto&& f) { f("value", x.value), f("unit", x.unit); }
void fields(Limit& x, auto&& f) { f("fraction", x.fraction), f("bound", x.bound); }
void fields(Ceilings& x, auto&& f) { f("cpu", x.cpu), f("gpu", x.gpu); }

void fields(RankTimes& x, auto&& f) {
  f("run_s", x.run_s), f("compute_s", x.compute_s), f("communication_s", x.communication_s);
}

void fields(RankPlacement& x, auto&& f) {
  f("rank", x.rank), f("host", x.host), f("local_rank", x.local_rank), f("cpus", x.cpus);
  f("threads", x.threads), f("device", x.device), f("gpu", x.gpu), f("cores", x.cores);
}

void fields(Times& x, auto&& f) {
  f("run_s", x.run_s), f("samples_s", x.samples_s), f("setup_s", x.setup_s), f("transfer_s", x.transfer_s);
  f("wall_s", x.wall_s), f("noisy", x.noisy), f("latency_s", x.latency_s), f("compute_s", x.compute_s);
  f("communication_s", x.communication_s), f("by_rank", x.by_rank);
}

void fields(WorkPerJoule& x, auto&& f) { f("value", x.value), f("unit", x.unit); }

void fields(Energy& x, auto&& f) {
  f("joules", x.joules), f("watts", x.watts), f("work_per_joule", x.work_per_joule), f("source", x.source);
  f("window_s", x.window_s), f("runs", x.runs), f("unavailable", x.unavailable);
  if (x.source == "nvml") f("host_joules", x.host_joules), f("host_watts", x.host_watts);
}

void fields(CpuDescription& x, auto&& f) {
  f("model", x.model), f("cores", x.cores), f("cpus", x.cpus), f("isa", x.isa), f("cache_bytes", x.cache_bytes);
}

void fields(GpuDescription& x, auto&& f) {
  f("name", x.name), f("uuid", x.uuid), f("architecture", x.architecture);
  f("multiprocessors", x.multiprocessors), f("memory_bytes", x.memory_bytes), f("l2_bytes", x.l2_bytes);
  f("device", x.device), f("devices", x.devices);
}

void fields(Machine& x, auto&& f) {
  f("host", x.host), f("cpu", x.cpu), f("gpu", x.gpu), f("no_gpu", x.no_gpu), f("driver", x.driver);
  f("libraries", x.libraries), f("compiler", x.compiler), f("flags", x.flags), f("version", x.version);
  f("commit", x.commit), f("time", x.time), f("job_id", x.job_id), f("command", x.command);
  f("binding", x.binding), f("cache_policy", x.cache_policy), f("ceilings", x.ceilings);
}

void fields(Record& x, auto&& f) {
  f("format", x.format), f("run_id", x.run_id), f("case_id", x.case_id), f("size", x.size), f("input", x.input);
  f("dwarf", x.dwarf), f("workload", x.workload), f("variant", x.variant), f("backend", x.backend);
  f("role", x.role), f("techniques", x.techniques), f("precision", x.precision), f("params", x.params);
  f("tuning", x.tuning), f("tuned", x.tuned), f("seed", x.seed), f("ranks", x.ranks), f("threads", x.threads);
  f("scaling", x.scaling), f("series_id", x.series_id), f("gpu_buffers", x.gpu_buffers);
  f("placement", x.placement);
  f("status", x.status), f("reason", x.reason), f("check", x.check), f("summary", x.summary), f("work", x.work);
  f("time", x.time), f("rate", x.rate), f("limit", x.limit), f("notes", x.notes), f("handicaps", x.handicaps);
  f("energy", x.energy), f("machine", x.machine);
}
// clang-format on

Json record_to_json(const Record& record) {
  Json json = encode(record);
  if (record.time) json["time"]["iteration_s"] = encode(iteration_seconds(record));
  return json;
}

Json machine_to_json(const Machine& machine) { return encode(machine); }

Json placement_to_json(const RankPlacement& placement) { return encode(placement); }

RankPlacement placement_from_json(const Json& json) {
  RankPlacement placement;
  decode(json, placement);
  return placement;
}

Machine machine_from_json(const Json& json) {
  Machine machine;
  decode(json, machine);
  return machine;
}

Record record_from_json(const Json& json) {
  for (const char* name : {"format", "case_id", "workload", "variant", "status"}) {
    if (!json.contains(name) || json[name].is_null())
      throw std::runtime_error(cat("'", name, "' is missing"));
  }
  if (json["format"] != results_format_version) {
    throw std::runtime_error(
        cat("its format is ", json["format"].dump(), ", and this program reads ", results_format_version));
  }
  Record record;
  decode(json, record);
  const auto is_time = [](double seconds) { return seconds >= 0; };
  const bool timed = record.time && is_time(record.time->run_s) && !record.time->samples_s.empty() &&
                     std::ranges::all_of(record.time->samples_s, is_time);
  if (record.status == Status::ok && !timed) throw std::runtime_error("it is 'ok' but has no times");
  return record;
}

std::string to_json_line(const Record& record) { return json_text(record_to_json(record)); }

Record from_json_line(std::string_view line) {
  const Json json = Json::parse(line, nullptr, false);
  if (json.is_discarded()) throw std::runtime_error("it is not valid JSON");
  return record_from_json(json);
}

}  // namespace dwarfbench
