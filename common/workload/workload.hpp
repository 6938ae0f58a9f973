// How a workload describes itself. Its .cpp file defines two class templates, and registers them:
//
//   template <class T> struct Problem {
//     static double bytes_needed(const Request&);  // on the host, estimated before anything is allocated
//     explicit Problem(Request&);                  // generates the input, or takes it from request.files
//     Shape shape;
//     Operands operands;                           // or a std::vector of them, to be averaged over
//     Operands make_operands(Request&) const;      // optional: new ones for grading, if the shape is costly
//     Output make_output() const;                  // Output has `std::vector<ArrayRef> arrays()`
//     Work work() const;
//     Dataset to_dataset() const;                  // what `generate` stores, and the constructor reads back
//     Values summarize(const Operands&, const Output&) const;
//   };
//
//   template <class T> class Check {
//     Check(const Shape&, const Operands&, const Group&);  // made once a case
//     Verdict operator()(const Output&) const;
//   };
//
//   const auto registered = add_workload<W, Problem, Check>({...});
//
// Where a run decides how many iterations to take, Output also has `Index iterations_done() const`, and
// work() is that of one iteration.
//
// With distributed variants, a problem holds only this rank's part, by request.group, and so estimates only
// that. Its work, summary and verdict are of the whole, and the same on every rank. The ranks' output arrays,
// end to end along their first dimension, are those of a single process, unless `divisions` says otherwise.
#pragma once

#include "common/workload/problem.hpp"
#include "common/workload/registry.hpp"

namespace dwarfbench {
namespace detail {

template <class W, class T> class BoundVariant final : public Phases {
  using Operands = typename W::template Operands<T>;
  using Output = typename W::template Output<T>;

 public:
  BoundVariant(std::unique_ptr<AnyVariant> variant, std::span<const Operands> sets, Output& output)
      : variant_(std::move(variant)),
        resident_(dynamic_cast<ResidentVariant<W, T>*>(variant_.get())),
        sets_(sets),
        output_(output) {}

  AnyVariant& variant() override { return *variant_; }

  void upload(int operand_set) override {
    current_ = &sets_[operand_set];
    if (resident_ != nullptr) resident_->upload(*current_);
  }
  void run(cudaStream_t stream) override {
    if (resident_ != nullptr) {
      resident_->run(stream);
    } else {
      static_cast<CpuVariant<W, T>&>(*variant_).run(*current_, output_);
    }
  }
  void download() override {
    if (resident_ != nullptr) resident_->download(output_);
  }
  std::vector<DeviceBytes> device_outputs() override {
    return resident_ != nullptr ? resident_->outputs() : std::vector<DeviceBytes>();
  }

 private:
  std::unique_ptr<AnyVariant> variant_;
  ResidentVariant<W, T>* resident_;
  std::span<const Operands> sets_;
  const Operands* current_ = nullptr;
  Output& output_;
};

template <class W, class T, class Problem, class Check> class TypedProblem final : public AnyProblem {
  using Shape = typename W::template Shape<T>;
  using Operands = typename W::template Operands<T>;
  using Output = typename W::template Output<T>;
  static constexpr bool has_one_set = std::is_same_v<decltype(Problem::operands), Operands>;

 public:
  explicit TypedProblem(Request& request) : group_(*request.group), problem_(request) {}
  static std::unique_ptr<AnyProblem> make(Request& request) {
    return std::make_unique<TypedProblem>(request);
  }

  const Group& group() const override { return group_; }
  Work work() const override { return problem_.work(); }
  Dataset input() const override { return problem_.to_dataset(); }
  int operand_sets() const override { return static_cast<int>(sets().size()); }

  void prepare() override {
    prepare_without_check();
    for (const Operands& operands : sets()) checks_.emplace_back(problem_.shape, operands, group_);
  }
  void prepare_without_check() override {
    output_ = problem_.make_output();
    checks_.clear();
  }

  bool renew_operands([[maybe_unused]] Request& request) override {
    if constexpr (has_one_set) {
      checks_.clear();
      if constexpr (requires { problem_.make_operands(request); }) {
        problem_.operands = problem_.make_operands(request);
      } else {
        problem_.operands = std::move(Problem(request).operands);
      }
    }
    return has_one_set;
  }

  std::unique_ptr<Phases> set_up(VariantEntry::Factory factory, const Tuning& tuning) override {
    const Shape& shape = problem_.shape;
    return std::make_unique<BoundVariant<W, T>>(factory(&shape, tuning, group_), sets(), output_);
  }
  std::vector<ArrayRef> output() override { return output_.arrays(); }
  Verdict check(int operand_set) const override { return checks_.at(operand_set)(output_); }
  Values summary(int operand_set) const override { return problem_.summarize(sets()[operand_set], output_); }
  std::optional<Index> iterations_done() const override {
    if constexpr (requires { output_.iterations_done(); }) {
      return output_.iterations_done();
    } else {
      return {};
    }
  }

 private:
  std::span<const Operands> sets() const {
    if constexpr (has_one_set) {
      return {&problem_.operands, 1};
    } else {
      return problem_.operands;
    }
  }

  const Group& group_;
  Problem problem_;
  Output output_;
  std::vector<Check> checks_;
};

}  // namespace detail

template <class W, template <class> class Problem, template <class> class Check>
bool add_workload(WorkloadInfo info) {
  return [&]<class... T>(Types<T...>) {
    return register_workload({W::name,
                              std::move(info),
                              {{precision_name<T>, &Problem<T>::bytes_needed,
                                &detail::TypedProblem<W, T, Problem<T>, Check<T>>::make}...}});
  }(typename W::Precisions{});
}

}  // namespace dwarfbench
