#include "kernels/spatial/nearest.h"

#include "kernels/spatial/team_nearest.h"

namespace facet::FACET_BACKEND {

void FindNeighbours(Executor& executor, const BoxTree& tree, int count, Span<Neighbours> neighbours) {
  const int found = Min<Index>(count, neighbours.size() - 1);
  executor.ForEachInTeams(CeilDiv(neighbours.size(), kLanes), [=] FACET_KERNEL(Index pack) {
    const Index first = pack * kLanes;
    const TeamNearest nearest(tree, first);
    for (int lane = 0; lane < kLanes && first + lane < neighbours.size(); ++lane) {
      FACET_UNROLL
      for (int rank = 0; rank < kNearest; ++rank) {
        neighbours[first + lane].of[rank] = rank < found ? nearest.index(rank, lane) : first + lane;
      }
    }
  });
}

}  // namespace facet::FACET_BACKEND
