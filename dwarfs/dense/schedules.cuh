// Two orders for the steps of a right-looking factorization. Both take
//
//   factor(panel, stream)         factors the columns `panel`, which all earlier panels have updated
//   update(panel, cols, stream)   applies a factored panel to the columns `cols`, on its right
#pragma once

#include "common/gpu/stream.cuh"
#include "dwarfs/dense/square.hpp"

namespace dwarfbench::dense {

template <class Factor, class Update>
void panel_by_panel(Index n, Index width, cudaStream_t stream, Factor factor, Update update) {
  for (Index first = 0; first < n; first += width) {
    const Range panel = panel_at(first, width, n);
    factor(panel, stream);
    if (panel.end < n) update(panel, Range{panel.end, n}, stream);
  }
}

// The same as an object, which can stand in for a LookAhead.
struct PanelByPanel {
  template <class... Arguments> void operator()(Arguments... arguments) const {
    panel_by_panel(arguments...);
  }
};

// The next panel's columns are updated first, and factored on an urgent stream beside the rest of the update.
// So two updates by one panel run at once, and so do an update and the next `factor`: what a panel leaves for
// its updates needs two buffers, used in turn.
class LookAhead {
 public:
  template <class Factor, class Update>
  void operator()(Index n, Index width, cudaStream_t stream, Factor factor, Update update) const {
    const auto next_after = [=](Range panel) { return panel_at(panel.end, width, n); };
    (*this)(n, next_after, stream, factor, update);
  }

  // Panels of any widths: next_after(panel) is the one that follows, and the first follows {0, 0}.
  template <class Factor, class Update>
  void operator()(Index n, const std::function<Range(Range)>& next_after, cudaStream_t stream, Factor factor,
                  Update update) const {
    Range panel = next_after({0, 0});
    factor(panel, stream);
    while (panel.end < n) {
      const Range next = next_after(panel);
      urgent_.wait_for(stream);
      update(panel, next, urgent_);
      if (next.end < n) update(panel, Range{next.end, n}, stream);
      factor(next, urgent_);  // queued last, so that it may keep the host busy
      CUDA_CHECK(cudaEventRecord(factored_, urgent_));
      CUDA_CHECK(cudaStreamWaitEvent(stream, factored_));
      panel = next;
    }
  }

  bool is_urgent(cudaStream_t stream) const { return stream == urgent_; }

 private:
  Stream urgent_{Stream::Urgent{}};
  Event factored_;
};

}  // namespace dwarfbench::dense
