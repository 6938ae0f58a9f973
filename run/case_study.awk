# One table of case_study.sh, from the CSV results of one case. `published` holds the paper's times, if it has any.
# The arrays `paper` and `ours` hold milliseconds by version, and version 0 is the CPU.

function figure(value) { return sprintf(value >= 1000 ? "%.1f" : "%.4g", value) }

# A half rounds up, as in the paper.
function ratio(times, over, version) {
  return (over in times) && (version in times) ? sprintf("%.2f", times[over] / times[version] + 1e-9) : "-"
}

# A step is the gain over the nearest rung before that has a time.
function cells(times, version,    before) {
  if (!(version in times)) return sprintf("%10s %8s %7s", "-", "-", "-")
  for (before = version - 1; before >= 1 && !(before in times); before--) continue
  return sprintf("%10s %8s %7s", figure(times[version]), ratio(times, 0, version),
    before >= 1 ? ratio(times, before, version) : "-")
}

function is_whole(times,    v) {
  for (v = 0; v <= 9; v++) if (!(v in times)) return 0
  return 1
}
function no_faster(times,    v, list) {
  for (v = 2; v <= 9; v++) if (times[v] >= times[v - 1]) list = list (list == "" ? "" : ",") v
  return list == "" ? "none" : list
}
function largest_step(times,    v, best) {
  best = 2
  for (v = 3; v <= 9; v++) if (times[v - 1] / times[v] > times[best - 1] / times[best]) best = v
  return best
}
function first_ahead(times,    v) {
  for (v = 1; v <= 9; v++) if (times[v] < times[0]) return v
  return "none"
}
function finding(text, theirs, here) { printf "  %-46s %8s %8s\n", text, theirs, here }

BEGIN { for (i = split(published, listed, " "); i >= 1; i--) paper[i - 1] = listed[i] + 0 }

# The first columns of a CSV result hold no commas, so awk can split them.
NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
{
  name = names[++rows] = $column["variant"]
  version = versions[rows] = name == "omp" ? 0 : name ~ /^cuda-[0-9]+-/ ? substr(name, 6) + 0 : name
  remarks[rows] = $column["status"] != "ok" ? $column["status"] : $column["noisy"] == "true" ? "noisy" : ""
  if ($column["status"] == "ok") ours[version] = 1000 * $column["run_s"]
}

END {
  printf "  %-20s %27s %27s\n", "", "the paper (Tesla C2050)", "here"
  printf "  %-20s %10s %8s %7s %10s %8s %7s\n", "variant", "ms", "speedup", "step", "ms", "speedup", "step"
  for (i = 1; i <= rows; i++) {
    printf "  %-20s %s %s%s\n", names[i], cells(paper, versions[i]), cells(ours, versions[i]),
      (remarks[i] == "" ? "" : "  " remarks[i])
  }
  if (!is_whole(paper)) exit
  print ""
  if (!is_whole(ours)) {
    print "  The findings cannot be compared without times for omp and for rungs 1 to 9."
    exit
  }
  finding("finding", "paper", "here")
  finding("versions no faster than the one before", no_faster(paper), no_faster(ours))
  finding("the version with the largest step", largest_step(paper), largest_step(ours))
  finding("the first version ahead of the CPU", first_ahead(paper), first_ahead(ours))
  finding("the gain from version 2 to version 8", ratio(paper, 2, 8), ratio(ours, 2, 8))
  finding("the gain from version 8 to version 9", ratio(paper, 8, 9), ratio(ours, 8, 9))
}
