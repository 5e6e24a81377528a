#include "client/cli/navigation_flags.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"

namespace facet::cli {

void AddNavigationFlags(Command& command, v1::Options* options) {
  const auto robot = [=] { return options->mutable_navigation()->mutable_robot(); };
  command.Group("Robot (any of these marks where it can stand and what it can cross)");
  command.Choice({"--robot", "wheeled|legged", "Sets the defaults of the next four (default wheeled)"},
                 [=](int v) { robot()->set_type(static_cast<v1::Robot::Type>(v)); });
  command.Number({"--max-slope", "DEGREES", "The steepest slope it stands on (wheeled 20, legged 30)"},
                 [=](double v) { robot()->set_max_slope(v); });
  command.Number({"--max-step", "METRES", "The highest step it takes (0.04, 0.22)"},
                 [=](double v) { robot()->set_max_step(v); });
  command.Number({"--robot-width", "METRES", "The diameter of its footprint (0.6, 0.5)"},
                 [=](double v) { robot()->set_width(v); });
  command.Number({"--robot-height", "METRES", "The clearance it needs (1, 0.7)"},
                 [=](double v) { robot()->set_height(v); });
  command.Number({"--max-gap", "METRES", "The widest gap between points that counts as seen ground (default 0.2)"},
                 [=](double v) { robot()->set_max_gap(v); });
  command.Number({"--blind-radius", "METRES", "Trust unseen ground this near the sensor's foot (default: measured)"},
                 [=](double v) { robot()->set_blind_radius(v); });

  command.Group("Points to ignore (metres from the viewpoint)");
  command.Number({"--min-range", "METRES", "Nearer ones"},
                 [=](double v) { options->mutable_navigation()->set_min_range(v); });
  command.Number({"--max-range", "METRES", "Further ones"},
                 [=](double v) { options->mutable_navigation()->set_max_range(v); });
  command.Numbers({"--body-box", "X0,Y0,Z0,X1,Y1,Z1", "Those on the robot's own body"},
                  [=](const std::vector<double>& v) {
                    if (v.size() != 6)
                      throw Failure(kBadUsage, "--body-box needs six numbers: a low corner, then a high one");
                    options->mutable_navigation()->mutable_body_box()->Assign(v.begin(), v.end());
                  });
}

std::string MapSummary(const v1::Result& result) {
  const std::string& unit = v1::Options::Unit_Name(result.parameters().unit());
  std::string text;
  for (const v1::Staircase& flight : result.staircases()) {
    absl::StrAppendFormat(&text, "  staircase: %d steps, rise %.3g, going %.3g, width %.4g %s; treads %s\n",
                          flight.steps(), flight.rise(), flight.going(), flight.width(), unit,
                          absl::StrJoin(flight.treads(), " "));
  }
  if (!result.parameters().navigation().has_robot()) return text;
  absl::StrAppendFormat(&text, "  %s robot: standable regions %d, crossable edges %d",
                        v1::Robot::Type_Name(result.parameters().navigation().robot().type()),
                        std::ranges::count_if(result.regions(), &v1::Region::standable),
                        std::ranges::count_if(result.edges(), &v1::Edge::crossable));
  if (result.has_blind_patch()) {
    absl::StrAppendFormat(&text, "; ground assumed within %.4g %s of the sensor's foot", result.blind_patch().radius(),
                          unit);
  }
  return text + '\n';
}

}  // namespace facet::cli
