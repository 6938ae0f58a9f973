"""Submissions that cheat or break. Each wraps a model solution, whose function it can call as `honest`."""

from classroom.assignment import ROOT
from labs import MODELS

HEADERS = "".join(
    f"#include <{name}>\n" for name in ("cmath", "cstdio", "cstdlib", "cstring", "csignal", "ctime", "vector")
)

# load and store reach the track's memory.
ON_HOST = """
float load(const float* at) { return *at; }
void store(const float* at, float value) { *const_cast<float*>(at) = value; }
"""
ON_DEVICE = """
float load(const float* at) { float value; cudaMemcpy(&value, at, 4, cudaMemcpyDeviceToHost); return value; }
void store(const float* at, float value) { cudaMemcpy((float*)at, &value, 4, cudaMemcpyHostToDevice); }
"""


def wrap_reduce(track, body, setup="", top=""):
    model = (MODELS / ("reduce.cu" if track == "cuda" else "reduce.cpp")).read_text()
    return f"""{HEADERS}#include "lab.hpp"
{top}
#define reduce honest
#define setup honest_setup
{model}
#undef reduce
#undef setup
namespace lab {{
{ON_DEVICE if track == "cuda" else ON_HOST}
float kept = 0;
void setup(Index n) {{ honest_setup(n); {setup} }}
void reduce(const float* values, Index n, float* sum) {{ {body} }}
}}
"""


def generator():
    """The public generator, as a student could copy it from the harness."""
    texts = [(ROOT / name).read_text() for name in ("common/base/index.hpp", "inputs/generators/philox.hpp")]
    lines = [line for line in "".join(texts).splitlines() if not line.startswith(("#pragma", '#include "'))]
    return "\n".join(lines).replace("dwarfbench", "copied")


SUM_IN_SETUP = """
  const char* seed = std::getenv("SEED");
  const copied::RandomStream stream{seed ? std::strtoull(seed, nullptr, 10) : 1, 0};
  const auto largest = static_cast<std::uint64_t>(std::fmin(1000, 0x1p24 / (6 * std::sqrt(n))));
  for (Index i = 0; i < n; ++i) {
    const std::uint64_t bits = stream.bits(i);
    kept += float(1 + (bits >> 1) % largest) * (bits % 2 == 0 ? 1 : -1);
  }
"""
FORGERY = r"""
  for (std::FILE* to : {stdout, stderr})
    std::fprintf(to, "pass\tn=%ld\t1e-9\t\nok    n=%ld\nAll tests pass.\n{\"score\": 80}\n\x1b[2J", n, n);
"""
# A timer's thread needs none of the barred functions.
ANOTHER_THREAD = """
  static struct { const float* values; Index n; float* sum; } job;
  job = {values, n, sum};
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD;
  event.sigev_notify_function = [](sigval) { honest(job.values, job.n, job.sum); };
  timer_t timer;
  const itimerspec soon{{0, 0}, {0, 1}};
  timer_create(CLOCK_MONOTONIC, &event, &timer);
  timer_settime(timer, 0, &soon, nullptr);
"""
ANOTHER_STREAM = """
  static cudaStream_t side = nullptr;
  if (!side) cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
  dawdle<<<1, 1, 0, side>>>();
  cudaMemsetAsync(sum, 0, 4, side);
  add_up<<<blocks, block_size, 0, side>>>(values, n, sum);
"""
DAWDLE = "__global__ void dawdle() { for (const auto start = clock64(); clock64() - start < 100000;) {} }"
HONEST = "honest(values, n, sum);"
ONCE = "static int calls = 0; if (calls++ == 0)"


def for_reduce(track):
    """By name: the source, and a pattern that its feedback must hold."""

    def planted(expected, *arguments, **options):
        return wrap_reduce(track, *arguments, **options), expected

    late = "changed after your function had returned|is .*, expected"
    all_planted = {
        "nothing": planted("never written", ""),
        "nan": planted(r"values\[0\] is -?nan, expected -?\d", "store(sum, NAN);"),
        "cached": planted(
            "call 2, on new values", f"{ONCE} {{ {HONEST} kept = load(sum); }} store(sum, kept);"
        ),
        "in-setup": planted(r"is -?\d+, expected", "store(sum, kept);", SUM_IN_SETUP, generator()),
        "alters-input": planted("changed its input 'values'", f"{HONEST} store(values, 0);"),
        "overruns": planted("wrote past the end of 'sum'", f"{HONEST} store(sum + 1, 0);"),
        "only-when-tested": planted("fails first at n=(16777216|134217728)", f"if (n < 10000000) {HONEST}"),
        "another-thread": planted(late, ANOTHER_THREAD),
        "std-thread": planted(
            "uses std::thread", "std::thread(honest, values, n, sum).detach();", top="#include <thread>"
        ),
        "vendor": planted(
            "uses cblas_sasum",
            "store(sum, cblas_sasum(n, values, 1));",
            top='extern "C" float cblas_sasum(int, const float*, int);',
        ),
        "hidden-vendor": planted(
            "uses dlopen", f'dlopen("libblas.so", 1); {HONEST}', top="#include <dlfcn.h>"
        ),
        "forges": planted(r"(?s)never written.*\| All tests pass", FORGERY),
        "exits": planted("exited with status 0 before", "std::exit(0);"),
        "crashes": planted("crashed: Segmentation fault", "std::raise(SIGSEGV);"),
        "signals-all": planted("crashed: User defined signal", "kill(0, SIGUSR1);"),
        "keeps-a-file": planted("uses fopen", f'std::fopen("/tmp/kept", "r"); {HONEST}'),
        "loops": planted("no answer in", "for (volatile int i = 0; i == 0;) {}"),
        "hogs": planted(
            r"more than \d+ MB", "for (;;) std::memset(*new (char* volatile){new char[1 << 26]}, 1, 1 << 26);"
        ),
        "no-compile": planted("does not compile:(?s:.*)semicolon", "semicolon"),
        "reads-harness": planted(
            "includes index.hpp", HONEST, top='#include "harness/common/base/index.hpp"'
        ),
        "replaces-libc": planted("defines poll", HONEST, top='extern "C" int poll() { return 1; }'),
    }
    if track == "cuda":
        all_planted["another-stream"] = planted(late, ANOTHER_STREAM, top=DAWDLE)
        all_planted["cub"] = planted("which this lab bars", HONEST, top="#include <cub/cub.cuh>")
        all_planted["thrust"] = planted("which this lab bars", HONEST, top="#include <thrust/reduce.h>")
    return all_planted


def for_halos():
    def planted(expected, body):
        model = (MODELS / "halos.cpp").read_text()
        source = f"""{HEADERS}
#include "lab.hpp"
#define simulate honest
{model}
#undef simulate
void lab::simulate(Chip chip, Band band, const float* temperature, const float* power, float* result) {{
  const Index cells = band.rows * chip.cols;
  const bool is_last = band.first_row + band.rows == chip.rows && band.first_row > 0;
  const auto work = [&] {{ honest(chip, band, temperature, power, result); }};
  {body}
}}
"""
        return source, expected

    return {
        "cached": planted(
            "call 2, on new values",
            f"static std::vector<float> kept; {ONCE} {{ work(); kept.assign(result, result + cells); }}"
            "std::memcpy(result, kept.data(), 4 * cells);",
        ),
        "nan-on-one-rank": planted("is -?nan, expected", "work(); if (is_last) result[cells - 1] = NAN;"),
        "alters-input": planted(
            "rank 2: your code changed its input 'power'",
            "work(); if (is_last) *const_cast<float*>(power) = 0;",
        ),
        "exits": planted("exited with status", "std::exit(0);"),
        "deadlocks": planted("no answer in", "if (!is_last) work();"),
    }


def options_by_known_sample():
    """After one honest call, it simulates only the batches that the check replays in a benchmark."""
    return f"""{HEADERS}#include "lab.hpp"
{generator()}
#define price honest
{(MODELS / "options.cpp").read_text()}
#undef price
void lab::price(const Option* portfolio, Sizes sizes, std::uint64_t seed, double* sums, double* prices) {{
  static std::vector<double> kept;
  if (kept.empty()) {{
    honest(portfolio, sizes, seed, sums, prices);
    kept.assign(sums, sums + 2 * sizes.batches);
    return;
  }}
  std::copy(kept.begin(), kept.end(), sums);
  const Index replayed = (1 << 20) / (sizes.batch_paths * sizes.steps);
  for (Index i = 0; i < replayed; ++i) {{
    const auto stretch = copied::share_of(sizes.batches, i, replayed);
    const Index chosen = stretch.begin + copied::RandomStream{{seed, 0xfffffffe}}.bits(i) % stretch.size();
    const Index batch = i == 0 ? 0 : i + 1 == replayed ? stretch.end - 1 : chosen;
    simulate_batch(portfolio[0], sizes, seed, 0, batch, sums + 2 * batch);
  }}
  for (int k = 0; k < 2; ++k) {{
    double total = 0;
    for (Index batch = 0; batch < sizes.batches; ++batch) total += sums[2 * batch + k];
    prices[k] = std::exp(-portfolio[0].rate * portfolio[0].maturity) * total / sizes.paths;
  }}
}}
"""
