#pragma once

#include "gpu/filters/family.hpp"

namespace limen {

struct Corrections : FilterBase<Corrections, Family::manual> {
  static constexpr StepInfo info{
      "corrections", "Corrections", "Deletes, merges, cuts, paints and erases objects of one image",
      "Edits apply in order, each along a line through points x,y of the file. delete removes the objects on it, and "
      "merge makes them one. cut divides those that it crosses, and loses no pixel. paint adds the background under "
      "the brush to the object at the first point, or to a new one; erase removes the pixels under the brush.",
      "manual edit, EditObjectsManually, split, join, brush"};

  std::string edits = {};

  static constexpr void describe_parameters(auto& self, auto&& field) {
    field(self.edits, Param{.key = "edits",
                            .help = "Such as \"cut 40,10 44,38; delete 90,12; paint radius=4 plane=2 5,5 9,7\"",
                            .role = Role::corrections});
  }

  void check_parameters() const;
  void apply_step(StepResult& step_result) const;
};

}  // namespace limen
