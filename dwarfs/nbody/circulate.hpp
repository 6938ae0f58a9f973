// How the check and the summary see all the bodies while holding only two ranks' shares of them.
#pragma once

#include "common/workload/group.hpp"
#include "inputs/data/array.hpp"

namespace dwarfbench::nbody {

// Each rank has its share of `extent` items. Calls visit(range, items) with every rank's share, its own
// first.
template <class Item, class Visit>
void circulate(const Group& group, Index extent, const Array<Item>& own, Visit visit) {
  visit(group.share(extent), own);
  for (int shift = 1; shift < group.size(); ++shift) {
    const int sender = (group.rank() - shift + group.size()) % group.size();
    const Range range = group.share(extent, sender);
    Array<Item> items(range.size());
    Messages messages;
    messages.send((group.rank() + shift) % group.size(), own.data(), own.size());
    messages.receive(sender, items.data(), items.size());
    group.exchange(messages);
    visit(range, items);
  }
}

}  // namespace dwarfbench::nbody
