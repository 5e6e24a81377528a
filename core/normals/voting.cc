#include "core/normals/voting.h"

#include "kernels/executor/algorithms.h"
#include "kernels/math/scalar_math.h"

namespace facet::FACET_BACKEND {
namespace {

using Matrix = Symmetric3<float>;

constexpr float kKernelOverRadius = 0.8f;

// A sample as the others see it, in one aligned read.
struct alignas(32) Voter {
  Vec3f position;
  float weight;
  Vec3f normal;
  float stick;
};

// A vote of weight * direction * direction^T from each neighbour.
struct Votes {
  float x[kNearest], y[kNearest], z[kNearest], weights[kNearest];

  FACET_KERNEL void Set(int k, Vec3f direction, float weight) {
    x[k] = direction.x, y[k] = direction.y, z[k] = direction.z, weights[k] = weight;
  }
  FACET_KERNEL Matrix Sum() const {
    const auto sum = [&](const float* a, const float* b) {
      float terms[kNearest];
      FACET_ROLLED
      for (int k = 0; k < kNearest; ++k) terms[k] = weights[k] * a[k] * b[k];
      return SumOf16(terms);
    };
    return {sum(x, x), sum(y, y), sum(z, z), sum(x, y), sum(x, z), sum(y, z)};
  }
};

FACET_KERNEL float KernelAt(const Samples& samples, const Graph& graph, Index s) {
  if (graph.linked[s] == 0) return 0;
  const Index farthest = graph.neighbours[s].of[BitWidth(graph.linked[s]) - 1];
  return kKernelOverRadius * Norm(samples.positions[farthest] - samples.positions[s]);
}

// Sums vote(voter, offset to it, squared distance, decay) over the linked neighbours of s. `scale` is 0 if not given.
template <class CastVote>
FACET_KERNEL Matrix Collect(const Samples& samples, const Graph& graph, Span<Voter> voters, Index s, float scale,
                            CastVote vote) {
  const float rate = -1 / Max(Square(scale > 0 ? scale : KernelAt(samples, graph, s)), 1e-30f);
  const Vec3f position = samples.positions[s];
  const Index linked = graph.linked[s];
  Voter near[kNearest];
  for (int k = 0; k < kNearest; ++k) near[k] = voters[graph.neighbours[s].of[k]];
  Votes votes;
  FACET_ROLLED
  for (int k = 0; k < kNearest; ++k) {
    const Vec3f offset = near[k].position - position;
    const float squared = SquaredNorm(offset) + 1e-30f;
    vote(votes, k, near[k], offset, 1 / squared, ZeroUnless(linked & Bit(k), Exp(squared * rate)));
  }
  return votes.Sum();
}

FACET_KERNEL Tensor Decompose(const Matrix& matrix) {
  if (!(matrix.Trace() > 1e-29f)) return {};
  const Spectrum<float> values = Eigenvalues(matrix);
  return {Eigenvector(matrix, values.largest), values.largest - values.middle, values.middle - values.smallest,
          values.smallest};
}

}  // namespace

// Summing and decomposing are separate loops so that a processor can overlap the slow divisions of several samples.
Span<Tensor> Vote(Executor& executor, const Samples& samples, const Graph& graph, std::optional<float> scale) {
  const auto tensors = executor.Allocate<Tensor>(samples.size());
  const ScratchScope scope(executor);
  const float given = scale.value_or(0);
  const auto sums = executor.Scratch<Matrix>(samples.size());
  const auto voters = Tabulate<Voter>(executor, samples.size(), [=] FACET_KERNEL(Index s) {
    return Voter{.position = samples.positions[s], .weight = Min<float>(samples.PointsIn(s), kMostVoterWeight)};
  });

  // A ball vote is I - r r^T for the unit direction r, and the trace of r r^T is 1.
  executor.ForEachWide(samples.size(), [=] FACET_KERNEL(Index s) {
    Matrix along = Collect(samples, graph, voters, s, given,
                           [](Votes& votes, int k, const Voter& voter, Vec3f offset, float per_squared, float decay) {
                             votes.Set(k, offset, voter.weight * decay * per_squared);
                           });
    const Matrix& own = samples.covariances[s];
    if (graph.linked[s] != 0 && own.Trace() > Square(kOwnVoteRadius * samples.lengths[s].noise)) {
      along += own * (Min<float>(samples.PointsIn(s) - 1, kMostOwnVotes) / own.Trace());
    }
    sums[s] = Matrix::Diagonal(along.Trace()) - along;
  });
  executor.ForEachWide(samples.size(), [=] FACET_KERNEL(Index s) {
    const Tensor first = Decompose(sums[s]);
    voters[s].normal = first.normal;
    voters[s].stick = first.stick;
  });

  // A stick vote is the voter's normal mirrored across the chord, cast within 45 degrees of the voter's plane.
  executor.ForEachWide(samples.size(), [=] FACET_KERNEL(Index s) {
    sums[s] += Collect(samples, graph, voters, s, given,
                       [](Votes& votes, int k, const Voter& voter, Vec3f offset, float per_squared, float decay) {
                         const float height = Dot(voter.normal, offset);
                         const float tilt = 2 * height * per_squared;
                         const float weight = voter.stick * decay;
                         votes.Set(k, voter.normal - offset * tilt, ZeroUnless(height * tilt <= 1, weight));
                       });
  });
  executor.ForEachWide(samples.size(), [=] FACET_KERNEL(Index s) { tensors[s] = Decompose(sums[s]); });
  return tensors;
}

Span<float> SomeKernelSizes(Executor& executor, const Samples& samples, const Graph& graph) {
  const Index step = samples.size() / 256 + 1;
  return Tabulate<float>(executor, samples.size() / step,
                         [=] FACET_KERNEL(Index i) { return KernelAt(samples, graph, i * step); });
}

}  // namespace facet::FACET_BACKEND
