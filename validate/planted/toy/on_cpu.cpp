// Variants run in order of name: "able" comes before all the bad ones, and "worthy" after them.

#include <omp.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <thread>

#include "common/base/text.hpp"
#include "common/cpu/topology.hpp"
#include "validate/planted/toy/chain.hpp"
#include "validate/planted/toy/toy.hpp"

namespace dwarfbench::toy {
namespace {

using In = const Vector<double>&;
using Out = Vector<double>&;

void double_all(In in, Out out) {
  for (Index i = 0; i < in.values.size(); ++i) out.values[i] = 2 * in.values[i];
}

void sleep_for(double seconds) { std::this_thread::sleep_for(std::chrono::duration<double>(seconds)); }

// Behaviour is called for every run, with the count of runs before it.
template <auto Behaviour> struct Planted {
  template <class T> struct Variant : CpuVariant<Toy, T> {
    explicit Variant(Index /*n*/) {}
    void run(In in, Out out) override { Behaviour(in, out, runs++); }
    std::string note() const override {
      return cat("launched on ", launch_cpus().size(), " CPUs with ", omp_get_max_threads(), " threads");
    }

    int runs = 0;
  };
};

template <auto Behaviour> bool plant(const char* name) {
  return add_rung<Toy, Planted<Behaviour>::template Variant>({.name = name, .idea = "planted"});
}

void honest(In in, Out out, int /*runs*/) { double_all(in, out); }
void crash(In /*in*/, Out /*out*/, int /*runs*/) { std::raise(SIGSEGV); }
void exit_early(In /*in*/, Out /*out*/, int /*runs*/) { std::_Exit(0); }
void idle(In /*in*/, Out /*out*/, int /*runs*/) {}
void skip(In /*in*/, Out /*out*/, int /*runs*/) { throw Skip("not today"); }
void throw_error(In /*in*/, Out /*out*/, int /*runs*/) {
  throw std::runtime_error("=1+1, \"quoted\"\nand more");
}

void hang(In /*in*/, Out /*out*/, int /*runs*/) {
  std::ofstream("hanging.pid") << getpid() << "\n";
  sleep_for(120);
}

void lie(In in, Out out, int /*runs*/) {
  double_all(in, out);
  out.values[3] += 0.5;
  std::puts("a forged line of results");
  std::fflush(stdout);
}

// Right while it is first checked, with each of the two sets of operands.
void lie_later(In in, Out out, int runs) {
  if (runs < 2) double_all(in, out);
}

void give_nan(In in, Out out, int /*runs*/) {
  double_all(in, out);
  out.values[0] = std::numeric_limits<double>::quiet_NaN();
}

void remember_first_answer(In in, Out out, int /*runs*/) {
  static const Vector<double>* first = &in;
  double_all(*first, out);
}

void spoil_input(In in, Out out, int /*runs*/) {
  const_cast<double&>(in.values[0]) = 9;
  double_all(in, out);
}

void slow(In in, Out out, int /*runs*/) {
  sleep_for(1e-4 * static_cast<double>(in.values.size()));
  double_all(in, out);
}

void slow_to_start(In in, Out out, int runs) {
  sleep_for(runs == 0 ? 0.5 : 0);
  double_all(in, out);
}

void uneven(In in, Out out, int runs) {
  sleep_for(0.002 * (runs % 7));
  double_all(in, out);
}

const bool registered = plant<crash>("crash") && plant<exit_early>("exit") && plant<hang>("hang") &&
                        plant<idle>("idle") && plant<lie>("lie") && plant<lie_later>("lie-later") &&
                        plant<give_nan>("nan") && plant<remember_first_answer>("remember") &&
                        plant<skip>("skip") && plant<slow>("slow") && plant<slow_to_start>("slow-to-start") &&
                        plant<spoil_input>("spoil") && plant<throw_error>("throw") &&
                        plant<uneven>("uneven") && plant<honest>("able") && plant<honest>("worthy");

// Each of its other phases takes 0.1 s.
template <class T> struct SlowAround : ResidentVariant<Toy, T> {
  static constexpr Backend backend = Backend::cpu;

  explicit SlowAround(Index n) : y{Array<T>(n)} { sleep_for(0.1); }
  void upload(In in) override { sleep_for(0.1), x = &in; }
  void reset() override { sleep_for(0.1); }
  void run(cudaStream_t /*stream*/) override { double_all(*x, y); }
  void download(Out out) override { sleep_for(0.1), std::ranges::copy(y.values, out.values.begin()); }
  std::vector<DeviceBytes> outputs() override { return {std::as_writable_bytes(std::span(y.values))}; }

  const Vector<T>* x = nullptr;
  Vector<T> y;
};

// Its time tells whether the chain lies in a cache.
template <class T> struct Chase : CpuVariant<Toy, T> {
  explicit Chase(Index /*n*/) : chain(make_chain()) {}
  void run(In in, Out out) override {
    for (Index step = 0; step < links; ++step) at = chain[at];
    double_all(in, out);
  }

  Array<Index> chain;
  Index at = 0;
};

const bool others = add_rung<Toy, SlowAround>({.name = "around-rung", .idea = "planted"}) &&
                    add_library<Toy, SlowAround>({.name = "around-library", .idea = "planted"}) &&
                    add_rung<Toy, Chase>({.name = "chase", .idea = "planted"});

}  // namespace
}  // namespace dwarfbench::toy
