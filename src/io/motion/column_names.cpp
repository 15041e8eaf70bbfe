#include "io/motion/column_names.hpp"

#include <algorithm>
#include <cctype>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

namespace trajudge::io {
namespace {

using Words = std::vector<std::string>;

/// `list` has a space before and after each entry.
bool is_among(const std::string& word, std::string_view list) {
  return list.find(' ' + word + ' ') != std::string_view::npos;
}

constexpr std::array<std::pair<role::Index, std::string_view>, 11> spellings{{
    {role::vx,
     " vx v linearx linx linear lin velx xvel velocityx xvelocity vel velocity speed linvel linvelx"
     " linearvel linearvelx linearvelocity linearvelocityx linearspeed vlin vlinear "},
    {role::vy,
     " vy lineary liny vely yvel velocityy yvelocity linvely linearvely linearvelocityy "},
    {role::wz,
     " wz w omega omegaz angularz angz angular ang yawrate turnrate vtheta vth vyaw veltheta velyaw"
     " thetavel angvel angvelz angularvel angularvelz angularvelocity angularvelocityz angularspeed"
     " vang vangular "},
    {role::x, " x px tx "},
    {role::y, " y py ty "},
    {role::yaw, " yaw theta th psi heading orientationyaw "},
    {role::qx, " qx quatx orientationx "},
    {role::qy, " qy quaty orientationy "},
    {role::qz, " qz quatz orientationz "},
    {role::qw, " qw quatw orientationw "},
    {role::new_plan, " newplan "},
}};

constexpr double degree = std::numbers::pi / 180;
constexpr std::array<std::pair<double, std::string_view>, 5> units{{
    {1, " m ms mps rad rads radps "},
    {degree, " deg degs degps dps degree degrees ° °s "},
    {0.001, " mm mms mmps "},
    {0.01, " cm cms cmps "},
    {1 / 3.6, " kmh kph "},
}};

/// The parts of a name in lower case, split at punctuation and where capitals begin.
Words words_of(std::string_view name) {
  Words words(1);
  unsigned char previous = 0;
  for (const unsigned char letter : name) {
    const bool in_word = letter >= 0x80 || std::isalnum(letter) != 0;
    if (!in_word || (std::isupper(letter) != 0 && std::islower(previous) != 0))
      words.emplace_back();
    if (in_word) words.back() += static_cast<char>(std::tolower(letter));
    previous = letter;
  }
  std::erase(words, "");
  return words;
}

/// Takes the unit, such as "m", "s" or "deg", off the end of `words`, and returns its factor.
double take_unit(Words& words) {
  for (const std::size_t length : {2U, 1U}) {
    if (words.size() <= length) continue;
    const std::string unit = (length == 2 ? words[words.size() - 2] : "") + words.back();
    for (const auto& [factor, names] : units) {
      if (!is_among(unit, names)) continue;
      words.resize(words.size() - length);
      return factor;
    }
  }
  return 1;
}

bool take(Words& words, std::string_view list) {
  return std::erase_if(words, [&](const std::string& word) { return is_among(word, list); }) > 0;
}

}  // namespace

std::optional<ColumnMeaning> meaning_of(const TableColumn& column) {
  Words words = words_of(column.name);
  take_unit(words);
  // Only odometry has a twist within a twist.
  const bool in_odometry = std::ranges::count(words, "twist") == 2;
  const bool commanded = take(words, " cmd command commanded ");
  const bool wished = take(words, " ref des desired target setpoint ");
  const bool measured =
      take(words, " odom odometry real meas measured actual feedback ") || in_odometry;
  const bool global = take(words, " map amcl world filtered ");
  take(words, " field msg twist pose position pos base robot ");
  if (commanded && words.size() > 1) take(words, " vel ");
  std::string rest;
  for (const std::string& word : words) rest += word;
  if (commanded && is_among(rest, " x y ")) rest += "vel";
  if (commanded && is_among(rest, " z theta th yaw ")) rest = "wz";

  const auto* found = std::ranges::find_if(
      spellings, [&](const auto& entry) { return is_among(rest, entry.second); });
  if (found == spellings.end()) return std::nullopt;
  ColumnMeaning meaning{found->first, false, (global ? 4 : 0) + (wished ? 2 : 0)};
  if (meaning.role > role::wz) {
    if (commanded || wished) return std::nullopt;
  } else if (!commanded && !wished) {
    meaning.plain = !measured;
    meaning.role = static_cast<role::Index>(meaning.role + role::odom_vx);
  }
  // A speed has no sign, so any other velocity is better.
  meaning.doubt += (measured ? 0 : 1) + (rest == "speed" ? 1 : 0);
  return meaning;
}

double factor_to_si(const TableColumn& column) {
  Words words = words_of(column.name);
  return take_unit(words);
}

}  // namespace trajudge::io
