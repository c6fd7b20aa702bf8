// A command's answer as one self-contained web page, or as a trace for Perfetto.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "sim/analysis/recording/recording.h"
#include "sim/report/page/take.h"

namespace collsim {

struct JobRecording;

struct PageSource {
  std::string_view command;
  std::string command_line;
  std::string_view answer;          ///< The command's JSON.
  const ArcGraph* graph = nullptr;  ///< If the answer is about one topology.
  /// If its results can be run again. Gives nothing for a run that is too wide to record.
  std::function<std::optional<Recording>(const Take&)> record;
  const JobRecording* job = nullptr;  ///< In its place, for a training step or a trace.
};

/// Of a sweep's answer, the design that its page leads with: the cheapest that meets the targets, or else the fastest.
/// Gives its number. None if the answer is no sweep's, or no design works.
std::optional<std::size_t> leading_design(std::string_view answer);

/// Under 10 MiB, however large the answer.
std::string report_page(const PageSource& source);

/// Of the job or the largest size, in Chrome's Trace Event Format. Throws an InputError unless every transfer can be
/// recorded.
std::string report_perfetto(const PageSource& source);

/// The page up to its data, and from there on. The build makes them from page/.
extern const std::string_view page_head;
extern const std::string_view page_tail;

}  // namespace collsim
