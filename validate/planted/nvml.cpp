// A made-up libnvidia-ml.so.1. A card's kind is its bus id or, for a real id, PLANTED_NVML:
//
//   sound    draws 250 W, with a counter that moves ten times a second; it is at its power limit
//   stuck    its energy counter never moves
//   bare     tells nothing
//   ailing   runs hot, and each reading finds more ECC errors
//   absent   is not found

#include <chrono>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string>

namespace {

constexpr int success = 0;
constexpr int invalid_argument = 2;
constexpr int not_supported = 3;
constexpr int not_found = 6;

struct Card {
  std::string kind;
  unsigned long long ecc[2] = {40, 7};  // from before the run
};

Card& card_of(void* handle) { return *static_cast<Card*>(handle); }

template <class T> int answer(void* card, T* to, T value) {
  if (card_of(card).kind == "bare") return not_supported;
  *to = value;
  return success;
}

}  // namespace

extern "C" {

int nvmlInit_v2() { return success; }
const char* nvmlErrorString(int status) { return status == not_supported ? "Not Supported" : "Not Found"; }

int nvmlDeviceGetHandleByPciBusId_v2(const char* bus_id, void** card) {
  static std::mutex mutex;
  static std::map<std::string, Card> cards;
  const char* chosen = std::getenv("PLANTED_NVML");
  const std::string kind = chosen != nullptr ? chosen : bus_id;
  if (kind == "absent") return not_found;
  const std::lock_guard lock(mutex);
  *card = &cards.try_emplace(kind, Card{kind}).first->second;
  return success;
}

int nvmlDeviceGetTotalEnergyConsumption(void* card, unsigned long long* millijoules) {
  const auto ticks = std::chrono::steady_clock::now().time_since_epoch() / std::chrono::milliseconds(100);
  return answer(card, millijoules, 25'000ULL * (card_of(card).kind == "stuck" ? 1 : ticks));
}

int nvmlDeviceGetPowerUsage(void* card, unsigned* milliwatts) { return answer(card, milliwatts, 250'000U); }

int nvmlDeviceGetTemperature(void* card, int sensor, unsigned* celsius) {
  return sensor != 0 ? invalid_argument : answer(card, celsius, card_of(card).kind == "ailing" ? 91U : 64U);
}

int nvmlDeviceGetClockInfo(void* card, int clock, unsigned* mhz) {
  return clock != 1 && clock != 2 ? invalid_argument : answer(card, mhz, clock == 1 ? 1755U : 2619U);
}

int nvmlDeviceGetTotalEccErrors(void* card, int type, int counter, unsigned long long* count) {
  if (type < 0 || type > 1 || counter != 0) return invalid_argument;
  if (card_of(card).kind == "ailing") card_of(card).ecc[type] += type == 0 ? 3 : 1;
  return answer(card, count, card_of(card).ecc[type]);
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void* card, unsigned long long* reasons) {
  return answer(card, reasons, card_of(card).kind == "ailing" ? 0x20ULL : 0x4ULL);
}
}
