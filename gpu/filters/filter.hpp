#pragma once

#include "every/geometry.hpp"
#include "every/global.hpp"
#include "every/labels.hpp"
#include "every/local.hpp"
#include "every/manual.hpp"
#include "every/mask.hpp"
#include "every/objects.hpp"
#include "every/prepare.hpp"
#include "every/region.hpp"
#include "every/table.hpp"
#include "gpu/filters/point_rules.hpp"
#include "gpu/filters/window_rules.hpp"

namespace limen {

using GeometrySteps = TypeList<Rotate, Flip, Crop>;
using Regions = TypeList<Rectangle, Ellipse, Polygon>;
using Channels = TypeList<Channel, GrayMix, SeparateStain>;
using PreprocessingSteps = TypeList<Gaussian, Median, TopHat, SubtractBackground, DivideBackground,
                                    DifferenceOfGaussians, Gradient, Clahe, Gamma, Invert>;
using GlobalThresholds = TypeList<Threshold, AutoThreshold, MultiOtsu, Hysteresis, Pores>;
/// Local thresholds composed of other operations; those in WindowRules are kernel functors themselves.
using CompoundLocalThresholds = TypeList<ISauvola, LocalGaussian, LocalMedian, MidGray, Bernsen, Blobs, Spots, Ink>;
using LabelSources = TypeList<CopyLayer, ImportLabels>;
using MaskFilters =
    TypeList<Open, Close, Erode, Dilate, FillHoles, RemoveSmall, RemoveDebris, ClearBorder, Watershed, SplitObjects,
             InvertMask, ExpandLabels, GrowCells, SubtractLayer, IntersectLayer, AddLayer, XorLayer>;
using ObjectFilters = TypeList<KeepObjects, DropObjects, SetConnectivity, AssignParent>;
using ManualSteps = TypeList<Corrections>;
using TableSteps = TypeList<DeriveColumn, Classify, Colocalise>;

/// Including this header makes a file depend on every filter. Step holds the variant for all others.
struct AnyFilter : VariantOf<GeometrySteps, Regions, Channels, PreprocessingSteps, GlobalThresholds, WindowRules,
                             CompoundLocalThresholds, ColourRanges, LabelSources, MaskFilters, ObjectFilters,
                             ManualSteps, TableSteps> {
  using variant::variant;
};

}  // namespace limen
