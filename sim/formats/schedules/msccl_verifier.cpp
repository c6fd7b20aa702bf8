#include "sim/formats/schedules/msccl_verifier.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "sim/schedule/verifier/buffers.h"

namespace collsim::msccl {
namespace {

using Kind = Flaw::Kind;
using enum Collective;

/// Finds a file's chunks among the verifier's slots, and the way back. In place, `i` and `o` are both its output.
class ChunkMap final : public Terms {
 public:
  ChunkMap(const Algorithm& algorithm, Collective collective, bool in_place)
      : collective_{collective}, in_place_{in_place}, block_{algorithm.chunks / algorithm.ranks()} {}

  Address address_of(int rank, Buffer buffer, int offset) const {
    return {rank, in_place_ && buffer == Buffer::input ? Buffer::output : buffer, start_of(rank, buffer) + offset};
  }

  std::string member(int member) const override { return fmt::format("rank {}", member); }
  std::string place(const Address& address) const override {
    const bool is_called_input =
        in_place_ && address.buffer == Buffer::output && !is_one_block(collective_, Buffer::input);
    const Buffer buffer = is_called_input ? Buffer::input : address.buffer;
    return fmt::format("{}[{}]", name_of(buffer_letters, buffer), address.slot - start_of(address.member, buffer));
  }
  std::string input(std::int64_t slot) const override {
    if (!is_one_block(collective_, Buffer::input)) return fmt::format("input chunk {}", slot);
    return fmt::format("rank {}'s input chunk {}", slot / block_, slot % block_);
  }

 private:
  int start_of(int rank, Buffer buffer) const { return is_one_block(collective_, buffer) ? rank * block_ : 0; }

  Collective collective_;
  bool in_place_;
  int block_;
};

/// A flaw, and how near the run came to having none.
struct Failure {
  FileFlaw flaw;
  std::size_t steps_left = 0;
  std::size_t wrong_outputs = 0;

  bool is_nearer_than(const Failure& other) const {
    return std::tie(steps_left, wrong_outputs) < std::tie(other.steps_left, other.wrong_outputs);
  }
};

class Execution {
 public:
  Execution(const Algorithm& algorithm, const Order& order, const Purpose& purpose, bool in_place)
      : algorithm_{algorithm},
        order_{order},
        chunks_{algorithm, purpose.collective, in_place},
        buffers_{Goal{purpose.collective, algorithm.ranks(), algorithm.chunks, purpose.root}, chunks_,
                 in_place ? Buffers::Output::starts_as_input : Buffers::Output::starts_empty},
        uses_{algorithm.ranks()},
        messages_(order.size()) {}

  std::optional<Failure> run() {
    const std::vector<int>& sequence = order_.sequence();
    for (; done_ < sequence.size(); ++done_) {
      try {
        take(sequence[done_]);
      } catch (const Flaw& flaw) {
        return Failure{told(flaw, sequence[done_]), sequence.size() - done_};
      }
    }
    const std::vector<Address> wrong = buffers_.wrong_outputs();
    if (wrong.empty()) return std::nullopt;
    // A chunk that was never written goes wrong only at the end.
    const Address first = *std::ranges::min_element(wrong, {}, [this](const Address& address) {
      return uses_[address].write == none ? done_ : uses_[address].written_at;
    });
    return Failure{told(buffers_.flaw_in_output(first), uses_[first].write), 0, wrong.size()};
  }

 private:
  struct Uses {
    int write = none;
    std::size_t written_at = 0;  ///< In the sequence.
    std::vector<int> reads;      ///< Since then.
  };

  FileFlaw told(const Flaw& flaw, int event) const {
    FileFlaw told = event != none ? order_[event].flaw(flaw.kind, flaw.cause)
                                  : FileFlaw{.kind = flaw.kind,
                                             .line = algorithm_.gpus[flaw.member].line,
                                             .rank = flaw.member,
                                             .cause = flaw.cause};
    if (flaw.slot) told.chunk = chunks_.place(*flaw.slot);
    return told;
  }

  Address address_of(const Event& event, const Operand& operand, int item) const {
    if (const int length = algorithm_.gpus[event.rank].length(operand.buffer); operand.offset + item >= length) {
      throw Flaw{.cause =
                     fmt::format("its {} chunks from {}[{}] on run past the end of that buffer, which has {}",
                                 event.step->count, name_of(buffer_letters, operand.buffer), operand.offset, length)};
    }
    return chunks_.address_of(event.rank, operand.buffer, operand.offset + item);
  }

  /// In place, a copy from the input to the output is from a chunk to itself.
  bool changes_nothing(const Event& event) const {
    const Step& step = *event.step;
    if (!step.type->is_local() || step.type->adds_to_target || step.count == 0) return false;
    const Address source = address_of(event, step.source, step.count - 1);
    const Address target = address_of(event, step.target, step.count - 1);
    return source.buffer == target.buffer && source.slot == target.slot;
  }

  void take(int index) {
    const Event& event = order_[index];
    const Step& step = *event.step;
    const StepType& type = *step.type;
    if (changes_nothing(event)) return;
    std::vector<Sum> sums = type.receives ? std::move(messages_[event.sender]) : std::vector<Sum>{};
    for (int item = 0; type.reads_source && item < step.count; ++item) {
      const Address source = address_of(event, step.source, item);
      const Sum held = read(source, index);
      if (type.receives) {
        sums[item] = buffers_.plus(source, sums[item]);
      } else {
        sums.push_back(held);
      }
    }
    for (int item = 0; type.stores && item < step.count; ++item)
      write(address_of(event, step.target, item), sums[item], index);
    if (type.sends) messages_[index] = std::move(sums);
  }

  void require_order(int earlier, int later, const Address& address, std::string_view use) const {
    if (earlier == none || order_.precedes(earlier, later)) return;
    throw buffers_.flaw_at(Kind::race, address,
                           fmt::format("is {} by {}, and nothing says which goes first", use, order_[earlier].name()));
  }

  Sum read(const Address& address, int index) {
    Uses& uses = uses_[address];
    require_order(uses.write, index, address, "written");
    uses.reads.push_back(index);
    return buffers_.read(address);
  }

  void write(const Address& address, Sum sum, int index) {
    Uses& uses = uses_[address];
    require_order(uses.write, index, address, "also written");
    for (const int reader : uses.reads) require_order(reader, index, address, "read");
    buffers_.write(address, sum, order_[index].step->type->adds_to_target ? Action::reduce : Action::copy);
    uses = {index, done_};
  }

  const Algorithm& algorithm_;
  const Order& order_;
  ChunkMap chunks_;
  Buffers buffers_;
  PerSlot<Uses> uses_;
  std::vector<std::vector<Sum>> messages_;  // For each event that has sent one.
  std::size_t done_ = 0;
};

/// Why the buffers can't be those of this collective, or nothing.
std::optional<InputError> misfit(const Algorithm& algorithm, Collective collective, const std::string& path) {
  if (!Goal{collective, algorithm.ranks(), algorithm.chunks}.is_well_formed()) {
    return InputError{
        {path, algorithm.line},
        fmt::format("nchunksperloop is {}, which does not divide among {} ranks", algorithm.chunks, algorithm.ranks())};
  }
  for (const Gpu& gpu : algorithm.gpus) {
    for (const Buffer buffer : {Buffer::input, Buffer::output}) {
      const int wanted = algorithm.chunks / (is_one_block(collective, buffer) ? algorithm.ranks() : 1);
      if (gpu.length(buffer) == 0 || gpu.length(buffer) == wanted) continue;
      return InputError{{path, gpu.line},
                        fmt::format("{}_chunks is {}; with an nchunksperloop of {}, it must be {} or 0",
                                    name_of(buffer_letters, buffer), gpu.length(buffer), algorithm.chunks, wanted)};
    }
  }
  return std::nullopt;
}

/// It must work in each way that the file claims; if that claims none, in either.
std::optional<Failure> failure_at(const Purpose& purpose, const Algorithm& algorithm, const Order& order) {
  const auto run = [&](bool in_place) { return Execution{algorithm, order, purpose, in_place}.run(); };
  if (!algorithm.in_place && !algorithm.out_of_place) {
    const std::optional<Failure> apart = run(false);
    const std::optional<Failure> together = apart ? run(true) : std::nullopt;
    return together && apart->is_nearer_than(*together) ? apart : together;
  }
  if (!algorithm.in_place || !algorithm.out_of_place) return run(algorithm.in_place);
  for (const bool in_place : {false, true}) {
    if (std::optional<Failure> failure = run(in_place)) {
      failure->flaw.cause += in_place ? ", when it runs in place" : ", when it runs out of place";
      return failure;
    }
  }
  return std::nullopt;
}

std::vector<Collective> candidates(const Algorithm& algorithm, const std::string& path) {
  if (algorithm.collective) {
    if (const std::optional<InputError> error = misfit(algorithm, *algorithm.collective, path))
      throw InputError{*error};
    return {*algorithm.collective};
  }
  // None of these has a root: an all-reduce that loses one chunk would pass for a reduce.
  std::vector all{all_reduce, all_gather, all_to_all, reduce_scatter, send_recv};
  std::erase_if(all, [&](Collective collective) { return misfit(algorithm, collective, path).has_value(); });
  return all;
}

}  // namespace

Purpose verify(const Algorithm& algorithm, const Order& order, const std::string& path) {
  std::optional<Failure> nearest;
  for (const Collective collective : candidates(algorithm, path)) {
    for (int root = 0; root < (has_root(collective) ? algorithm.ranks() : 1); ++root) {
      const std::optional<Failure> failure = failure_at({collective, root}, algorithm, order);
      if (!failure) return {collective, root};
      if (!nearest || failure->is_nearer_than(*nearest)) nearest = failure;
    }
  }
  if (nearest && (algorithm.collective || nearest->flaw.kind == Kind::race)) throw FileFlaw{nearest->flaw};
  throw InputError{{path, algorithm.line},
                   "the file names no collective, and computes none that is plain to see; say which with --collective"};
}

}  // namespace collsim::msccl
