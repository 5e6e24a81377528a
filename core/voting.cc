#include "core/voting.h"

#include <algorithm>

#include "kernels/algorithms.h"
#include "kernels/scalar_math.h"

namespace facet::FACET_BACKEND {
namespace {

using Matrix = Symmetric3<float>;

constexpr float kKernelOverRadius = 0.8f;
constexpr float kOwnVoteRadius = 2.f;
constexpr float kOwnVoteWeight = 1.f;
constexpr float kCountCap = 12.f;

FACET_KERNEL float KernelAt(const Samples& samples, const Graph& graph, Index s) {
  if (graph.linked[s] == 0) return 0;
  const Index farthest = graph.neighbours[s].of[std::bit_width<Index>(graph.linked[s]) - 1];
  return kKernelOverRadius * Norm(samples.positions[farthest] - samples.positions[s]);
}

FACET_KERNEL Tensor Decompose(const Matrix& matrix) {
  const Spectrum<float> values = Eigenvalues(matrix);
  if (!(matrix.Trace() > 1e-29f)) return {};
  return {Eigenvector(matrix, values.largest), values.largest - values.middle, values.middle - values.smallest,
          values.smallest};
}

}  // namespace

Span<Tensor> Vote(Executor& executor, const Samples& samples, const Graph& graph, std::optional<float> scale) {
  const auto voted = executor.Allocate<Tensor>(samples.size());
  const ScratchScope scope(executor);
  const auto first = executor.Scratch<Tensor>(samples.size());
  const auto decay_rates = executor.Scratch<float>(samples.size());
  const float given = scale.value_or(0);

  executor.ForEachWide(samples.size(), [=] FACET_KERNEL(Index s) {
    const Vec3f position = samples.positions[s];
    const float kernel = given > 0 ? given : KernelAt(samples, graph, s);
    const float rate = decay_rates[s] = -1 / Max(Square(kernel), 1e-30f);
    Matrix sum;
    const Matrix& own = samples.covariances[s];
    if (own.Trace() > Square(kOwnVoteRadius * samples.lengths[s].noise)) {
      sum = (Matrix::Diagonal(1) - own * (1 / own.Trace())) * (kOwnVoteWeight * Min(samples.PointsIn(s) - 1, 32u));
    }
    graph.ForEachLink(s, [&](Index voter) {
      const Vec3f offset = samples.positions[voter] - position;
      const float squared = Max(SquaredNorm(offset), 1e-30f);
      sum += (Matrix::Diagonal(1) - Matrix::Outer(offset) * (1 / squared)) *
             (Exp(squared * rate) * Min<float>(samples.PointsIn(voter), kCountCap));
    });
    first[s] = Decompose(sum);
  });

  executor.ForEachWide(samples.size(), [=] FACET_KERNEL(Index s) {
    const Vec3f position = samples.positions[s];
    const Tensor own = first[s];
    Matrix sum = Matrix::Outer(own.normal) * own.stick;
    graph.ForEachLink(s, [&](Index voter) {
      const Vec3f offset = position - samples.positions[voter];
      const float squared = Max(SquaredNorm(offset), 1e-30f);
      const float height = Dot(first[voter].normal, offset);
      if (2 * Square(height) > squared) return;  // Beyond 45 degrees of the voter's plane.
      const Vec3f vote = first[voter].normal - offset * (2 * height / squared);
      sum += Matrix::Outer(vote) * (first[voter].stick * Exp(squared * decay_rates[s]));
    });
    // Stick votes settle the normal. They carry no plate or ball, so those are the ball pass's.
    const Tensor second = Decompose(sum);
    voted[s] = {second.stick > 0 ? second.normal : own.normal, own.stick, own.plate, own.ball};
  });
  return voted;
}

float TypicalKernel(Executor& executor, const Samples& samples, const Graph& graph) {
  const ScratchScope scope(executor);
  const Index step = samples.size() / 256 + 1;
  std::vector<float> kernels = executor.Download(Tabulate<float>(
      executor, samples.size() / step, [=] FACET_KERNEL(Index i) { return KernelAt(samples, graph, i * step); }));
  std::erase(kernels, 0);
  std::ranges::sort(kernels);
  return kernels.empty() ? 0 : kernels[kernels.size() / 2];
}

}  // namespace facet::FACET_BACKEND
