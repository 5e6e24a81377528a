#pragma once

// Every tuned constant of this stage. None is a length: distances are in standard deviations of the noise.
namespace facet {

// The cost, which facet.h sets out.
inline constexpr float kClutterCost = 9;       // Of a point in no facet: that of one three deviations off its plane.
inline constexpr float kBoundaryCost = 4;      // Of a point whose links all cross a boundary.
inline constexpr float kTiltCost = 4;          // Of a point whose normal is at right angles to its facet's.
inline constexpr float kFacetCost = 80;        // Of a facet, under white noise,
inline constexpr float kShapelessCost = 5000;  // and among shapeless matter, whose slices are planes by chance.
inline constexpr float kShapelessBall = 0.3f;  // The ball saliency at which that begins. A plane has 0.1.
// A facet's variance over the model's. Without limits a slice of noise would be the best of planes, and a plane could
// thicken without end.
inline constexpr float kLeastVariance = 0.7f, kMostVariance = 4;

// The first facets.
inline constexpr float kInlierDistance = 2;      // A sample this near a plane lies in it,
inline constexpr float kAgreeingDegrees = 28;    // if its normal is this near. A core's must be twice as near.
inline constexpr float kLevelDistance = 0.7f;    // The mean of a few samples is this near, unless on a shallow step.
inline constexpr float kSupportDistance = 2.5f;  // A point this far from a tangent plane gives it no support.
inline constexpr float kLeastCorePoints = 200;   // A cluster of fewer may be an edge's blurred normals.
// Any two scan lines share a plane, so a direction that the scene is known to have counts for this much more.
inline constexpr float kMainDirectionBonus = 1.8f;

// Scan lines and flying pixels.
inline constexpr float kLineAspect = 0.2f;   // Width over length, under which a cell holds one scan line.
inline constexpr float kFootprint = 2.5f;    // How far a facet extends from its middle, in deviations of its area.
inline constexpr float kStripWidth = 0.5f;   // Over the reach. A narrower facet may be a few lines of a larger one.
inline constexpr float kVeilCosine = 0.25f;  // A sheet that the rays meet more aslant than this,
inline constexpr float kVeilRays = 5;        // and that is fewer rays wide than this, may be flying pixels.

// Surfaces.
inline constexpr float kLeastCreaseDegrees = 2.5f;  // A road's crown is less.
inline constexpr float kCurvedDegrees = 20;         // A surface whose normal turns further does not face one way.
inline constexpr float kSystematicWarp = 4;   // How far shared error may bend a facet. It may make a step of half that.
inline constexpr float kChanceCurvature = 8;  // Chi-squared, of three degrees, that noise exceeds one time in twenty.
inline constexpr float kRoughClutter = 2;     // Mean squared residual times shapelessness, above which it is clutter.

// Labels.
inline constexpr float kMostPointDistance = 4.5f;  // Noise puts three points in a million further off.
inline constexpr float kStragglerGap = 0.75f;      // Over beta: a point in no facet, this far from all, is an outlier.

}  // namespace facet
