// The processes that share one problem. Variants and checks talk through this class, and never see MPI.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "common/base/index.hpp"

namespace dwarfbench {

// What one rank sends and receives in one exchange. Between two ranks, or a rank and itself, messages are
// matched in order, and both sides must know the size, which has no limit. Empty ones are left out.
struct Messages {
  template <class Byte> struct Message {
    int peer;
    std::span<Byte> bytes;
  };

  std::vector<Message<const std::byte>> sends;
  std::vector<Message<std::byte>> receives;

  template <class T> void send(int to, const T* data, Index count) {
    if (count > 0) sends.push_back({to, std::as_bytes(std::span(data, count))});
  }
  template <class T> void receive(int from, T* data, Index count) {
    if (count > 0) receives.push_back({from, std::as_writable_bytes(std::span(data, count))});
  }
};

// Messages on their way. Their memory must be left alone until they are done.
class Transfer {
 public:
  virtual ~Transfer() = default;

  virtual bool done() { return true; }  // also moves them along, which MPI does only when it is called
  virtual void wait() {}
};

// This class is the group of one process. All but `start` and `exchange` are collective: every rank must make
// the same calls in the same order, and outside OpenMP's parallel regions.
class Group {
 public:
  virtual ~Group() = default;

  virtual int rank() const { return 0; }
  virtual int size() const { return 1; }
  virtual int ranks_on_node() const { return 1; }  // that share this one's memory, itself included

  // Whether messages may lie in GPU memory.
  virtual bool takes_device_memory() const { return false; }

  // Element by element over the ranks, in place.
  virtual void sum(std::span<double> /*values*/) const {}
  virtual void max(std::span<double> /*values*/) const {}

  virtual void barrier() const {}
  virtual void broadcast(std::span<std::byte> /*bytes*/, int /*root*/) const {}

  // Both hold one piece for each rank, all of one size.
  virtual void all_to_all(std::span<const std::byte> out, std::span<std::byte> in) const;

  virtual std::unique_ptr<Transfer> start(const Messages& messages) const;
  void exchange(const Messages& messages) const { start(messages)->wait(); }

  // The group of the ranks that give the same colour, in the order that they have here.
  virtual std::unique_ptr<Group> split(int /*colour*/) const { return std::make_unique<Group>(); }

  // If `step` throws on any rank, this throws on all: the same message, as the same kind of error.
  virtual void together(const std::function<void()>& step) const { step(); }

  double sum_of(double value) const {
    sum({&value, 1});
    return value;
  }
  double max_of(double value) const {
    max({&value, 1});
    return value;
  }

  // This rank's part of [0, extent), another rank's, and the rank whose part holds `index`.
  Range share(Index extent) const { return share(extent, rank()); }
  Range share(Index extent, int of_rank) const { return share_of(extent, of_rank, size()); }
  int owner(Index index, Index extent) const { return static_cast<int>(owner_of(index, extent, size())); }
};

inline const Group one_process{};

// While one of these lives, this rank is communicating and not computing. Groups make their own.
class Communicating {
 public:
  Communicating();
  Communicating(const Communicating&) = delete;
  Communicating& operator=(const Communicating&) = delete;
  ~Communicating();

  static double seconds_so_far();
};

}  // namespace dwarfbench
