#include "logs/scan.hpp"

#include <algorithm>

#include "util/lists.hpp"

namespace cuready::explain {
namespace {

constexpr std::size_t most_values_of_a_fact = 16;

bool accepts(const Rule& rule, const Match& match, const Passage& passage) {
  for (const auto& [name, pattern] : rule.captures) {
    const auto capture = match.named.find(name);
    if (capture == match.named.end() || !pattern.regex().search(capture->second)) {
      return false;
    }
  }
  return (!rule.near || rule.near->regex().search(passage.text())) &&
         (!rule.not_near || !rule.not_near->regex().search(passage.text())) &&
         (!rule.not_on_line || !rule.not_on_line->regex().search(passage.quote(match).text));
}

void record(std::size_t rule, const Match& match, const Passage& passage, Scan& scan) {
  Line line = passage.quote(match);
  const std::uint64_t last_line = passage.last_line(match);
  if (const auto known = scan.sightings.find(rule); known != scan.sightings.end()) {
    Sighting& sighting = known->second;
    sighting.count += line.number > sighting.counted_through ? 1 : 0;
    sighting.counted_through = std::max(sighting.counted_through, last_line);
    return;
  }
  scan.sightings[rule] = {.line = std::move(line),
                          .surroundings = passage.text(),
                          .captures = CauseValues(match.named.begin(), match.named.end()),
                          .counted_through = last_line};
}

bool try_rules(const Trigger& trigger, const Passage& passage, Scan& scan) {
  bool matched = false;
  for (const Match& match : passage.matches(trigger.pattern)) {
    for (const std::size_t rule : trigger.rules) {
      if (accepts(log_rules().rules[rule], match, passage)) {
        record(rule, match, passage, scan);
        matched = true;
      }
    }
  }
  return matched;
}

bool try_fact(const Trigger& trigger, const Passage& passage, Scan& scan) {
  const std::vector<Match> matches = passage.matches(trigger.pattern);
  for (const Match& match : matches) {
    std::vector<std::string>& values = scan.facts[trigger.fact];
    if (const auto value = match.named.find("value"); value != match.named.end()) {
      add_once(values, std::string(value->second));
      values.resize(std::min(values.size(), most_values_of_a_fact));
    }
  }
  return !matches.empty();
}

/// Whether a warning's or wrapper's rule took the line, which would otherwise outrank itself.
bool is_claimed(std::uint64_t line, const Scan& scan) {
  return std::ranges::any_of(scan.sightings, [&](const auto& entry) {
    return log_rules().rules[entry.first].rank >= Rank::warning &&
           entry.second.counted_through == line;
  });
}

bool is_relay(const std::vector<Passage>& readings) {
  return std::ranges::any_of(log_rules().relays, [&](const Pattern& relay) {
    return std::ranges::any_of(
        readings, [&](const Passage& passage) { return !passage.matches(relay).empty(); });
  });
}

void try_error_line(const Trigger& trigger, const std::vector<Passage>& readings, Scan& scan) {
  const Passage& passage = readings.front();
  const std::vector<Match> matches = passage.matches(trigger.pattern);
  if (!matches.empty() && !is_claimed(passage.last_line(matches.front()), scan) &&
      !is_relay(readings)) {
    scan.first_error = passage.quote(matches.front());
  }
}

}  // namespace

bool is_wanted(const Trigger& trigger, const Scan& scan) {
  if (trigger.kind == Trigger::Kind::error_line) {
    return !scan.first_error;
  }
  if (trigger.kind == Trigger::Kind::rules) {
    return true;
  }
  const auto fact = scan.facts.find(trigger.fact);
  return fact == scan.facts.end() ||
         (!fact->second.empty() && fact->second.size() < most_values_of_a_fact);
}

void examine(const std::vector<Passage>& readings, std::vector<std::size_t> triggers, Scan& scan) {
  std::ranges::sort(triggers);
  for (const std::size_t index : triggers) {
    const Trigger& trigger = log_rules().triggers[index];
    if (!is_wanted(trigger, scan)) {
      continue;
    }
    if (trigger.kind == Trigger::Kind::error_line) {
      try_error_line(trigger, readings, scan);
      continue;
    }
    const auto attempt = trigger.kind == Trigger::Kind::fact ? try_fact : try_rules;
    for (const Passage& passage : readings) {
      if (attempt(trigger, passage, scan)) {
        break;
      }
    }
  }
}

}  // namespace cuready::explain
