#include "sim/topology/library_keys.h"

#include <limits>

#include "sim/core/quantity_text.h"
#include "sim/topology/constants.h"
#include "sim/topology/gpu_figures.h"
#include "sim/topology/kinds.h"

namespace collsim {
namespace {

LikelyRange read_likely_range(const yaml::Value& item) {
  const yaml::Fields fields{item, {"span", "from", "most_ranks", "low", "high"}};
  const auto factor = [&](std::string_view key) {
    return parse_positive(fields.required(key).text(), key, fields.required(key).where());
  };
  const yaml::Value& from = fields.required("from");
  const LikelyRange range{
      .span = yaml::read_choice(fields.required("span"), spans, "span"),
      .from = parse_size(from.text(), from.where()),
      .most_ranks = yaml::read_count(fields.required("most_ranks"), std::numeric_limits<int>::max()),
      .low = factor("low"),
      .high = factor("high")};
  if (range.low > 1 || range.high < 1)
    throw InputError{item.where(), "a range holds the prediction, so low is at most 1 and high at least 1"};
  return range;
}

}  // namespace

void read_library_keys(const yaml::Fields& file, Topology& topology) {
  if (const yaml::Value* library = file.find("library"))
    topology.library = yaml::read_choice(*library, library_names, "library");
  if (const yaml::Value* constants = file.find("constants")) {
    for (const yaml::Value& entry : constants->entries()) {
      if (entry.shape != yaml::Shape::null) set_constant(*entry.key.text, entry, topology);
    }
  }
  if (const yaml::Value* gpu = file.find("gpu")) {
    for (const yaml::Value& entry : gpu->entries()) {
      if (entry.shape != yaml::Shape::null) set_gpu_figure(*entry.key.text, entry, topology);
    }
  }
  for (const yaml::Value& item : file.items("likely")) topology.likely.push_back(read_likely_range(item));
}

void set_constant(std::string_view name, const yaml::Value& value, Topology& topology) {
  const ConstantInfo& constant = constant_named(name, value.where());
  topology.constants[std::string{constant.name}] = {parse_constant(constant, value.text(), value.where()),
                                                    value.where().source};
}

}  // namespace collsim
