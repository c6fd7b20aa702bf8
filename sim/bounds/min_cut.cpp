#include "sim/bounds/min_cut.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include <boost/graph/compressed_sparse_row_graph.hpp>
// The solver needs the graph's functions declared before it.
#include <boost/graph/boykov_kolmogorov_max_flow.hpp>

namespace collsim::bounding {
namespace {

using FlowGraph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                                     boost::no_property, unsigned, unsigned>;
using FlowEdge = FlowGraph::edge_descriptor;

/// Each vertex has an edge to and from both terminals. The solver may scan a switch's edges once for each of them,
/// and push each member's flow across the graph on its own. The divisors make those steps take about as long as others.
std::int64_t price_of_a_cut(const Graph& graph) {
  std::int64_t degree = 0;
  for (Vertex vertex = 0; vertex < graph.size(); ++vertex) degree = std::max(degree, std::ssize(graph.edges(vertex)));
  const std::int64_t radius = std::ranges::max(graph.hops_from(0));
  return graph.work() + std::int64_t{3} * graph.size() + degree * degree / 8 + graph.member_count() * radius / 32;
}

}  // namespace

/// The graph, with a source that pulls vertices inside and a sink that pulls them outside.
class MinCut::Solver {
 public:
  explicit Solver(const Graph& graph) : source_{static_cast<unsigned>(graph.size())}, sink_{source_ + 1} {
    // Where the next edge out of each vertex goes, so that the edges come out sorted.
    std::vector<unsigned> next(sink_ + 2, graph.size());
    next[0] = 0;
    for (Vertex vertex = 0; vertex < graph.size(); ++vertex) next[vertex + 1] = graph.edges(vertex).size() + 2;
    std::partial_sum(next.begin(), next.end(), next.begin());

    std::vector<std::pair<unsigned, unsigned>> ends(next.back());
    reverses_.resize(ends.size());
    capacities_.resize(ends.size());
    residuals_.resize(ends.size());
    const auto join = [&](unsigned a, unsigned b, Bandwidth capacity) {
      const unsigned there = next[a]++;
      const unsigned back = next[b]++;
      ends[there] = {a, b};
      ends[back] = {b, a};
      reverses_[there] = {b, back};
      reverses_[back] = {a, there};
      capacities_[there] = capacities_[back] = capacity.value();
      return there;
    };
    for (unsigned vertex = 0; vertex < source_; ++vertex) {
      to_sink_.push_back(join(vertex, sink_, {}));
      from_source_.push_back(join(source_, vertex, {}));
    }
    graph.for_each_link([&](Vertex from, const Edge& edge) { join(from, edge.to, edge.capacity); });
    flows_ = FlowGraph{boost::edges_are_sorted, ends.begin(), ends.end(), sink_ + 1};
  }

  Parts solve(const Pulls& pulls) {
    for (unsigned vertex = 0; vertex < source_; ++vertex) {
      capacities_[from_source_[vertex]] = std::max(pulls[vertex].value(), 0.0);
      capacities_[to_sink_[vertex]] = std::max(-pulls[vertex].value(), 0.0);
    }
    const auto by_edge = [&](auto& values) {
      return boost::make_iterator_property_map(values.begin(), get(boost::edge_index, flows_));
    };
    std::vector<boost::default_color_type> trees(sink_ + 1);
    boost::boykov_kolmogorov_max_flow(flows_, by_edge(capacities_), by_edge(residuals_), by_edge(reverses_),
                                      trees.data(), get(boost::vertex_index, flows_), source_, sink_);
    Parts cut(source_);
    for (unsigned vertex = 0; vertex < source_; ++vertex)
      cut[vertex] = trees[vertex] == boost::black_color ? inside : outside;
    return cut;
  }

 private:
  unsigned source_;
  unsigned sink_;
  FlowGraph flows_;
  std::vector<FlowEdge> reverses_;
  std::vector<double> capacities_;
  std::vector<double> residuals_;
  std::vector<unsigned> from_source_;  ///< An edge for each vertex.
  std::vector<unsigned> to_sink_;
};

MinCut::MinCut(const Graph& graph, std::int64_t budget)
    : graph_{graph}, budget_{budget}, price_{price_of_a_cut(graph)} {}
MinCut::~MinCut() = default;

Parts MinCut::solve(const Pulls& pulls) {
  if (!solver_) solver_ = std::make_unique<Solver>(graph_);
  budget_ -= price_;
  return solver_->solve(pulls);
}

}  // namespace collsim::bounding
