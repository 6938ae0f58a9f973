#include "common/classroom/worker.hpp"

#include <omp.h>

#include <cstdio>

#include "common/base/text.hpp"
#include "common/classroom/channel.hpp"
#include "common/classroom/request.hpp"
#include "common/cpu/topology.hpp"
#include "common/measure/trial.hpp"
#include "common/mpi/collectives.hpp"
#include "common/mpi/whole_output.hpp"
#include "common/mpi/world.hpp"

namespace dwarfbench::classroom {
namespace {

class Servant {
 public:
  Servant(const Workload& workload, const VariantEntry& variant, const std::string& socket_path)
      : workload_(workload),
        variant_(variant),
        group_(variant.role == Role::distributed ? world() : one_process) {
    if (group_.rank() == 0) judge_ = Socket::connect_to(socket_path);
  }

  // False once the judge has hung up.
  bool obey_next_order() {
    const std::vector<std::string> order = split(next_order(), '\t');
    if (order[0] == "case") {
      set_up(order.at(1), std::stoull(order.at(2)), order.at(3));
    } else if (order[0] == "variant") {
      take_up(workload_.variant(order.at(1)));
    } else if (order[0] == "load") {
      load(std::stoi(order.at(1)), order.at(2));
    } else if (order[0] == "run") {
      group_.together([&] {
        trial_->run_bare(nullptr);
        trial_->timer().synchronize();
      });
      answer("ok");
    } else if (order[0] == "collect") {
      collect();
    } else {
      return false;
    }
    return true;
  }

  void answer(const std::string& line) const {
    if (group_.rank() == 0) judge_.send_line(line);
  }

 private:
  std::string next_order() const {
    std::string order;
    try {
      if (group_.rank() == 0) order = judge_.receive_line(forever);
    } catch (const Hangup&) {
      order = "end";
    }
    return broadcast_text(group_, order, 0);
  }

  Request request(std::uint64_t seed) const {
    Request made = request_for(workload_, settings_, seed);
    made.group = &group_;
    return made;
  }

  void set_up(const std::string& precision, std::uint64_t seed, const std::string& settings) {
    settings_ = settings;
    Request first = request(seed);
    problem_ = workload_.make_problem(precision, first);
    problem_->prepare_without_check();
    precision_ = precision;
    take_up(variant_);
  }

  void take_up(const VariantEntry& variant) {
    trial_.reset();  // or both would hold their memory
    trial_ = std::make_unique<Trial>(*problem_, variant, precision_, default_tuning(variant));
    answer("ok");
  }

  void load(int operand_set, const std::string& seed) {
    if (!seed.empty()) {
      Request renewed = request(std::stoull(seed));
      problem_->renew_operands(renewed);
    }
    trial_->upload(operand_set);
    trial_->clear();
    trial_->timer().flush_caches();
    trial_->timer().synchronize();
    group_.barrier();
    answer("ok");
  }

  void collect() {
    trial_->download();
    answer("ok");
    with_whole_output(workload_, *problem_, [&](const Dataset& output) {
      for (const Dataset::Entry& array : output.entries()) {
        for_each_piece(array, {0, array.shape[0]},
                       [&](Range /*rows*/, std::span<const std::byte> bytes) { judge_.send(bytes); });
      }
    });
  }

  const Workload& workload_;
  const VariantEntry& variant_;
  const Group& group_;
  Socket judge_;
  std::string precision_;
  std::string settings_;
  std::unique_ptr<AnyProblem> problem_;
  std::unique_ptr<Trial> trial_;
};

}  // namespace

int serve_judge(const Workload& workload, const VariantEntry& variant, const std::string& socket_path) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // what a student prints just before a crash is not lost
  omp_set_num_threads(default_threads());
  when_stranded([](const std::string& message) { std::fprintf(stderr, "%s\n", message.c_str()); });
  {
    Servant servant(workload, variant, socket_path);
    try {
      while (servant.obey_next_order()) {
      }
    } catch (const std::exception& error) {
      servant.answer(cat("error\t", error.what()));
    }
  }
  leave_world();
  return 0;
}

}  // namespace dwarfbench::classroom
