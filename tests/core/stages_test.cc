#include <algorithm>
#include <random>
#include <set>

#include "core/clustering/efficient_segmentation.h"
#include "core/device/pipeline.h"
#include "core/outliers/outliers.h"
#include "core/score/score.h"
#include "kernels/math/moments.h"
#include "kernels/math/scalar_math.h"
#include "sim/scan.h"
#include "sim/worlds.h"
#include "tests/core/oracles.h"
#include "tests/kernels/executor_fixture.h"

namespace facet::FACET_BACKEND {
namespace {

// The stages as far as the graph, with host copies of what they made.
struct Stages {
  Stages(Executor& executor, const sim::Scan& scan) : cloud(LoadCloud(executor, FrameOf(scan.points))) {
    samples = SampleCloud(executor, cloud, SurveyCloud(executor, cloud, FrameOf(scan.points), {}), {});
    graph = ConnectSamples(executor, samples, kNearest);
    graph = UnlinkOutliers(executor, graph, JudgeSamples(executor, cloud, samples, graph, {}, {}, {}).verdicts);
    positions = executor.Download(samples.positions);
    first_point = executor.Download(samples.first_point);
    const auto neighbours = executor.Download(graph.neighbours);
    for (const Index mask : executor.Download(graph.linked)) {
      const Index s = links.size();
      links.emplace_back();
      for (int k = 0; k < kNearest; ++k) {
        if (mask >> k & 1) links[s].push_back(neighbours[s].of[k]);
      }
    }
  }

  Cloud cloud;
  Samples samples;
  Graph graph;
  std::vector<Vec3f> positions;
  std::vector<Index> first_point;
  std::vector<std::vector<Index>> links;
};

sim::Scan Room(std::uint64_t seed) { return Capture(sim::FurnishedRoom(seed), sim::SpinningLidar(48, 400), seed); }

EXECUTOR_TEST(LoadingKeepsEachDistinctValidPointOnce) {
  std::vector<std::array<float, 3>> points = Room(1).points;
  const std::set<std::array<float, 3>> distinct(points.begin(), points.end());
  for (int i = 0; i < 3000; ++i) points.push_back(points[i % 700]);
  points.insert(points.begin() + 5, {{0, 0, 0}, {NAN, 1, 1}, {1, -INFINITY, 1}, {1, 1, 3e38f}});
  const Cloud cloud = LoadCloud(executor, FrameOf(points));
  ASSERT_EQ(cloud.size(), distinct.size());
  const auto loaded = executor.Download(cloud.points);
  const auto inputs = executor.Download(cloud.inputs), first = executor.Download(cloud.first_input);
  for (Index i = 0; i < cloud.size(); ++i) {
    for (Index copy = first[i]; copy < first[i + 1]; ++copy) {
      ASSERT_EQ(points[inputs[copy]], (std::array{loaded[i].x, loaded[i].y, loaded[i].z}));
    }
  }
  EXPECT_EQ(std::vector(inputs.begin() + first.back(), inputs.end()), (std::vector<Index>{5, 6, 7, 8}));
}

EXECUTOR_TEST(BetaComponentsMatchAllPairs) {
  // Crowded clumps, whose points' nearest neighbours never reach the next clump, among strays.
  std::mt19937 random(3);
  std::uniform_real_distribution<float> unit;
  std::vector<std::array<float, 3>> points;
  for (int clump = 0; clump < 300; ++clump) {
    const Vec3f centre{unit(random), unit(random), unit(random)};
    for (int i = clump % 5 == 0 ? 40 : 1; i > 0; --i) {
      points.push_back({centre.x + 0.01f * unit(random), centre.y + 0.01f * unit(random), centre.z});
    }
  }
  const Cloud cloud = LoadCloud(executor, FrameOf(points));
  for (const float beta : {1e-6f, 0.002f, 0.06f, 0.12f, 0.2f, 1e9f}) {
    const auto components = executor.Scratch<Index>(cloud.size());
    NumberSets(executor, JoinPoints(executor, cloud, beta).components, components);
    EXPECT_EQ(executor.Download(components), oracle::BetaComponents(executor.Download(cloud.points), beta)) << beta;
  }
}

EXECUTOR_TEST(VotesMatchBruteForce) {
  using Matrix = Symmetric3<double>;
  constexpr double kSigma = 0.4;
  const Stages stages(executor, Room(2));
  const auto tensors = executor.Download(Vote(executor, stages.samples, stages.graph, kSigma));
  const auto covariances = executor.Download(stages.samples.covariances);
  const auto lengths = executor.Download(stages.samples.lengths);
  const auto points_in = [&](Index s) {
    return static_cast<double>(stages.first_point[s + 1] - stages.first_point[s]);
  };
  const auto chord = [&](Index a, Index b) { return (stages.positions[a] - stages.positions[b]).As<double>(); };
  const auto decay = [&](Index a, Index b) { return std::exp(-SquaredNorm(chord(a, b)) / Square(kSigma)); };

  std::vector<Matrix> sums;
  std::vector<oracle::Eigen3> balls;
  for (Index s = 0; s < tensors.size(); ++s) {
    Matrix sum;
    const Matrix own = covariances[s].As<double>();
    if (!stages.links[s].empty() && own.Trace() > Square(kOwnVoteRadius * lengths[s].noise)) {
      sum = (Matrix::Diagonal(1) - own * (1 / own.Trace())) * Min<double>(points_in(s) - 1, kMostOwnVotes);
    }
    for (const Index voter : stages.links[s]) {
      const double weight = decay(s, voter) * Min<double>(points_in(voter), kMostVoterWeight);
      sum += (Matrix::Diagonal(1) - Matrix::Outer(Normalized(chord(s, voter)))) * weight;
    }
    balls.push_back(oracle::Decompose(sums.emplace_back(sum)));
  }
  Index compared = 0, agreeing = 0;
  for (Index s = 0; s < tensors.size(); ++s) {
    for (const Index voter : stages.links[s]) {
      const Vec3d n = balls[voter].greatest, r = Normalized(chord(s, voter));
      const double weight = (balls[voter].values.z - balls[voter].values.y) * decay(s, voter);
      if (std::abs(Dot(n, r)) <= std::sqrt(0.5)) sums[s] += Matrix::Outer(n - r * (2 * Dot(n, r))) * weight;
    }
    const auto [values, least, greatest] = oracle::Decompose(sums[s]);
    const Vec3d saliencies{values.z - values.y, values.y - values.x, values.x};
    if (saliencies.x < 0.01) continue;
    ++compared;
    agreeing += Norm(Cross(greatest, tensors[s].normal.As<double>())) < 2e-3 &&
                Norm(saliencies - Vec3d{tensors[s].stick, tensors[s].plate, tensors[s].ball}) < 2e-3 * values.z;
  }
  EXPECT_GT(compared, tensors.size() * 0.8);
  EXPECT_GE(agreeing, compared * 0.998);  // Rounding may put a vote on the other side of 45 degrees.
}

// Most of these are the normals of planar regions, not votes.
EXECUTOR_TEST(ReportedNormalsAreNoWorseThanPcaOnTheSameNeighbours) {
  const sim::World room = sim::FurnishedRoom(5);
  for (const sim::Scan& scan :
       {Room(5), Capture(room, sim::DepthCamera(240, 320), 5), RegisteredMap(room, {60'000}, 5)}) {
    const auto normals = Segment(executor, FrameOf(scan.points), {}, {.normals = true}, {}).value().normals;
    const Stages stages(executor, scan);
    const auto inputs = executor.Download(stages.cloud.inputs),
               first_input = executor.Download(stages.cloud.first_input);
    const auto vec = [](const std::array<float, 3>& v) { return Vec3f{v[0], v[1], v[2]}; };
    std::vector<float> errors, by_pca;
    for (Index s = 0; s < stages.positions.size(); ++s) {
      Moments moments;
      moments.Add(stages.positions[s].As<double>());
      for (const Index other : stages.links[s]) moments.Add(stages.positions[other].As<double>());
      const Vec3f pca = oracle::Decompose(moments.Covariance()).least.As<float>();
      for (Index i = stages.first_point[s]; i < stages.first_point[s + 1]; ++i) {
        const Index input = inputs[first_input[i]];
        errors.push_back(Norm(vec(normals[input]) - vec(scan.normals[input])));
        by_pca.push_back(Norm(Cross(pca, vec(scan.normals[input]))));
      }
    }
    std::ranges::sort(errors), std::ranges::sort(by_pca);
    EXPECT_LE(errors[errors.size() / 2], by_pca[by_pca.size() / 2]);
  }
}

EXECUTOR_TEST(SegmentationMatchesSequentialAlgorithm1) {
  for (int trial = 0; trial < 6; ++trial) {
    const Options options{.words = 3u + 5 * trial,
                          .distance = trial % 3 == 2 ? EdgeDistance::kByAngle : EdgeDistance::kByWord,
                          .merge_threshold = 10. * (1 << trial)};
    const Stages stages(executor, Room(trial));
    const auto tensors = Vote(executor, stages.samples, stages.graph, std::nullopt);
    const auto words = AssignWords(executor, stages.cloud, stages.samples, tensors, options);
    const Partition found = SegmentEfficiently(executor, stages.samples, stages.graph, tensors, words, options);
    Options unrefined = options;
    unrefined.refine = false;
    const Partition fused = SegmentEfficiently(executor, stages.samples, stages.graph, tensors, words, unrefined);

    const auto host_tensors = executor.Download(tensors);
    const auto host_words = executor.Download(words);
    std::vector<oracle::WeightedEdge> edges;
    for (Index a = 0; a < host_words.size(); ++a) {
      for (const Index b : stages.links[a]) {
        if (host_words[a] == kNoWord || host_words[b] == kNoWord) continue;
        const bool free = options.distance == EdgeDistance::kByWord && host_words[a] == host_words[b];
        edges.push_back({a, b, free ? 0 : DegreesBetweenLines(Dot(host_tensors[a].normal, host_tensors[b].normal))});
      }
    }
    std::vector<Index> expected = oracle::EfficientSegmentation(host_words.size(), edges, options.merge_threshold);
    for (Index s = 0; s < expected.size(); ++s) expected[s] = host_words[s] == kNoWord ? kNone : expected[s];
    EXPECT_GT(found.count, 10);
    EXPECT_EQ(oracle::InOrderOfFirstMember(executor.Download(found.of)), oracle::InOrderOfFirstMember(expected));

    std::vector<Index> points(fused.count);
    for (Index s = 0; const Index cluster : executor.Download(fused.of)) {
      if (cluster != kNone) points[cluster] += stages.first_point[s + 1] - stages.first_point[s];
      ++s;
    }
    EXPECT_GE(std::ranges::min(points), options.min_region_points);
  }
}

EXECUTOR_TEST(ScoreMatchesEquation8) {
  std::mt19937 random(4);
  std::normal_distribution<float> normal;
  for (const Index size : {2u, 30u, 800u}) {
    // Three regions of this size, one of a single point, an empty one, and a point in none.
    std::vector<Vec3f> points = {{9, 9, 9}, {8, 8, 8}};
    std::vector<Index> groups = {3, kNone};
    for (Index i = 0; i < 3 * size; ++i) {
      points.push_back(Vec3f{normal(random), normal(random), 0} * (1.f + i % 3));
      groups.push_back(i % 3);
    }
    const Score score = ScoreRegions(executor, executor.Upload(points), {executor.Upload(groups), 5}, {.psi = 0.25});
    EXPECT_NEAR(score.nic, oracle::Nic(points, groups), 1e-6 + 4 * score.standard_error);
    EXPECT_EQ(score.standard_error > 0, size == 800);
    EXPECT_LT(score.standard_error, 0.03);
    EXPECT_DOUBLE_EQ(score.aic, score.nic + 4 * 0.25);
    EXPECT_EQ(score.samples, 3 * size + 1);
  }
}

}  // namespace
}  // namespace facet::FACET_BACKEND
