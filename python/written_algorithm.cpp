#include "python/written_algorithm.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <mutex>
#include <numeric>
#include <optional>
#include <utility>

#include "sim/formats/schedules/listing_draft.h"

namespace collsim::python {
namespace {

/// As `_ROW` in collsim/_algorithm.py packs it.
struct Row {
  std::int32_t step, from, to, lane, line;
  /// Each is one slot of the output, or ~i for slot list i. They are equal if the author gave no `into`.
  std::int32_t slots, into;
  std::int16_t reduces, in_switches;
};

class RowReader {
 public:
  RowReader(const Draft& draft, const std::string& name, ListingDraft& listing)
      : draft_{draft}, name_{name}, listing_{listing} {}

  void add(const Row& row) {
    Transfer transfer{.from = row.from,
                      .to = row.to,
                      .step = row.step,
                      .lane = row.lane,
                      .action = row.reduces != 0 ? Action::reduce : Action::copy,
                      .in_switches = row.in_switches != 0};
    if (row.step < 0 || row.lane < 0) throw InputError{{name_, row.line}, "steps and lanes are numbered from 0"};
    if (row.slots >= 0 && row.into >= 0) {
      const SlotRun run{row.slots, row.into};
      return listing_.add(transfer, {&run, 1}, {}, row.line);
    }
    const SlotMove& move = move_of(row);
    transfer.source = move.from;
    transfer.target = move.to;
    listing_.add(transfer, move.runs, {}, row.line);
  }

 private:
  const SlotMove& move_of(const Row& row) {
    if (const auto known = moves_.find({row.slots, row.into}); known != moves_.end()) return known->second;
    const Location where{name_, row.line};
    const auto list_of = [&](std::int32_t code) {
      return parse_slots(code >= 0 ? std::to_string(code) : draft_.slot_lists.at(~code), where);
    };
    SlotMove move{list_of(row.slots), row.into == row.slots ? std::nullopt : std::optional{list_of(row.into)}, where};
    return moves_.emplace(std::pair{row.slots, row.into}, std::move(move)).first->second;
  }

  const Draft& draft_;
  const std::string& name_;
  ListingDraft& listing_;
  std::map<std::pair<std::int32_t, std::int32_t>, SlotMove> moves_;
};

/// Its ranks are the members, in order.
StoredSchedule verified(const Draft& draft, const std::string& name, Collective collective, int members) {
  ListingDraft listing{collective, members, draft.slots, {name}};
  RowReader reader{draft, name, listing};
  for (std::size_t start = 0; start + sizeof(Row) <= draft.rows.size(); start += sizeof(Row)) {
    Row row{};
    std::memcpy(&row, &draft.rows[start], sizeof(Row));
    reader.add(row);
  }
  std::vector<Rank> ranks(members);
  std::iota(ranks.begin(), ranks.end(), 0);
  StoredSchedule stored{.name = name,
                        .collective = collective,
                        .stages = draft.stages,
                        .path = name,
                        .ranks = members,
                        .flaw = listing.flaw(ranks)};
  if (stored.flaw) return stored;
  Part& part = stored.schedule.parts.emplace_back(Part{.channel = {std::move(ranks)}, .size = 1_B});
  part.program = std::move(listing).build_for(stored);
  return stored;
}

/// Keeps the first schedule of each group, so that a page shows the very one that was timed.
class Portfolio {
 public:
  Portfolio(std::string name, Collective collective, Author author)
      : name_{std::move(name)}, collective_{collective}, author_{std::move(author)} {}

  StoredSchedule write(const Job& job) {
    StoredSchedule stored = for_members(job);
    for (Part& part : stored.schedule.parts) {
      std::vector<Rank>& positions = part.channel.ranks;
      std::rotate(positions.begin(), positions.begin() + job.root, positions.end());
    }
    return stored;
  }

 private:
  struct Entry {
    StoredSchedule stored;
    std::optional<Topology> topology;  ///< If the author looked at it.
  };

  StoredSchedule for_members(const Job& job) {
    const Topology& topology = job.network.topology();
    const auto view = std::make_shared<GroupView>(job);
    const Entry* kept = find(view->ranks());
    if (kept != nullptr && (!kept->topology || *kept->topology == topology)) return kept->stored;

    StoredSchedule stored = verified(author_(view), name_, collective_, job.size());
    if (kept != nullptr) return stored;
    const std::scoped_lock lock{mutex_};
    entries_.try_emplace(view->ranks(), Entry{stored, view->has_looked() ? std::optional{topology} : std::nullopt});
    return stored;
  }

  /// An entry never changes or moves.
  const Entry* find(const std::vector<Rank>& ranks) {
    const std::scoped_lock lock{mutex_};
    const auto found = entries_.find(ranks);
    return found == entries_.end() ? nullptr : &found->second;
  }

  std::string name_;
  Collective collective_;
  Author author_;
  std::mutex mutex_;
  std::map<std::vector<Rank>, Entry> entries_;
};

}  // namespace

std::shared_ptr<const OwnAlgorithm> written_algorithm(const std::string& name, Collective collective, Author author) {
  const auto portfolio = std::make_shared<Portfolio>(name, collective, std::move(author));
  return std::make_shared<const OwnAlgorithm>(
      OwnAlgorithm{name, collective, [portfolio](const Job& job) { return portfolio->write(job); }});
}

}  // namespace collsim::python
