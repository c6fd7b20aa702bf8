#include "sim/analysis/sweep/journal.h"

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <random>
#include <system_error>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <spdlog/spdlog.h>
#include <unistd.h>

namespace collsim {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Lot, item, type, count, fabric)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DesignOutcome, inventory, routing, report, failure)

namespace {

namespace fs = std::filesystem;

constexpr std::chrono::days abandoned_after{30};

/// By the XDG Base Directory Specification, which says to ignore a relative path.
fs::path cache_folder() {
  for (const auto& [variable, below] : {std::pair{"XDG_CACHE_HOME", "collsim"}, {"HOME", ".cache/collsim"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && fs::path{value}.is_absolute()) return fs::path{value} / below;
  }
  throw InputError{"neither XDG_CACHE_HOME nor HOME is set"};
}

void clear_abandoned(const fs::path& parent, const fs::path& in_use) {
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator{parent, error}) {
    const fs::file_time_type written = entry.last_write_time(error);
    if (!error && entry.path() != in_use && written < fs::file_time_type::clock::now() - abandoned_after)
      fs::remove_all(entry.path(), error);
  }
}

}  // namespace

Journal::Journal(const fs::path& parent, Inputs inputs)
    : inputs_{std::move(inputs)}, folder_{fs::absolute(parent / inputs_.fingerprint())} {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (!error && access(folder_.c_str(), W_OK) != 0) error.assign(errno, std::generic_category());
  if (error) throw InputError{fmt::format("can't keep rows in {}: {}", parent.string(), error.message())};
}

std::optional<Journal> Journal::in_cache(Inputs inputs) {
  try {
    const fs::path parent = cache_folder() / "sweeps";
    Journal journal{parent, std::move(inputs)};
    journal.is_cache_ = true;
    std::error_code not_ours;
    fs::permissions(parent, fs::perms::owner_all, not_ours);
    clear_abandoned(parent, journal.folder());
    return journal;
  } catch (const InputError& error) {
    spdlog::warn("{}; to be able to resume this sweep, give --keep FOLDER", error.what());
    return std::nullopt;
  }
}

std::optional<DesignOutcome> Journal::load(std::size_t design) const {
  std::ifstream file{path_of(design), std::ios::binary};
  if (!file) return std::nullopt;
  try {
    return nlohmann::json::from_cbor(file).get<DesignOutcome>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;  // As after a power cut.
  }
}

void Journal::save(std::size_t design, const DesignOutcome& outcome) const {
  inputs_.require_unchanged();
  std::error_code error;
  fs::create_directories(folder_, error);  // The same sweep in another process may have ended, and discarded it.
  const fs::path draft = folder_ / fmt::format("{}-{:x}.tmp", design, std::random_device{}());
  std::ofstream file{draft, std::ios::binary};
  nlohmann::json::to_cbor(outcome, file);  // CBOR, as a reason may quote bytes that are not UTF-8.
  file.close();
  if (file) {
    fs::rename(draft, path_of(design), error);
  } else {
    error.assign(errno, std::generic_category());
  }
  if (!error) return;
  const std::string message = fmt::format("can't keep rows in {}: {}", folder_.string(), error.message());
  fs::remove(draft, error);
  if (!is_cache_) throw InputError{message};
  spdlog::warn(message);
}

void Journal::discard() const {
  std::error_code is_harmless;
  fs::remove_all(folder_, is_harmless);
}

fs::path Journal::path_of(std::size_t design) const { return folder_ / fmt::format("{}.row", design); }

}  // namespace collsim
