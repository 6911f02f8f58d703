#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

// Log-log line plots as SVG. All text is given plain, and is escaped here.
namespace cuready {

/// Every number must be above zero.
struct PlotPoint {
  double x = 1;
  double y = 1;
  /// The ends of its whisker.
  double least = 1;
  double greatest = 1;
  /// Shown under the pointer.
  std::string tooltip;
};

struct PlotSeries {
  std::string label;
  /// A second, fainter line of the label.
  std::string detail;
  /// Chooses its colour and marker.
  std::size_t look = 0;
  bool is_dashed = false;
  /// By ascending x; not empty.
  std::vector<PlotPoint> points;
};

struct LogPlot {
  std::string title;
  std::string subtitle;
  std::string x_title;
  /// Where the x axis is marked, ascending and not empty. The first and last are its ends.
  std::vector<double> x_ticks;
  std::function<std::string(double)> x_label;
  /// The y axis is marked at each power of ten.
  std::function<std::string(double)> y_label;
  std::vector<PlotSeries> series;
  /// Lines under the plot.
  std::vector<std::string> notes;
};

/// One document, with the plots one below another. It follows the reader's light or dark theme.
std::string render_log_plots(std::span<const LogPlot> plots);

}  // namespace cuready
