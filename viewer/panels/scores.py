"""The dock under the panes: the models on this scan, and every scan under those models."""

from functools import partial

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import (
    QComboBox,
    QDockWidget,
    QSizePolicy,
    QStackedWidget,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from skeletail.viewer.dialogs.files import ask_where_to_save
from skeletail.viewer.jobs.crew import Crew
from skeletail.viewer.panels.table import TableView
from skeletail.viewer.state.comparison import Model
from skeletail.viewer.state.modes import Tab
from skeletail.viewer.state.tables import FIDELITY_LIMITS, METRICS, means, model_table, scan_table
from skeletail.viewer.state.workspace import Workspace
from skeletail.viewer.widgets import ElidedLabel, button, label, row, tooltip_text


class _Page(QWidget):
    """A line of controls or words over a table."""

    def __init__(self, *controls: QWidget) -> None:
        super().__init__()
        self.view, self.controls = TableView(), row(*controls)
        self.controls.setContentsMargins(12, 0, 12, 2)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(self.controls)
        column.addWidget(self.view, 1)


class ModelScores(_Page):
    def __init__(self, workspace: Workspace) -> None:
        note = label("", "muted", wrap=True)
        super().__init__(note)
        self._workspace, self.note = workspace, note
        self._shown: object = None
        self.view.chosen.connect(workspace.make_current)
        self.view.sorted.connect(self._refresh)
        workspace.changed.connect(self._refresh)

    def _refresh(self) -> None:
        workspace = self._workspace
        if workspace.tab is not Tab.MODELS or workspace.document is None:
            return
        table, order = model_table(workspace), self.view.order
        is_sorted = order and table.columns == self.view.table.columns
        table = table.sorted_by(*order) if order and is_sorted else table
        if self._shown != (content := (table.columns, list(table.rows.items()))):
            self._shown = content
            self.view.fill(table)
        self.view.mark(workspace.options.model, table.keys.index(workspace.options.model))
        reference = workspace.companions.reference
        said = f"Against {reference.name}." if reference else f"No reference. {FIDELITY_LIMITS}"
        if (yardstick := workspace.yardstick) and not yardstick.is_canonical:
            said += f" Scores are in parts of the diagonal ({yardstick.unit:.4g})."
        self.note.setText(said)


class ScanScores(_Page):
    """Sorting reorders the list of scans itself, so that the keys step through that order."""

    def __init__(self, workspace: Workspace, crew: Crew) -> None:
        metric, first, second = QComboBox(), QComboBox(), QComboBox()
        tip = "Complete every listed scan with each model in use"
        survey = button("Score all", crew.surveyor.toggle, "", tip)
        pairing = (label("Difference", "muted"), first, label("less", "muted"), second)
        summary = ElidedLabel()
        summary.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        super().__init__(survey, metric, *pairing, summary)
        self.controls.setStretchFactor(summary, 1)
        self.means = summary
        self._workspace, self._pairing = workspace, pairing
        self.survey, self.measure, self.first, self.second = survey, metric, first, second
        self._models: list[Model] = []
        self._shown: object = None
        self._averaged: object = None
        self._was_surveying = self._is_metric_chosen = False
        for name, column in METRICS.items():
            metric.addItem(column.title, name)
        metric.activated.connect(self._choose_metric)
        for choice in (first, second):
            choice.setMinimumContentsLength(10)
            choice.setSizeAdjustPolicy(
                choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            choice.activated.connect(self._refresh)
        self.view.chosen.connect(crew.opener.show)
        self.view.sorted.connect(self._sort)
        workspace.changed.connect(self._refresh)

    def _choose_metric(self) -> None:
        self._is_metric_chosen = True
        self._refresh()

    def _sort(self, column: int, descending: bool) -> None:
        self._workspace.scans.arrange(self.view.table.sorted_by(column, descending).keys)
        self.view.scrollToTop()

    def _refresh(self) -> None:
        workspace, document = self._workspace, self._workspace.document
        if workspace.tab is not Tab.SCANS or document is None:
            return
        self._list_models()
        if not self._is_metric_chosen:
            usual = "cd_l1" if workspace.scans.has_references else "fidelity"
            self.measure.setCurrentIndex(self.measure.findData(usual))
        first, second = (self._models[each.currentIndex()] for each in (self.first, self.second))
        choices = (self.measure.currentData(), (first, second) if self._models[1:] else None)
        scores = workspace.grades.revision, workspace.contest, choices[0], workspace.is_surveying
        state = workspace.scans.sources, scores, choices, workspace.grades.basis(document.source)
        if self._shown != state:
            self._shown = state
            self.view.fill(scan_table(workspace, *choices))
        if self._averaged != scores:  # not after each scan of a survey, as it looks at them all
            self._averaged = scores
            said = "" if workspace.is_surveying else means(workspace, choices[0])
            self.means.setText(said)
            self.means.setToolTip(said and tooltip_text(said))
        self.view.mark(document.source, workspace.scans.place_of(document.source))
        self.survey.setText("Stop" if workspace.is_surveying else "Score all")
        has_ended = self._was_surveying and not workspace.is_surveying
        self._was_surveying = workspace.is_surveying
        if has_ended and self.view.order:
            self._sort(*self.view.order)

    def _list_models(self) -> None:
        models = [each.model for each in self._workspace.contest]
        names = self._workspace.model_names
        if models != self._models:
            self._models = models
            for place, choice in enumerate((self.first, self.second)):
                choice.clear()
                choice.addItems([names[model] for model in models])
                choice.setCurrentIndex(min(place, len(models) - 1))
            for widget in self._pairing:
                widget.setVisible(len(models) > 1)


class ScoresDock(QDockWidget):
    def __init__(self, workspace: Workspace, crew: Crew) -> None:
        super().__init__("Scores")
        self.setObjectName("scores")
        self.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        self._workspace, self._crew = workspace, crew
        self.models, self.scans = ModelScores(workspace), ScanScores(workspace, crew)
        self.tabs, self._pages = QTabBar(), QStackedWidget()
        self.tabs.setDrawBase(False)
        for tab, page in zip(Tab, (self.models, self.scans), strict=True):
            self.tabs.addTab(tab.value)
            self._pages.addWidget(page)
        self.tabs.tabBarClicked.connect(lambda index: self._show(list(Tab)[index]))
        self.export = button("Export CSV…", self._ask_to_export, "link", "Save this table")
        hide = button("Hide", partial(self._show, None), "link", "Hide the tables (T)")
        header, bar = row(self.tabs, self.export, hide), QWidget()
        header.insertStretch(1)
        header.setContentsMargins(4, 0, 10, 4)
        bar.setLayout(header)
        self.setTitleBarWidget(bar)
        self.setWidget(self._pages)
        workspace.changed.connect(self._refresh)

    def _show(self, tab: Tab | None) -> None:
        self._workspace.tab = tab

    def _ask_to_export(self) -> None:
        table = (self.scans if self._workspace.tab is Tab.SCANS else self.models).view.table
        save = partial(self._crew.exporter.save, write=table.write_csv)
        suggestion = self._workspace.suggest("-scores.csv")
        if self._workspace.tab is Tab.SCANS:
            suggestion = suggestion.with_name("scores.csv")
        ask_where_to_save(self, "Export Table", suggestion, save)

    def _refresh(self) -> None:
        tab = self._workspace.tab
        self.setVisible(tab is not None and self._workspace.document is not None)
        if tab:
            self.tabs.setCurrentIndex(list(Tab).index(tab))
            self._pages.setCurrentIndex(list(Tab).index(tab))
