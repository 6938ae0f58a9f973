// The passes of plan.hpp, with a line in each vector lane.
//
// A thread gathers as many lines as its vectors have lanes, takes them through mixed-radix Stockham stages in
// its cache, and scatters them. Lanes never meet, so the stages need no shuffles. Where the batch has enough
// transforms that fit in a cache, each thread takes whole ones through all their passes, and memory is
// crossed once.

#include <omp.h>

#include <memory>

#include "dwarfs/spectral/fft/lanes.hpp"
#include "dwarfs/spectral/fft/plan.hpp"
#include "dwarfs/spectral/fft/tables.hpp"
#include "dwarfs/spectral/fft/transform.hpp"

namespace dwarfbench::fft {
namespace {

constexpr RadixLimits limits{.row = 512, .other_row = 512, .column = 512};
constexpr Index longest_convolution = 8192;  // that a thread does in its own buffers
constexpr Index cached_bytes = 512 * 1024;   // of a transform that stays in a core's cache
constexpr int vector_bytes = 64;             // of the widest instruction set

template <class T> struct PlannedPass {
  Pass pass;
  int length = 0;              // of the stages: the radix, or that of its convolution
  Array<Complex<T>> roots;     // of `length`
  Array<Complex<T>> twiddles;  // [k][p]
  Bluestein<T> convolution;
  CpuTransform<T> long_transform;  // of a convolution beyond `longest_convolution`
  Array<Complex<T>> long_rows;

  explicit PlannedPass(const Pass& pass) : pass(pass) {
    if (!pass.is_last()) {
      const Index n = pass.radix * pass.rest;
      twiddles = Array<Complex<T>>::from(
          n, [&](Index i) { return unit_root<T>(i / pass.rest * (i % pass.rest), n); });
    }
    const Index padded = is_smooth(pass.radix) ? pass.radix : Bluestein<T>::padded_length(pass.radix);
    if (padded != pass.radix) convolution = Bluestein<T>(pass.radix, padded);
    if (padded > longest_convolution) {
      long_transform = plan_on_cpu<T>({{padded}, pass.lines()});
      long_rows = Array<Complex<T>>(2 * pass.lines() * padded, {});
    } else {
      length = static_cast<int>(padded);
      roots = roots_of_unity<T>(length);
    }
  }
};

// Leaves the result in `points`, having swapped the two pointers at each stage.
template <class T, class Point>
void run_stages(Point*& points, Point*& spare, const Complex<T>* roots, int n) {
  for (int stride = 1; stride < n; std::swap(points, spare)) {
    stride *= next_stage(n / stride, [&](auto radix) {
      constexpr int r = decltype(radix)::value;
      for (int p = 0, rest = n / r / stride; p < rest; ++p) {
        for (int q = 0; q < stride; ++q) stockham_butterfly<r>(points, spare, roots, n, stride, p, q);
      }
    });
  }
}

// One call's arrays, and which of its ends conjugate for the inverse.
template <class T> struct Flow {
  const Complex<T>* from;
  Complex<T>* to;
  bool conjugate_input;
  bool conjugate_output;
};

template <class T, class Unit>
void transform_lines(const PlannedPass<T>& plan, const Flow<T>& flow, Range lines, std::byte* buffer) {
  using Tile = Lanes<T, Unit>;
  using Point = typename Tile::Point;
  const Pass& pass = plan.pass;
  const auto radix = static_cast<int>(pass.radix);
  const bool convolves = plan.length != radix;
  const auto& [chirp, filter] = plan.convolution;
  auto* points = reinterpret_cast<Point*>(buffer);
  Point* spare = points + plan.length;

  for (Index first = lines.begin; first < lines.end; first += Tile::width) {
    const Index used = std::min<Index>(Tile::width, lines.end - first);
    Pass::Line line[Tile::width] = {};
    for (int l = 0; l < used; ++l) line[l] = pass.line(first + l);

    Tile(used, pass.columns(), [&](Index l) { return line[l].from; }).gather(flow.from, points, radix);
    for (int j = 0; flow.conjugate_input && j < radix; ++j) points[j] = points[j].conjugate();
    for (int j = 0; convolves && j < plan.length; ++j) points[j] = j < radix ? points[j] * chirp[j] : Point{};
    for (int round = 0; round < (convolves ? 2 : 1); ++round) {
      for (int k = 0; round == 1 && k < plan.length; ++k) points[k] = (points[k] * filter[k]).conjugate();
      run_stages(points, spare, plan.roots.data(), plan.length);
    }
    for (int k = 0; convolves && k < radix; ++k) points[k] = points[k].conjugate() * chirp[k];
    if (!pass.is_last()) {
      Tile(used, pass.rest, [&](Index l) { return line[l].p; }).gather(plan.twiddles.data(), spare, radix);
      for (int k = 1; k < radix; ++k) points[k] = points[k] * spare[k];
    }
    for (int k = 0; flow.conjugate_output && k < radix; ++k) points[k] = points[k].conjugate();
    Tile(used, pass.stride, [&](Index l) { return line[l].to; }).scatter(points, flow.to, radix);
  }
}

// Bluestein's method for a long prime, with all threads on each of its steps.
template <class T> void convolve_long_lines(PlannedPass<T>& plan, const Flow<T>& flow) {
  const Pass& pass = plan.pass;
  const Array<Complex<T>>& chirp = plan.convolution.chirp;
  const Index padded = plan.convolution.filter.size();
  const Index count = pass.lines() * padded;
  Complex<T>* rows = plan.long_rows.data();
  Complex<T>* spectra = rows + count;
#pragma omp parallel for schedule(static)
  for (Index i = 0; i < count; ++i) {
    const Index j = i & (padded - 1);
    rows[i] = {};
    if (j >= pass.radix) continue;
    const Complex<T> x = flow.from[pass.line(i / padded).from + j * pass.columns()];
    rows[i] = (flow.conjugate_input ? x.conjugate() : x) * chirp[j];
  }
  plan.long_transform(&rows->re, &spectra->re);
#pragma omp parallel for schedule(static)
  for (Index i = 0; i < count; ++i)
    spectra[i] = (spectra[i] * plan.convolution.filter[i & (padded - 1)]).conjugate();
  plan.long_transform(&spectra->re, &rows->re);
#pragma omp parallel for schedule(static) collapse(2)
  for (Index number = 0; number < pass.lines(); ++number) {
    for (Index k = 0; k < pass.radix; ++k) {
      const Pass::Line line = pass.line(number);
      Complex<T> y = rows[number * padded + k].conjugate() * chirp[k];
      if (!pass.is_last()) y = y * plan.twiddles[k * pass.rest + line.p];
      flow.to[line.to + k * pass.stride] = flow.conjugate_output ? y.conjugate() : y;
    }
  }
}

template <class T> class Plan {
 public:
  Plan(const Dimensions& shape, std::vector<Pass> passes, int threads)
      : shape_(shape), threads_(threads), passes_(std::move(passes)) {
    bool full_vectors = true;  // within one transform
    for (const Pass& pass : passes_) {
      const PlannedPass<T>& plan = plans_.emplace_back(pass);
      buffer_bytes_ = std::max<Index>(buffer_bytes_, 4 * plan.length * vector_bytes);
      full_vectors = full_vectors && !plan.long_transform && shape.points() / pass.radix >= lanes;
    }
    by_transform_ = full_vectors && shape.batch >= 4 * threads_ &&
                    shape.points() * Index{sizeof(Complex<T>)} <= cached_bytes;
    buffers_ = Array<std::byte>(threads_ * buffer_bytes_);
    scratch_ = Array<Complex<T>>(by_transform_ ? threads_ * shape.points() : scratch_elements(passes_));
  }

  void run(const Complex<T>* in, Complex<T>* out) {
    if (by_transform_) return run_by_transform(in, out);
    for_each_pass(passes_, in, out, scratch_.data(), [&](std::size_t i, auto* from, auto* to) {
      if (plans_[i].long_transform) return convolve_long_lines(plans_[i], flow(i, from, to));
      const Index lines = passes_[i].lines();
#pragma omp parallel num_threads(threads_)
      {
        const Range tiles = share_of(ceil_div(lines, lanes), omp_get_thread_num(), omp_get_num_threads());
        run_lines(i, from, to, {tiles.begin * lanes, std::min(tiles.end * lanes, lines)});
      }
    });
  }

 private:
  static constexpr Index lanes = vector_bytes / sizeof(T);

  Flow<T> flow(std::size_t i, const Complex<T>* from, Complex<T>* to) const {
    return {from, to, shape_.inverse && i == 0, shape_.inverse && i + 1 == passes_.size()};
  }

  void run_lines(std::size_t i, const Complex<T>* from, Complex<T>* to, Range lines) {
    std::byte* buffer = buffers_.data() + omp_get_thread_num() * buffer_bytes_;
    with_best_isa(
        [&](auto isa) { transform_lines<T, decltype(isa)>(plans_[i], flow(i, from, to), lines, buffer); });
  }

  // The first lines of a pass are those of its first transform.
  void run_by_transform(const Complex<T>* in, Complex<T>* out) {
    const Index points = shape_.points();
#pragma omp parallel for schedule(static) num_threads(threads_)
    for (Index b = 0; b < shape_.batch; ++b) {
      Complex<T>* scratch = scratch_.data() + omp_get_thread_num() * points;
      for_each_pass(passes_, in + b * points, out + b * points, scratch,
                    [&](std::size_t i, auto* from, auto* to) {
                      run_lines(i, from, to, {0, points / passes_[i].radix});
                    });
    }
  }

  Dimensions shape_;
  int threads_;
  std::vector<Pass> passes_;
  std::vector<PlannedPass<T>> plans_;
  bool by_transform_ = false;
  Index buffer_bytes_ = 0;  // for each thread
  Array<std::byte> buffers_;
  Array<Complex<T>> scratch_;
};

template <class T>
CpuTransform<T> transform_of(const Dimensions& shape, std::vector<Pass> passes, int threads) {
  return [plan = std::make_shared<Plan<T>>(shape, std::move(passes), threads)](const T* in, T* out) {
    plan->run(as_complex(in), as_complex(out));
  };
}

template <class T> struct Omp : CpuVariant<Fft, T> {
  explicit Omp(const Dimensions& shape) : transform(plan_on_cpu<T>(shape)) {}

  void run(const Signal<T>& in, Spectrum<T>& out) override { transform(in.x.data(), out.y.data()); }

  CpuTransform<T> transform;
};

const auto registered = add_reference<Fft, Omp>({
    .name = "omp",
    .idea = "mixed-radix Stockham passes in cache, with a line in each vector lane",
});

}  // namespace

template <class T> CpuTransform<T> plan_on_cpu(const Dimensions& shape) {
  return transform_of<T>(shape, plan_passes(shape, limits), omp_get_max_threads());
}

template <class T> CpuTransform<T> plan_on_one_core(const Dimensions& shape) {
  return transform_of<T>(shape, plan_passes(shape, limits), 1);
}

template <class T> CpuTransform<T> plan_columns_on_cpu(Index rows, Index cols, bool inverse) {
  return transform_of<T>({{rows, cols}, 1, inverse}, {Pass{1, rows, 1, cols}}, omp_get_max_threads());
}

template CpuTransform<float> plan_on_cpu(const Dimensions&);
template CpuTransform<double> plan_on_cpu(const Dimensions&);
template CpuTransform<float> plan_on_one_core(const Dimensions&);
template CpuTransform<double> plan_on_one_core(const Dimensions&);
template CpuTransform<float> plan_columns_on_cpu(Index, Index, bool);
template CpuTransform<double> plan_columns_on_cpu(Index, Index, bool);

}  // namespace dwarfbench::fft
