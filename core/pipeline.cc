#include "core/device/pipeline.h"

#include "absl/cleanup/cleanup.h"
#include "core/clustering/efficient_segmentation.h"
#include "core/device/stage_clock.h"
#include "core/outliers/outliers.h"
#include "core/refine/refine.h"
#include "core/regions/given_labels.h"
#include "core/report/per_point.h"
#include "core/report/report.h"
#include "core/score/score.h"
#include "kernels/math/median.h"

namespace facet::FACET_BACKEND {
namespace {

Measured TypicalLengths(Executor& executor, const Survey& survey, const Samples& samples, const Graph& graph) {
  if (samples.size() == 0) return {};
  const ScratchScope scope(executor);
  auto [lengths, kernels] = executor.DownloadAll(survey.lengths, SomeKernelSizes(executor, samples, graph));
  std::erase(kernels, 0);
  return {Median(lengths, &Lengths::beta), Median(lengths, &Lengths::cell), kernels.empty() ? 0 : Median(kernels),
          Median(lengths, &Lengths::noise), survey.scanned};
}

Result Run(Executor& executor, const Frame& frame, const Options& options, const Outputs& outputs, StageClock& clock) {
  const auto done = [&](const char* stage) { clock.EndStage(stage); };
  Result result;
  const Cloud cloud = LoadCloud(executor, frame, options);
  done("load");
  const Survey survey = SurveyCloud(executor, cloud, frame, options);
  done("survey");

  // A given beta makes the paper's graph of points. Otherwise the nodes are the sampling cells, which is far quicker.
  const auto point_verdicts =
      options.beta ? JudgePoints(executor, cloud, options, outputs, result) : Span<std::int32_t>{};
  done("outliers");
  const Samples samples = SampleCloud(executor, cloud, survey, point_verdicts);
  done("sampling");
  const Graph graph = ConnectSamples(executor, samples, static_cast<int>(options.neighbours));
  done("neighbours");
  const auto verdicts = JudgeSamples(executor, cloud, samples, graph, point_verdicts, options, outputs, result);
  done("outliers");

  const auto tensors = Vote(executor, samples, graph, survey.scale);
  result.parameters = ParametersUsed(frame, options, TypicalLengths(executor, survey, samples, graph));
  done("voting");
  const auto words = AssignWords(executor, cloud, samples, tensors, options);
  done("words");

  Labelling labelling;
  if (frame.given_labels) {
    labelling = AdoptLabels(executor, cloud, samples, *frame.given_labels);
  } else {
    const Partition clusters = SegmentEfficiently(executor, samples, graph, tensors, words, options);
    done("segmentation");
    labelling = options.refine ? Refine(executor, cloud, samples, graph, tensors, clusters, verdicts, options)
                               : SpreadToPoints(executor, cloud, samples, clusters, verdicts);
    done("refinement");
  }

  const Index min_points = frame.given_labels ? 1 : options.min_region_points;
  const LabelledCloud labelled = DescribeRegions(executor, cloud, graph, min_points, labelling, result);
  const Facing facing = FaceRegions(cloud.origin, survey.middle, result);
  ExplainIfEmpty(result);
  done("regions");
  result.score = ScoreRegions(executor, samples.positions, labelling.samples, options);
  done("score");
  BuildMap(executor, frame, labelled, result);
  done("map");
  ReportPoints(executor, labelled, samples, tensors, words, facing, outputs, result);
  done("labels");
  result.timings = clock.Finish();
  return result;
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
