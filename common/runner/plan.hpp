// From what the user asked for to a list of cases. Every mistake in the request is found here, before any
// work.
#pragma once

#include <string>
#include <vector>

#include "common/runner/case.hpp"
#include "common/runner/selection.hpp"

namespace dwarfbench {

struct PlannedCase {
  Case spec;
  std::vector<const VariantEntry*> variants;
};

// `selection.size` must be set. Throws InputError. It is collective over the group.
std::vector<PlannedCase> make_plan(const Selection& selection);

// For --dry-run: the case, its memory and its variants.
std::string describe_planned(const PlannedCase& planned, const Group& group);

}  // namespace dwarfbench
