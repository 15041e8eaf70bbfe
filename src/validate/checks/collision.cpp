#include <algorithm>
#include <cmath>

#include "validate/checks/builtin.hpp"

namespace trajudge::validate {
namespace {

class TrafficCheck : public Check {
 public:
  explicit TrafficCheck(const CheckSetup& setup)
      : standstill_speed_(setup.limit("standstill_speed", 0.05)) {}

  void prepare(const CheckContext& context, std::vector<NotRun>& not_run) final {
    traffic_ = context.traffic;
    if (traffic_ == nullptr) not_run.push_back({.missing = "objects"});
  }

 protected:
  const Traffic& traffic() const { return *traffic_; }
  double standstill_speed() const { return standstill_speed_; }

 private:
  const Traffic* traffic_ = nullptr;
  double standstill_speed_;
};

/// Reports the first contact of the vehicle's own making, and the first other one if it is earlier.
class Collision final : public TrafficCheck {
 public:
  explicit Collision(const CheckSetup& setup)
      : TrafficCheck(setup), fatal_within_(setup.limit("fatal_within", 2)) {}

  void run(const CheckedCandidate& candidate, std::vector<Finding>& findings) const override {
    const VehiclePath& path = candidate.path;
    std::optional<Finding> own;
    std::optional<Finding> suffered;
    // Predicted objects do not react, so one that has struck the vehicle passes on through it.
    ItemSet from_behind;
    ItemSet met_standing;
    std::size_t end = path.points.size() - 1;
    const auto settle = [&](const Suspect& suspect) {
      const bool stands = stands_in(path, suspect.move);
      const bool met_before = met_standing.contains(suspect.item);
      if (stands && met_before) return end;
      const std::optional<Contact> contact = traffic().contact(path, std::nullopt, suspect);
      if (!contact || (met_before && !contact->ahead)) return end;

      const double time = path.points.t[suspect.move] + contact->delay;
      if (contact->from_behind || stands) {
        (contact->from_behind ? from_behind : met_standing).add(suspect.item);
        keep_earlier(suffered, stands ? "struck_while_standing" : "struck_from_behind",
                     RiskLevel::low_caution, time, *contact);
      } else {
        keep_earlier(own, "contact", risk_at(path, time), time, *contact);
        end = suspect.move + 1;
      }
      return end;
    };
    traffic().for_each_suspect(path, std::nullopt, settle, from_behind);
    if (suffered && (!own || suffered->time < own->time)) findings.push_back(*suffered);
    if (own) findings.push_back(*own);
  }

 private:
  bool stands_in(const VehiclePath& path, std::size_t step) const {
    const Motion motion = path.step(step);
    const double spare = standstill_speed() * path.duration(step) -
                         std::abs(motion.turn) * path.footprint.half_length;
    return spare >= 0 && dot(motion.shift, motion.shift) <= spare * spare;
  }

  /// What lies before the objects were seen is past, and is no time to react in.
  RiskLevel risk_at(const VehiclePath& path, double time) const {
    const double past = std::max(0.0, to_seconds(traffic().objects().stamp - path.stamp));
    return time - past <= fatal_within_ ? RiskLevel::fatal : RiskLevel::danger;
  }

  static void keep_earlier(std::optional<Finding>& kept, std::string_view rule, RiskLevel risk,
                           double time, const Contact& contact) {
    if (kept && kept->time <= time) return;
    kept = {{rule, "m/s"}, risk, time, contact.closing_speed, 0, contact.object};
  }

  double fatal_within_;
};

/// Reports the first point from which holding speed and heading soon leads to a contact. As for a
/// collision, the vehicle does not answer for what strikes it from behind or while it stands.
class TimeToCollision final : public TrafficCheck {
 public:
  explicit TimeToCollision(const CheckSetup& setup)
      : TrafficCheck(setup), least_time_(std::max(setup.limit("min_time", 0.95), 1e-6)) {}

  void run(const CheckedCandidate& candidate, std::vector<Finding>& findings) const override {
    const VehiclePath& path = candidate.path;
    std::optional<Finding> first;
    ItemSet passing_through;
    std::size_t end = path.points.size();
    const auto settle = [&](const Suspect& suspect) {
      const bool stands = std::abs(path.points.v[suspect.move]) <= standstill_speed();
      if (stands && suspect.earliest > 0) return end;
      const std::optional<Contact> contact = traffic().contact(path, least_time_, suspect);
      if (!contact) return end;
      if (contact->from_behind || stands) {
        if (contact->delay <= time_to_next(path, suspect.move)) passing_through.add(suspect.item);
        return end;
      }
      if (suspect.move + 1 < end || !first || contact->delay < first->value) {
        first = {{"time_to_collision", "s"},
                 RiskLevel::high_caution,
                 path.points.t[suspect.move],
                 contact->delay,
                 least_time_,
                 suspect.item};
      }
      return end = suspect.move + 1;
    };
    traffic().for_each_suspect(path, least_time_, settle, passing_through);
    if (first) findings.push_back(*first);
  }

 private:
  static double time_to_next(const VehiclePath& path, std::size_t point) {
    return point + 1 < path.points.size() ? path.duration(point) : 0;
  }

  double least_time_;
};

}  // namespace

std::unique_ptr<Check> make_collision(const CheckSetup& setup) {
  return std::make_unique<Collision>(setup);
}

std::unique_ptr<Check> make_time_to_collision(const CheckSetup& setup) {
  return std::make_unique<TimeToCollision>(setup);
}

}  // namespace trajudge::validate
