// Long sums in slices (split-k).
//
// V'V and Y'C sum down whole columns into a result as narrow as the panel. That is too few tiles for the
// card: four for V'V, and for Y'C fewer with every panel. Here the sums are cut into as many slices as fill
// whole waves of blocks (slice_kernels.cuh), and a second kernel adds the slices in a fixed order. In Nsight
// Compute, watch those products' waves per multiprocessor come up to whole numbers.

#include "dwarfs/dense/qr/slice_kernels.cuh"

namespace dwarfbench::qr {
namespace {

// Times are counted in terms of one tile's sums. A task takes some to start and to store, and each slice of a
// tile must then be read again.
template <class Tile, class T>
Tasks<T> plan_tasks(DenseView<T> a, DenseView<T> b, const Lane<T>& lane, int at_once) {
  constexpr Index most_slices = 128, overhead = 48;
  Tasks<T> tasks{{{lane.room.data(), a.rows, b.cols, b.cols}},
                 Tile::rows,
                 Tile::cols,
                 static_cast<int>(ceil_div(a.rows, Tile::rows)),
                 static_cast<int>(ceil_div(b.cols, Tile::cols)),
                 a.cols};
  const Index tiles = Index{tasks.down} * tasks.across;
  const Index fit = std::ssize(lane.room) / (a.rows * b.cols);
  Index least_time = std::numeric_limits<Index>::max();
  for (Index slices = 1; slices <= std::min(fit, most_slices); ++slices) {
    const Index length = round_up(ceil_div(a.cols, slices), Tile::depth);
    const Index time =
        ceil_div(tiles * slices, at_once) * (length + overhead) + slices * tiles * 64 / at_once;
    if (time >= least_time) continue;
    least_time = time;
    tasks.length = length;
  }
  tasks.slices.count = ceil_div(a.cols, tasks.length);
  return tasks;
}

template <class Tile, class T> Slices<T> launch_copied(DenseView<T> a, DenseView<T> b, const Lane<T>& lane) {
  const auto kernel = multiply_slice<T, Tile>;
  allow_shared_memory(kernel, Tile::shared_bytes);
  static const int at_once = resident_blocks(kernel, slice_threads, Tile::shared_bytes);
  const Tasks<T> tasks = plan_tasks<Tile>(a, b, lane, at_once);
  kernel<<<tasks.count(), slice_threads, Tile::shared_bytes, lane.stream>>>(a.read_only(), b.read_only(),
                                                                            tasks);
  return tasks.slices;
}

Slices<double> launch_fed(DenseView<double> a, DenseView<double> b, const Lane<double>& lane) {
  const int at_once = std::max(current_gpu().multiprocessors - lane.spare_long, 1);
  const Tasks<double> tasks = plan_tasks<Fed>(a, b, lane, at_once);
  allow_shared_memory(multiply_fed_slices, Fed::shared_bytes);
  multiply_fed_slices<<<std::min(tasks.count(), at_once), gemm::specialized_threads, Fed::shared_bytes,
                        lane.stream>>>({a.read_only(), b.read_only()}, tasks);
  return tasks.slices;
}

template <class T> __global__ void add_slices(Slices<T> slices) {
  const Index i = global_thread();
  if (i >= slices.first.rows * slices.first.pitch) return;
  T sum = 0;
#pragma unroll 8
  for (int slice = 0; slice < slices.count; ++slice) sum += slices[slice].data[i];
  slices.first.data[i] = sum;
}

template <class T> struct Rung : Sliced<T> {
  using Sliced<T>::Sliced;
};

const auto registered = add_rung<Qr, Rung>({
    .name = "cuda-3-sliced",
    .idea = "long sums cut into slices, so that narrow products fill the card",
    .techniques = {Technique::load_balancing, Technique::varying_work_per_thread},
    .kernels = {"make_reflector", "apply_reflector", "multiply_slice", "multiply_fed_slices", "add_slices"},
    .tunables = {panel_width()},
    .unit = ComputeUnit::tensor_in_f64,
});

}  // namespace

template <class T> Slices<T> multiply_in_slices(DenseView<T> a, DenseView<T> b, const Lane<T>& lane) {
  if (b.cols == warp_size) return launch_copied<Copied<T, warp_size>>(a, b, lane);
  if constexpr (std::is_same_v<T, double>) {
    if (gemm::can_multiply_with_copy_engine({1, a.read_only(), b.read_only()})) return launch_fed(a, b, lane);
  }
  return launch_copied<Copied<T, 128>>(a, b, lane);
}

template <class T> void add_up(const Slices<T>& slices, cudaStream_t stream) {
  if (slices.count > 1)
    add_slices<<<blocks_for(slices.first.rows * slices.first.pitch, 256), 256, 0, stream>>>(slices);
}

template Slices<float> multiply_in_slices(DenseView<float>, DenseView<float>, const Lane<float>&);
template Slices<double> multiply_in_slices(DenseView<double>, DenseView<double>, const Lane<double>&);
template void add_up(const Slices<float>&, cudaStream_t);
template void add_up(const Slices<double>&, cudaStream_t);

}  // namespace dwarfbench::qr
