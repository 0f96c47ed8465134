"""Weight against distance, drawn by matplotlib in a worker so that it never delays a heatmap."""

from dataclasses import dataclass

import numpy as np
from PyQt6.QtCore import QRect, QRectF, Qt, QTimer
from PyQt6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PyQt6.QtWidgets import QSizePolicy, QWidget

from skeletail.core.attention import Heatmap
from skeletail.viewer.jobs.runner import Runner
from skeletail.viewer.state.activity import Lane
from skeletail.viewer.theme import Theme

DELAY_MS = 60
HEIGHTS = (110, 230)
DPI = 96
FONT_POINTS = 8
MARGINS = (40, 32, 4, 20)  # pixels to the left of the axes, below, to the right and above


@dataclass(frozen=True)
class Chart:
    """`colors` are the ends of the colour scale. `is_column` says that the sites are queries."""

    heatmap: Heatmap
    is_column: bool
    colors: tuple[float, float]
    theme: Theme

    @property
    def title(self) -> str:
        most = np.log2(len(self.heatmap.weights))
        return f"Entropy {self.heatmap.entropy:.1f} of {most:.1f} bits"

    def render(self, width: int, height: int, ratio: float) -> QImage:
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from matplotlib.figure import Figure
        from matplotlib.ticker import FormatStrFormatter, MaxNLocator

        heatmap, theme, (low, high) = self.heatmap, self.theme, self.colors
        figure = Figure((width / DPI, height / DPI), DPI * ratio, facecolor=theme.window)
        left, below, right, above = np.divide(MARGINS, (width, height) * 2)
        axes = figure.add_axes((left, below, 1 - left - right, 1 - below - above))
        order = np.argsort(heatmap.weights)
        percent = 100 * heatmap.weights[order]
        if (distances := heatmap.distances) is None:
            across, name = np.arange(len(order))[::-1], "input points, the strongest first"
        else:
            across = distances[order]
            name = f"distance from the {'input point' if self.is_column else 'query'}"
        colors = theme.heat_colors((heatmap.scaled[order] - low) / (high - low)) / 255
        axes.axhline(percent.mean(), color=theme.faint, linewidth=0.8, linestyle="--", zorder=0)
        axes.scatter(across, percent, 14, colors, linewidths=0)
        axes.set_facecolor(theme.pane)
        axes.update_datalim([(across[0], 0)])  # nearly even weights must look even
        axes.margins(0.04, 0.08)
        axes.set_xlabel(name, color=theme.muted, size=FONT_POINTS, labelpad=2)
        axes.set_title("Weight", loc="left", color=theme.muted, size=FONT_POINTS, pad=4)
        axes.set_title(self.title, loc="right", color=theme.text, size=FONT_POINTS, pad=4)
        for axis, pattern in ((axes.xaxis, "%g"), (axes.yaxis, "%g%%")):
            axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
            axis.set_major_formatter(FormatStrFormatter(pattern))
        axes.tick_params(colors=theme.muted, labelsize=FONT_POINTS, length=0, pad=3)
        axes.spines[:].set_color(theme.border)
        pixels, (columns, rows) = FigureCanvasAgg(figure).print_to_buffer()
        return QImage(pixels, columns, rows, QImage.Format.Format_RGBA8888).copy()


class Plot(QWidget):
    """Shows a chart or a message. `drawn` is the chart on screen, which lags a little."""

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(HEIGHTS[0])
        self._runner = runner
        self.chart: Chart | None = None
        self.drawn: Chart | None = None
        self.message, self._ink = "", ""
        self._image, self._asked_for = QImage(), object()
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(self._render)

    def display(self, chart: Chart | None, message: str, theme: Theme) -> None:
        self.chart, self.message, self._ink = chart, message, theme.muted
        self.drawn = chart and self.drawn
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        if self.chart and self._asked_for != self._wanted:
            self._timer.start(DELAY_MS)
        with QPainter(self) as painter:
            if self.drawn:
                painter.drawImage(QRectF(self._area), self._image)
            elif not self.chart:
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.setPen(QColor(self._ink))
                painter.drawText(self._area, flags, self.message)

    @property
    def _area(self) -> QRect:
        """Room to spare stays empty here, rather than spread the controls above."""
        return QRect(0, 0, self.width(), min(self.height(), HEIGHTS[1]))

    @property
    def _wanted(self) -> tuple[Chart | None, int, int, float]:
        return self.chart, self.width(), self._area.height(), self.devicePixelRatioF()

    def _render(self) -> None:
        chart, width, height, ratio = self._asked_for = self._wanted

        def done(image: QImage) -> None:
            self._image, self.drawn = image, self.chart and chart
            self.update()

        if chart:
            self._runner.start_quietly(Lane.PLOT, lambda: chart.render(width, height, ratio), done)
