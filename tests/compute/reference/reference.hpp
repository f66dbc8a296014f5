#pragma once

#include <optional>

#include "tests/compute/support.hpp"

// Declarations only, so that editing a filter recompiles just its own reference.
namespace limen {
struct AddLayer;
struct AssignParent;
struct AutoThreshold;
struct Bernsen;
struct Blobs;
struct Channel;
struct Clahe;
struct Classify;
struct ClearBorder;
struct Close;
struct Colocalise;
struct SetConnectivity;
struct CopyLayer;
struct Corrections;
struct Crop;
struct DeriveColumn;
struct DifferenceOfGaussians;
struct Dilate;
struct DivideBackground;
struct DropObjects;
struct Ellipse;
struct Erode;
struct ExpandLabels;
struct FillHoles;
struct Flip;
struct Gamma;
struct Gaussian;
struct Gradient;
struct GrayMix;
struct GrowCells;
struct HsvRange;
struct Hysteresis;
struct ISauvola;
struct ImportLabels;
struct Ink;
struct IntersectLayer;
struct Invert;
struct InvertMask;
struct KeepObjects;
struct LabRange;
struct LocalGaussian;
struct LocalMean;
struct LocalMedian;
struct Median;
struct MidGray;
struct MultiOtsu;
struct Niblack;
struct Nick;
struct Open;
struct Phansalkar;
struct Polygon;
struct Pores;
struct Rectangle;
struct RemoveDebris;
struct RemoveSmall;
struct RgbRange;
struct Rotate;
struct Sauvola;
struct SeparateStain;
struct SplitObjects;
struct Spots;
struct Su;
struct SubtractBackground;
struct SubtractLayer;
struct Threshold;
struct TopHat;
struct Watershed;
struct Wolf;
struct XorLayer;
}  // namespace limen

// Reference implementations of every step: naive loops over doubles that follow the definitions.
namespace limen::test {

/// The input of a step.
struct ReferenceInput {
  Depth depth;
  std::vector<Plane> channels;
  Plane gray;
  BitGrid mask;
  /// The production result before the step, for the values that a reference reuses: the noise and the binning of
  /// non-integer data.
  StepResult step_result;
  /// The objects of the layer that the step names.
  LabelGrid layer_labels = {};

  Size get_size() const { return gray.size; }
};

struct ReferenceOutput {
  std::optional<Plane> gray = {};
  double tolerance = 0;
  std::optional<BitGrid> mask = {};
  /// In a multi-stage algorithm one rounding difference can change an entire object, so only the mismatch total over
  /// all cases is bounded.
  bool allows_mismatches = false;
  /// In place of `mask`, for steps whose objects are not its connected components.
  std::optional<LabelGrid> labels = {};
};

// There is no generic overload, so a step without a reference fails to compile.
ReferenceOutput compute_reference(const Rotate& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Flip& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Crop& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Rectangle& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Ellipse& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Polygon& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Channel& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const GrayMix& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const SeparateStain& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Gaussian& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Median& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const TopHat& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const SubtractBackground& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const DivideBackground& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const DifferenceOfGaussians& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Gradient& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Clahe& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Gamma& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Invert& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Threshold& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const AutoThreshold& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const MultiOtsu& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Hysteresis& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Pores& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const LocalMean& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Niblack& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Sauvola& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Wolf& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Nick& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Phansalkar& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Su& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const ISauvola& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const LocalGaussian& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const LocalMedian& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const MidGray& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Bernsen& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Blobs& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Spots& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Ink& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const SplitObjects& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const RemoveDebris& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const RgbRange& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const HsvRange& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const LabRange& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Open& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Close& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Erode& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Dilate& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const FillHoles& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const RemoveSmall& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const ClearBorder& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Watershed& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const InvertMask& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const KeepObjects& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const DropObjects& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const SetConnectivity& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const CopyLayer& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const ImportLabels& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const ExpandLabels& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const SubtractLayer& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const IntersectLayer& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const AddLayer& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const XorLayer& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const GrowCells& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Colocalise& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const AssignParent& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Corrections& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const DeriveColumn& filter, const ReferenceInput& input);
ReferenceOutput compute_reference(const Classify& filter, const ReferenceInput& input);

}  // namespace limen::test
