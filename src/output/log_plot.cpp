#include "output/log_plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "util/embedded.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

namespace plot_layout {
constexpr double width = 930;
constexpr double margin = 24;
constexpr double left = 84;
constexpr double right = 664;
constexpr double top = 76;
constexpr double bottom = 456;
/// Keeps the outermost points off the frame.
constexpr double inset = 18;
constexpr double label_pitch = 36;
constexpr double notes_top = bottom + 72;
constexpr double note_pitch = 18;
constexpr double least_tick_pitch = 56;
}  // namespace plot_layout

/// Markers differ as well as colours, for readers who cannot tell the colours apart. There are as
/// many as data/plot.css has colours.
constexpr std::array plot_markers = {
    "m-4 -4h8v8h-8z",       "m0 -5.5l5.5 5.5l-5.5 5.5l-5.5 -5.5z",
    "m0 -5.5l5.5 9.5h-11z", "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0 -9 0z",
    "m0 5.5l5.5 -9.5h-11z", "m-1.8 -5.5h3.6v3.7h3.7v3.6h-3.7v3.7h-3.6v-3.7h-3.7v-3.6h3.7z",
};

std::string svg_escaped(std::string_view text) {
  const std::string safe = replace_all(printable(text), "&", "&amp;");
  return replace_all(replace_all(safe, "<", "&lt;"), ">", "&gt;");
}

std::string svg_text(double x, double y, std::string_view classes, std::string_view text) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" class=\"{}\">{}</text>\n", x, y, classes,
                     svg_escaped(text));
}

std::string svg_path(std::string_view classes, std::string_view steps) {
  return fmt::format("<path class=\"{}\" d=\"{}\"/>\n", classes, steps);
}

/// Maps values to coordinates. `low` and `high` are logarithms.
struct LogScale {
  double low = 0;
  double high = 1;
  double from = 0;
  double to = 0;

  double operator()(double value) const {
    return std::lerp(from, to, high > low ? (std::log10(value) - low) / (high - low) : 0.5);
  }
};

LogScale vertical_scale(const LogPlot& plot) {
  std::vector<double> values;
  for (const PlotSeries& series : plot.series) {
    for (const PlotPoint& point : series.points) {
      values.insert(values.end(), {point.least, point.greatest});
    }
  }
  const double least = values.empty() ? 0 : std::log10(std::ranges::min(values));
  const double greatest = values.empty() ? 0 : std::log10(std::ranges::max(values));
  // The axis ends at half a decade if it then still has two marks, and else at a whole one.
  const double steps = std::floor(greatest) - std::ceil(least) >= 1 ? 2 : 1;
  const double low = std::floor(least * steps) / steps;
  const double high = std::ceil(greatest * steps) / steps;
  return {low, std::max(high, low + 1), plot_layout::bottom, plot_layout::top};
}

std::string plot_axes(const LogPlot& plot, const LogScale& x, const LogScale& y) {
  using namespace plot_layout;
  std::string svg;
  for (int power = static_cast<int>(std::ceil(y.low)); power <= y.high; ++power) {
    const double value = std::pow(10.0, power);
    svg += svg_path("grid", fmt::format("M{} {:.1f}H{}", left, y(value), right));
    svg += svg_text(left - 8, y(value) + 4, "faint end", plot.y_label(value));
  }
  double free_from = 0;
  for (const double tick : plot.x_ticks) {
    if (x(tick) >= free_from) {
      svg += svg_path("grid", fmt::format("M{:.1f} {}V{}", x(tick), top, bottom + 5));
      svg += svg_text(x(tick), bottom + 21, "faint middle", plot.x_label(tick));
      free_from = x(tick) + least_tick_pitch;
    }
  }
  return svg + svg_text((left + right) / 2, bottom + 44, "middle", plot.x_title);
}

std::string series_classes(const PlotSeries& series, std::string_view part) {
  return fmt::format("{}{}", part, series.look % plot_markers.size());
}

std::string series_line(const PlotSeries& series, std::string_view steps) {
  return svg_path(series_classes(series, series.is_dashed ? "line dashed stroke" : "line stroke"),
                  steps);
}

std::string series_marker(const PlotSeries& series, double x, double y, std::string_view tooltip) {
  return fmt::format("<path class=\"{}\" d=\"M{:.1f} {:.1f}{}\"><title>{}</title></path>\n",
                     series_classes(series, "marker fill"), x, y,
                     plot_markers.at(series.look % plot_markers.size()), svg_escaped(tooltip));
}

std::string plot_series(const PlotSeries& series, const LogScale& x, const LogScale& y) {
  std::string steps;
  std::string whiskers;
  std::string markers;
  for (const PlotPoint& point : series.points) {
    steps += fmt::format("{}{:.1f} {:.1f}", steps.empty() ? 'M' : 'L', x(point.x), y(point.y));
    whiskers += fmt::format("M{:.1f} {:.1f}V{:.1f}", x(point.x), y(point.least), y(point.greatest));
    markers += series_marker(series, x(point.x), y(point.y), point.tooltip);
  }
  return svg_path(series_classes(series, "whisker stroke"), whiskers) + series_line(series, steps) +
         markers;
}

/// Each label is as near to the height of its line's end as the others allow.
std::string plot_labels(const LogPlot& plot, const LogScale& y) {
  using namespace plot_layout;
  std::vector<std::pair<double, const PlotSeries*>> labels;
  for (const PlotSeries& series : plot.series) {
    labels.emplace_back(y(series.points.back().y), &series);
  }
  std::ranges::sort(labels);
  for (std::size_t i = 1; i < labels.size(); ++i) {
    labels[i].first = std::max(labels[i].first, labels[i - 1].first + label_pitch);
  }
  double lowest_free = bottom;
  std::string svg;
  for (const auto& [wanted_height, labelled] : std::views::reverse(labels)) {
    const double height = std::min(wanted_height, lowest_free);
    const PlotSeries& series = *labelled;
    svg += series_line(series, fmt::format("M{} {:.1f}h32", right + 10, height));
    svg += series_marker(series, right + 26, height, series.label);
    svg += svg_text(right + 50, height + 4, "label", series.label);
    svg += svg_text(right + 50, height + 19, "faint", series.detail);
    lowest_free = height - label_pitch;
  }
  return svg;
}

std::string plot_panel(const LogPlot& plot) {
  using namespace plot_layout;
  const LogScale x{std::log10(plot.x_ticks.front()), std::log10(plot.x_ticks.back()), left + inset,
                   right - inset};
  const LogScale y = vertical_scale(plot);
  std::string svg = svg_text(margin, 32, "title", plot.title) +
                    svg_text(margin, 53, "faint", plot.subtitle) + plot_axes(plot, x, y);
  for (const PlotSeries& series : plot.series) {
    svg += plot_series(series, x, y);
  }
  for (std::size_t i = 0; i < plot.notes.size(); ++i) {
    svg +=
        svg_text(margin, notes_top + note_pitch * static_cast<double>(i), "faint", plot.notes[i]);
  }
  return svg + plot_labels(plot, y);
}

}  // namespace

std::string render_log_plots(std::span<const LogPlot> plots) {
  using namespace plot_layout;
  std::string panels;
  std::vector<std::string> titles;
  double height = 0;
  for (const LogPlot& plot : plots) {
    panels += fmt::format("<g transform=\"translate(0 {})\">\n{}</g>\n", height, plot_panel(plot));
    height += notes_top + note_pitch * static_cast<double>(plot.notes.size());
    titles.push_back(plot.title);
  }
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" "
      "viewBox=\"0 0 {0} {1}\" role=\"img\">\n<title>{2}</title>\n<style>\n{3}</style>\n"
      "<rect class=\"paper\" width=\"{0}\" height=\"{1}\" rx=\"8\"/>\n{4}</svg>\n",
      width, height, svg_escaped(join(titles, "; ")), embedded_file("data/plot.css"), panels);
}

}  // namespace cuready
