// A case as the harness sees it, with the workload's types hidden.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/base/values.hpp"
#include "common/workload/check.hpp"
#include "common/workload/group.hpp"
#include "common/workload/variant.hpp"
#include "inputs/data/dataset.hpp"

namespace dwarfbench {

// What a problem is built from.
struct Request {
  Values params;  // the problem may add what it learns from a file
  Values given;   // those that the user set
  std::uint64_t seed = 1;
  std::vector<Dataset> files;  // none for a generated input
  const Group* group = &one_process;

  // Throws InputError, which names the file if there is one.
  [[noreturn]] void refuse(const std::string& cause) const {
    if (!files.empty()) files[0].fail(cause);
    throw InputError(cause);
  }
};

// One run's useful work, whatever a variant really does.
struct Work {
  double flops = 0;
  double bytes = 0;  // one pass over the data for each step
  double items = 0;  // what the workload's rate counts
};

// A variant that has been set up, bound to its problem's operands and output.
class Phases {
 public:
  virtual ~Phases() = default;

  virtual AnyVariant& variant() = 0;
  virtual void upload(int operand_set) = 0;
  virtual void run(cudaStream_t stream) = 0;
  virtual void download() = 0;
  virtual std::vector<DeviceBytes> device_outputs() = 0;
};

class AnyProblem {
 public:
  virtual ~AnyProblem() = default;

  virtual const Group& group() const = 0;
  virtual Work work() const = 0;
  virtual Dataset input() const = 0;  // borrows from the problem
  virtual int operand_sets() const = 0;

  // Allocates the output and computes what the check compares with. What follows needs it.
  virtual void prepare() = 0;
  virtual void prepare_without_check() = 0;

  // Takes the operands of another seed, and keeps the shape, so that variants stay set up. The check must
  // be prepared again. False for a problem whose operands are a list of sets, which belong to its shape.
  virtual bool renew_operands(Request& request) = 0;

  virtual std::unique_ptr<Phases> set_up(VariantEntry::Factory factory, const Tuning& tuning) = 0;
  virtual std::vector<ArrayRef> output() = 0;
  virtual Verdict check(int operand_set) const = 0;
  virtual Values summary(int operand_set) const = 0;

  // Of a solver that decides for itself when to stop: how many the output took. work() is then that of one.
  virtual std::optional<Index> iterations_done() const { return {}; }

  // Of the run that wrote the output.
  Work work_done() const {
    const Work unit = work();
    const auto count = static_cast<double>(iterations_done().value_or(1));
    return {count * unit.flops, count * unit.bytes, count * unit.items};
  }
};

}  // namespace dwarfbench
