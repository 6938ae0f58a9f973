// A comparison sort on all of a CPU's threads.
#pragma once

#include <omp.h>

#include <algorithm>
#include <vector>

#include "inputs/data/array.hpp"

namespace dwarfbench::barnes_hut {

// Splitters from a sample cut the order into buckets of about equal size. The items are dealt to their
// buckets, and each bucket is sorted by one thread. No two items may be equal.
template <class Item> class SampleSort {
 public:
  explicit SampleSort(Index n) : bucket_of_(n) {}

  // Fills `sorted` with item(0) to item(n - 1), in order.
  template <class Make, class Less> void sort(Item* sorted, Make item, Less less) {
    const Index n = bucket_of_.size();
    const Index buckets = std::min(ceil_div(n, least_bucket), most_buckets);
    const Index parts = std::min<Index>(buckets, omp_get_max_threads());

    std::vector<Item> splitters((buckets - 1) * oversampling);
    for (Index k = 0; k < std::ssize(splitters); ++k) splitters[k] = item(k * n / std::ssize(splitters));
    std::sort(splitters.begin(), splitters.end(), less);
    for (Index b = 0; b + 1 < buckets; ++b) splitters[b] = splitters[b * oversampling + oversampling / 2];
    splitters.resize(buckets - 1);

    std::vector<std::vector<Index>> place(parts, std::vector<Index>(buckets));  // first, the counts
#pragma omp parallel for schedule(static) if (parts > 1)
    for (Index part = 0; part < parts; ++part) {
      const Range mine = share_of(n, part, parts);
      for (Index i = mine.begin; i < mine.end; ++i) {
        bucket_of_[i] =
            std::upper_bound(splitters.begin(), splitters.end(), item(i), less) - splitters.begin();
        ++place[part][bucket_of_[i]];
      }
    }

    Index total = 0;
    for (Index b = 0; b < buckets; ++b) {
      for (std::vector<Index>& of_part : place) total += std::exchange(of_part[b], total);
    }
#pragma omp parallel for schedule(static) if (parts > 1)
    for (Index part = 0; part < parts; ++part) {
      const Range mine = share_of(n, part, parts);
      for (Index i = mine.begin; i < mine.end; ++i) sorted[place[part][bucket_of_[i]]++] = item(i);
    }

    const std::vector<Index>& end = place.back();
#pragma omp parallel for schedule(dynamic) if (parts > 1)
    for (Index b = 0; b < buckets; ++b) std::sort(sorted + (b == 0 ? 0 : end[b - 1]), sorted + end[b], less);
  }

 private:
  static constexpr Index least_bucket = 1024;
  static constexpr Index most_buckets = 512;
  static constexpr Index oversampling = 8;

  Array<std::uint16_t> bucket_of_;
};

}  // namespace dwarfbench::barnes_hut
