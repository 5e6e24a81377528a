#include "core/device/pipeline.h"

#include "absl/cleanup/cleanup.h"
#include "core/clustering/efficient_segmentation.h"
#include "core/device/stage_clock.h"
#include "core/navigation/navigation.h"
#include "core/outliers/outliers.h"
#include "core/planes/planes.h"
#include "core/region_graph/region_graph.h"
#include "core/regions/given_labels.h"
#include "core/report/per_point.h"
#include "core/score/score.h"
#include "kernels/math/median.h"

namespace facet::FACET_BACKEND {
namespace {

TypicalLengths MedianLengths(Executor& executor, const Survey& survey, const Samples& samples, const Graph& graph) {
  if (samples.size() == 0) return {};
  const ScratchScope scope(executor);
  auto [lengths, kernels] = executor.DownloadAll(survey.lengths, SomeKernelSizes(executor, samples, graph));
  std::erase(kernels, 0);
  return {Median(lengths, &Lengths::beta), Median(lengths, &Lengths::cell), kernels.empty() ? 0 : Median(kernels),
          Median(lengths, &Lengths::noise)};
}

Result Run(Executor& executor, const Frame& frame, const Options& options, const Outputs& outputs, StageClock& clock) {
  const auto done = [&](const char* stage) { clock.EndStage(stage); };
  const Cloud cloud = LoadCloud(executor, frame, options);
  done("load");
  const Survey survey = SurveyCloud(executor, cloud, frame, options);
  done("survey");

  // A given beta makes the paper's graph of points. Otherwise the nodes are the sampling cells, which is far quicker.
  Outliers of_points = options.beta ? JudgePoints(executor, cloud, options, outputs) : Outliers{};
  done("outliers");
  const Samples samples = SampleCloud(executor, cloud, survey, of_points.verdicts);
  done("sampling");
  const Graph all_links = ConnectSamples(executor, samples, static_cast<int>(options.neighbours));
  done("neighbours");
  Outliers outliers = JudgeSamples(executor, cloud, samples, all_links, std::move(of_points), options, outputs);
  const Graph graph = UnlinkOutliers(executor, all_links, outliers.verdicts);
  done("outliers");

  const auto tensors = Vote(executor, samples, graph, survey.scale);
  const TypicalLengths lengths = MedianLengths(executor, survey, samples, graph);
  done("voting");
  const auto words = AssignWords(executor, cloud, samples, tensors, options);
  done("words");

  const bool flat_scan = survey.flat_scan && options.refine && !frame.given_labels;
  Labelling labelling;
  if (frame.given_labels) {
    labelling = AdoptLabels(executor, cloud, samples, *frame.given_labels);
  } else if (flat_scan) {
    const Partition none{Fill(executor, executor.Allocate<Index>(samples.size()), kNone)};
    labelling = SpreadToPoints(executor, cloud, samples, none, outliers.verdicts);
  } else {
    const Partition clusters = SegmentEfficiently(executor, samples, graph, tensors, words, options);
    done("segmentation");
    labelling = options.refine ? FindPlanes(executor, cloud, samples, graph, survey.noise, tensors, clusters,
                                            outliers.verdicts, options)
                               : SpreadToPoints(executor, cloud, samples, clusters, outliers.verdicts);
    done("refinement");
  }

  const Regions regions =
      DescribeRegions(executor, cloud, graph, labelling, frame.given_labels ? 1 : options.min_region_points,
                      options.noise ? InUnit(options.noise, options) : lengths.noise);
  done("regions");
  const Score score = ScoreRegions(executor, samples.positions, regions.samples, options);
  done("score");

  const Space space{cloud.origin, MetresPer(options.unit), Normalized(ToVec3(frame.up.value_or(Vector3{0, 0, 1})))};
  const Facing facing = FacingFor(survey.viewpoint, survey.middle, space);
  RegionGraph region_graph = BuildRegionGraph(executor, regions, survey.viewpoint, facing, space, frame.up.has_value());
  std::optional<Tracked> tracked;
  if (options.navigation.tracking) tracked = FollowTracks(region_graph, *options.navigation.tracking);
  std::optional<Travel> travel =
      Navigate(executor, regions.labelled, region_graph, survey.viewpoint, options.navigation);
  done("map");
  PerPoint per_point =
      GatherPerPoint(executor, regions.labelled, samples, tensors, words,
                     options.refine ? region_graph.regions : std::span<const Region>(), facing, outputs);
  done("labels");

  return Report(frame, options,
                {.lengths = lengths,
                 .noise = survey.noise,
                 .flat_scan = flat_scan,
                 .component_count = outliers.component_count,
                 .components = std::move(outliers.components),
                 .counts = regions.counts,
                 .viewpoint = survey.viewpoint,
                 .score = score,
                 .graph = std::move(region_graph),
                 .tracked = std::move(tracked),
                 .travel = std::move(travel),
                 .per_point = std::move(per_point),
                 .timings = clock.Finish()});
}

}  // namespace

absl::StatusOr<Result> Segment(Executor& executor, const Frame& frame, const Options& options, const Outputs& outputs,
                               const Checkpoint& checkpoint) {
  if (absl::Status status = Validate(options); !status.ok()) return status;
  if (absl::Status status = Validate(frame); !status.ok()) return status;
  const absl::Cleanup end_frame = [&] { executor.EndFrame(); };
  try {
    StageClock clock(executor, checkpoint);
    return Run(executor, frame, options, outputs, clock);
  } catch (const Stopped& stopped) {
    return stopped.status;
  } catch (const OutOfMemory& error) {
    return absl::ResourceExhaustedError(error.what());
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("out of host memory");
  } catch (const DeviceLost& error) {
    return absl::InternalError(error.what());
  }
}

}  // namespace facet::FACET_BACKEND
