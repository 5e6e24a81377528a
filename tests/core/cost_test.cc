// Each move of core/planes, against the cost worked out afresh from its definition in facet.h.
#include <Eigen/Dense>
#include <map>

#include "core/outliers/outliers.h"
#include "core/planes/merge.h"
#include "core/planes/relabel.h"
#include "core/planes/surfaces.h"
#include "sim/scenes/parts.h"
#include "tests/kernels/executor_fixture.h"

namespace facet::FACET_BACKEND {
namespace {

// Points with white noise of 1, each with the true normal.
struct Tile {
  std::vector<Vec3d> points, normals;

  void Add(sim::Random& random, int count, double x, double slope, double lift) {
    for (int i = 0; i < count; ++i) {
      const double u = random.Uniform(0, 200);
      points.push_back(Vec3d{x + u, random.Uniform(0, 200), lift + slope * u} + random.Normal3());
      normals.push_back(Normalized(Vec3d{-slope, 0, 1}));
    }
  }

  Facet AsFacet() const {
    FacetSums sums;
    for (std::size_t i = 0; i < points.size(); ++i) {
      Moments one;
      one.Add(points[i]);
      sums += {1, 0, one, one, Symmetric3<double>::Diagonal(1), Symmetric3<double>::Outer(normals[i])};
    }
    return Facet::Fit(sums);
  }

  double Cost() const {
    Eigen::MatrixX3d rows(points.size(), 3);
    for (Eigen::Index i = 0; i < rows.rows(); ++i) rows.row(i) << points[i].x, points[i].y, points[i].z;
    rows.rowwise() -= rows.colwise().mean().eval();
    const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver(rows.transpose() * rows / rows.rows());
    const Eigen::Vector3d n = solver.eigenvectors().col(0);
    const double q = solver.eigenvalues()[0], v = std::clamp<double>(q, kLeastVariance, kMostVariance);
    double cost = 0;
    for (const Vec3d own : normals)
      cost += std::max(q / v, 1.) + std::log(v) + kTiltCost * (1 - Square(Dot(own, {n.x(), n.y(), n.z()})));
    return cost;
  }
};

TEST(Cost, TwoFacetsMergeIfAndOnlyIfThatLowersIt) {
  sim::Random random(1);
  int merges = 0;
  for (int trial = 0; trial < 300; ++trial) {
    Tile a, b;
    a.Add(random, 30 + static_cast<int>(random.Below(400)), -200, 0, 0);
    b.Add(random, 30 + static_cast<int>(random.Below(400)), 0, random.Uniform(0, 0.06), random.Uniform(-4, 4));
    Tile both = a;
    both.points.insert(both.points.end(), b.points.begin(), b.points.end());
    both.normals.insert(both.normals.end(), b.normals.begin(), b.normals.end());
    const double boundary = random.Uniform(0, 40);
    const double rise = both.Cost() - a.Cost() - b.Cost() - kFacetCost - kBoundaryCost * boundary;
    const Merged merged = MergeFacets({a.AsFacet(), b.AsFacet()}, {{0, 1, {.boundary = boundary}}}, kFacetCost);
    EXPECT_TRUE(std::abs(rise) < 1 || (merged.facets.size() == 1) == (rise < 0)) << trial;
    merges += merged.facets.size() == 1;
  }
  EXPECT_GT(merges, 50);
  EXPECT_LT(merges, 250);
}

TEST(Cost, JoiningSavesAndLeavesNoSavingUntaken) {
  sim::Random random(1);
  for (int trial = 0; trial < 50; ++trial) {
    constexpr Index kCount = 40;
    std::vector<Contact<double>> savings;
    for (Index a = 0; a < kCount; ++a) {
      for (Index b = a + 1; b < kCount; ++b) {
        if (random.Chance(0.12)) savings.push_back({a, b, random.Uniform(-1, 1)});
      }
    }
    Forest forest = JoinWhileCheaper(kCount, savings);
    std::map<std::pair<Index, Index>, double> between;
    for (const auto& [a, b, saving] : savings) between[std::minmax({forest.Find(a), forest.Find(b)})] += saving;
    for (const auto& [ends, saving] : between) EXPECT_EQ(saving > 0, ends.first == ends.second) << trial;
  }
}

// Two level planes with a step between them, at x = 0, and facets that the test chooses.
class Step {
 public:
  explicit Step(Executor& executor) : executor_(executor) {
    sim::WorldBuilder builder;
    builder.AddFace({-2, 0, 1}, sim::kX * 2, sim::kY * 2);
    builder.AddFace({0, 0, 1.06}, sim::kX * 2, sim::kY * 2);
    const sim::Scan scan = SampleFaces(builder.Build(), 1500, 0.01, 1);
    cloud = LoadCloud(executor, FrameOf(scan.points));
    const Samples samples = SampleCloud(executor, cloud, SurveyCloud(executor, cloud, FrameOf(scan.points), {}), {});
    const Graph graph = ConnectSamples(executor, samples, kNearest);
    const auto verdicts = JudgeSamples(executor, cloud, samples, graph, {}, {}, {}).verdicts;
    scene = NewScene(executor, samples, graph, {}, Vote(executor, samples, graph, std::nullopt), verdicts, false);
  }

  template <class FacetAt>
  void Divide(Index count, FacetAt facet_at) {
    std::vector<Index> numbers;
    for (const Vec3f position : executor_.Download(scene.samples.positions))
      numbers.push_back(facet_at(position.As<double>() + cloud.origin));
    facets = {executor_.Upload(numbers), count};
  }

  Span<Plane> FitPlanes() const {
    std::vector<Plane> planes;
    for (const Facet& facet : Fitted()) planes.push_back(facet.plane());
    return executor_.Upload(planes);
  }

  double Cost() const {
    double cost = 0;
    for (const Facet& facet : Fitted()) cost += facet.sums.points > 0 ? facet.cost + kFacetCost : 0;
    const auto [of, first, neighbours, linked] =
        executor_.DownloadAll(facets.of, scene.samples.first_point, scene.graph.neighbours, scene.graph.linked);
    for (Index s = 0; s < of.size(); ++s) {
      double crossing = 0;
      for (int k = 0; k < kNearest; ++k) crossing += (linked[s] >> k & 1) && of[neighbours[s].of[k]] != of[s];
      cost += (first[s + 1] - first[s]) *
              ((of[s] == kNone ? kClutterCost : 0) + kBoundaryCost * crossing / Max(std::popcount(linked[s]), 1));
    }
    return cost;
  }

  std::vector<Facet> Fitted() const {
    return executor_.Download(FitFacets(executor_, scene, MembersOf(executor_, facets)));
  }

  Cloud cloud;
  Scene scene;
  Partition facets;

 private:
  Executor& executor_;
};

EXECUTOR_TEST(RelabellingLowersTheCostUntilTheBoundaryIsAtTheStep) {
  Step step(executor);
  step.Divide(2, [](Vec3d p) { return Index{p.x > 0}; });
  const double best = step.Cost();
  sim::Random random(1);
  step.Divide(2, [&](Vec3d p) { return random.Chance(0.1) ? kNone : Index{p.x > 0.12}; });
  double cost = step.Cost();
  for (int round = 0; round < 5 && cost > best; ++round) {
    Relabel(executor, step.scene, step.FitPlanes(), {}, step.facets);
    ASSERT_LT(step.Cost(), cost);
    cost = step.Cost();
  }
  EXPECT_LT(cost, 1.01 * best);
}

EXECUTOR_TEST(DissolvingASliverLowersTheCost) {
  Step step(executor);
  step.Divide(3, [](Vec3d p) { return std::abs(p.x) < 0.06 ? 2 : Index{p.x > 0}; });
  const double before = step.Cost();
  const Span<Plane> planes = step.FitPlanes();
  Dissolve(executor, step.cloud, step.scene, planes, {}, step.facets, kFacetCost);
  Relabel(executor, step.scene, planes, {}, step.facets);
  EXPECT_LT(step.Cost(), before);
  const std::vector<Facet> left = step.Fitted();
  EXPECT_GT(Min(left[0].sums.points, left[1].sums.points), 5800);
  EXPECT_EQ(left[2].sums.points, 0);
}

}  // namespace
}  // namespace facet::FACET_BACKEND
