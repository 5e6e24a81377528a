#include "core/outliers/ranking.h"

#include <algorithm>
#include <functional>

#include "core/outliers/spanning_trees.h"
#include "kernels/math/moments.h"
#include "kernels/math/scalar_math.h"

namespace facet {
namespace {

constexpr Index kLargestExact = 128;
constexpr Index kMinChainPoints = 5;
constexpr float kMaxChainWidth = 0.2f;   // Over its length.
constexpr float kMinChainLength = 1.5f;  // Over beta.

// A pole, a table leg or a cable: an obstacle, though it may have a single spanning tree.
bool IsChain(std::span<const Vec3f> points, float beta) {
  if (points.size() < kMinChainPoints) return false;
  Moments moments;
  for (const Vec3f point : points) moments.Add((point - points[0]).As<double>());
  const Spectrum<double> variance = Eigenvalues(moments.Covariance());
  return variance.middle < Square(kMaxChainWidth) * variance.largest &&
         12 * variance.largest > Square(kMinChainLength * beta);
}

// Keeps the components above the largest jump in the sorted counts.
void KeepAboveJump(std::vector<Component>& components) {
  const std::vector<Component> ranked = StrongestFirst(components);
  double jump = 0, least = 0;
  for (std::size_t i = 0; i < ranked.size(); ++i) {
    const double below = i + 1 < ranked.size() ? ranked[i + 1].log_trees : 0;
    if (ranked[i].log_trees - below > jump) {
      jump = ranked[i].log_trees - below;
      least = ranked[i].log_trees;
    }
  }
  for (Component& component : components) component.kept = component.log_trees >= least;
}

}  // namespace

// A scene keeps any component with as many points as the threshold, so it needs no count for those.
Index LargestExactComponent(const Options& options, const Outputs& outputs) {
  if (outputs.components || options.outliers == OutlierMode::kObject) return kLargestExact;
  return options.outliers == OutlierMode::kOff ? 0
                                               : static_cast<Index>(Min<double>(options.min_log_trees, kLargestExact));
}

std::vector<Component> RankComponents(const std::vector<ComponentSums>& sums, const std::vector<Vec3f>& points,
                                      const Options& options, const Outputs& outputs) {
  const Index largest_exact = LargestExactComponent(options, outputs);
  const bool count_all = outputs.components || options.outliers == OutlierMode::kObject;
  std::vector<Component> components;
  components.reserve(sums.size());
  std::span<const Vec3f> rest = points;
  Index most_points = 0;
  for (const ComponentSums& sum : sums) most_points = Max(most_points, sum.points);
  for (const ComponentSums& sum : sums) {
    Component component{.points = sum.inputs, .estimated = sum.points > Max(largest_exact, 2u)};
    if (component.estimated) component.log_trees = Max(sum.log_degrees - Log(sum.degrees), 0.);
    bool chain = false;
    if (NeedsPoints(sum, largest_exact)) {
      const auto own = rest.first(sum.points);
      rest = rest.subspan(sum.points);
      chain = IsChain(own, sum.beta);
      const double cayley = (sum.points - 2) * Log(sum.points);  // No graph has more trees than the complete one.
      if (count_all || (!chain && cayley >= options.min_log_trees))
        component.log_trees = LogSpanningTrees(own, sum.beta);
    }
    // In a tiny cloud nothing is strong, and the largest component is the scene.
    component.kept = options.outliers == OutlierMode::kOff || chain || sum.points == most_points ||
                     Max<double>(component.log_trees, sum.points) >= options.min_log_trees;
    components.push_back(component);
  }
  if (options.outliers == OutlierMode::kObject) KeepAboveJump(components);
  return components;
}

std::vector<Component> StrongestFirst(std::vector<Component> components) {
  std::ranges::stable_sort(components, std::greater{},
                           [](const Component& c) { return std::pair(c.log_trees, c.points); });
  return components;
}

}  // namespace facet
