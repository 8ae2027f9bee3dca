"""What the notebooks share: a study's tables, one style, one colour per policy, and captions."""

import html
import re
import textwrap
from collections.abc import Iterable, Sequence
from numbers import Real
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from IPython.display import HTML, Image, Markdown, display
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.text import Text

from regretlab.inputs import InputError, unknown
from regretlab.pipeline.layout import Layout
from regretlab.pipeline.tables import NAMES, read_claims, read_table

WIDTH = 7.2  # inches: a journal's text width, so that text prints at its nominal size
NARROW = 5.5  # below this width, panels are stacked
WIDTHS = (3, 20)  # at which text of the usual size fits and can be read
FONT = "DejaVu Sans"  # comes with Matplotlib, and supplies the symbols that another font lacks
BLUE, ORANGE, GREEN, RED, PURPLE, BROWN, PINK, GREY, YELLOW, SKY = sns.color_palette("colorblind").as_hex()
NAVY = "#12305c"
COLOURS = {
    **{"doo": BLUE, "doo-exact": SKY, "greedy": RED, "thompson": GREEN},
    **{"explore-commit": PURPLE, "uniform": GREY},
    **{"doo-likelihood": ORANGE, "ofuglb": NAVY, "glm-ucb": BROWN, "doo-paper": SKY},
    **{"quadrisection": GREEN, "central": BLUE, "local": RED},
    **{"batched-central": SKY, "batched-local": ORANGE, "private-doo": PURPLE, "private-greedy": BROWN},
    **{"linear": BLUE, "arms": ORANGE, "logistic": GREEN, "rank-one": PURPLE, "queue": RED},
    "single-index": BROWN,
    **{"printed": RED, "repaired": BLUE, "reconstructed": PURPLE, "practical": GREEN, "control": GREY},
}
PREDICTION: dict[str, Any] = {"color": "black", "linestyle": "--", "linewidth": 1.0}
UNLABELLED = re.compile(r"_(child|container)\d+|_no_?legend_")  # Matplotlib's own labels
_names: set[str] = (
    set()
)  # of the models, markets and policies in the tables read, which are shown as they are


class Results:
    """One study's results in the folder of a pipeline run.

    With a `width` in inches, a `font` family or no `title`, figures are redrawn so and go to figures/redrawn.
    """

    def __init__(
        self,
        study: str,
        outdir: str | Path,
        width: float | None = None,
        font: str | None = None,
        title: bool = True,
    ) -> None:
        _check_look(width, font, title)
        self._study, self._width, self._title = study, width or WIDTH, title
        self._folder = "" if (width, font, title) == (None, None, True) else "redrawn/"
        self._layout = Layout(Path(outdir))
        if not self._layout.table(study, "claims").exists():
            raise FileNotFoundError(f"no tables in {outdir}: run `snakemake {study}` first, or set `outdir`")
        self.claims = read_claims(self._layout.table(study, "claims"))
        use_style(font)

    def table(self, name: str) -> pd.DataFrame:
        table = read_table(self._layout.table(self._study, name))
        _names.update(cell for column in NAMES for cell in table.get(column, ()) if isinstance(cell, str))
        return table

    def verdicts(self) -> HTML:
        """The study's claims, for the last cell of its notebook."""
        shown = ["claim", "check", "instance", "form", "predicted", "estimate", "low", "high"]
        table = self.claims[[*shown, "verdict", "reason"]]
        return HTML(table.to_html(index=False, float_format="{:.4g}".format, na_rep="", border=0))

    def panels(self, name: str, columns: int = 1, rows: int = 1, height: float = 2.6, **options: Any) -> Any:
        """As `panels`, for the figure that has this name and its question in the plan's FIGURES."""
        questions = self.table(".figures").set_index("figure").question
        if name not in questions:
            raise KeyError(f"{name} is not among the plan's FIGURES: {', '.join(questions.index)}")
        figure, axes = panels(questions[name] * self._title, columns, rows, height, self._width, **options)
        figure.set_label(name)
        return figure, axes

    def save(
        self,
        figure: Figure,
        name: str = "",
        data: str | Sequence[str] = (),
        conclusion: str = "",
        shows: str = "",
    ) -> None:
        """Write the figure as PNG and PDF, and show it. One from `Results.panels` knows its name.

        `data` names the tables that it draws, which the report links to. The default is all of the study's.
        The caption is plain text: `conclusion` answers the figure's question, and `shows` says what is drawn.
        """
        if not (name := name or str(figure.get_label())):
            raise ValueError("the figure has no name: pass one, or make it with `results.panels(name)`")
        data = [data] if isinstance(data, str) else data
        if absent := [table for table in data if not self._layout.table(self._study, table).exists()]:
            raise KeyError(f"data should list tables of {self._study}, which has no {absent[0]}")
        _show_names_as_text(figure)
        _explain_sparse_panels(figure)
        _wrap_labels(figure)
        if (self.claims.scale == "smoke").all():
            stamp = figure.text(0.5, 0.5, "smoke scale: no evidence", ha="center", va="center")
            stamp.set(size=28 * figure.get_figwidth() / WIDTH, alpha=0.15, rotation=15, in_layout=False)
        png = self._layout.figure(self._folder + name)
        png.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(png, dpi=170, metadata={"Software": None})
        figure.set_layout_engine(None)  # the layout is solved, and any engine costs a trial drawing
        figure.savefig(png.with_suffix(".pdf"), metadata={"CreationDate": None})
        plt.close(figure)
        caption = {"conclusion": conclusion, "shows": shows}
        display(Image(filename=png), metadata={"figure": name, "data": list(data), **caption})
        if conclusion or shows:
            answer = f"<strong>{html.escape(conclusion)}</strong> " * bool(conclusion)
            shown = {"text/html": f"<p>{answer}{html.escape(shows)}</p>"}
            shown["text/plain"] = f"{conclusion} {shows}".strip()
            display(shown, raw=True, metadata={"caption": True})


def _check_look(width: object, font: object, title: object) -> None:
    if width is not None and not (isinstance(width, Real) and WIDTHS[0] <= float(width) <= WIDTHS[1]):
        raise InputError(f"width should be {WIDTHS[0]} to {WIDTHS[1]} inches, but is {width!r}")
    installed = sorted(fontManager.get_font_names())
    if font is not None and str(font).lower() not in map(str.lower, installed):
        raise unknown("font", font, installed)
    if not isinstance(title, bool):
        raise InputError(f"title should be True or False, but is {title!r}")


def _is_narrow(ax: Axes) -> bool:
    return bool(ax.figure.bbox.width < NARROW * ax.figure.dpi)


def _wrap_labels(figure: Figure) -> None:
    for ax in filter(_is_narrow, figure.axes):
        for text in (ax.title, ax.xaxis.label):
            text.set_wrap(True)


def _show_names_as_text(figure: Figure) -> None:
    """Matplotlib takes what lies between two dollar signs for a formula."""
    priced = [name for name in _names if "$" in name]
    for text in figure.findobj(Text):
        if any(name in text.get_text() for name in priced):
            text.set_parse_math(False)


def _explain_sparse_panels(figure: Figure) -> None:
    """Few models or sizes may leave a panel with no data, or a curve with one point and so no line."""
    for ax in figure.axes:
        if ax.axison and _is_blank(ax):
            for line in list(ax.lines):
                line.remove()
            ax.set_axis_off()
            ax.text(0.5, 0.5, "Nothing to draw\nwith these settings.", ha="center", transform=ax.transAxes)
        for line in ax.lines:
            if np.isfinite(line.get_xydata()).all(axis=1).sum() == 1 and line.get_marker() == "None":
                line.set_marker("o")


def _is_blank(ax: Axes) -> bool:
    """A black line across the panel is a prediction, which says nothing without data beside it."""
    coloured = [line for line in ax.lines if np.size(line.get_xydata()) and line.get_color() != "black"]
    return not (coloured or ax.texts or ax.patches or np.isfinite(ax.dataLim.get_points()).all())


def use_style(font: str | None = None) -> None:
    fonts = {"font.family": [font, FONT] if font else [FONT], "mathtext.default": "regular" if font else "it"}
    sns.set_theme(context="paper", style="ticks", palette="colorblind", rc=_STYLE | fonts)


def panels(
    question: str, columns: int = 1, rows: int = 1, height: float = 2.6, width: float = WIDTH, **options: Any
) -> Any:
    """A figure titled by its question, and its axes as a flat list. `height` is per row.

    A narrow figure has the same panels in one column.
    """
    if is_stacked := width < NARROW:
        rows, columns, height = rows * columns, 1, max(0.75 * height, 2.0)
        by_place = ("width_ratios", "height_ratios")
        options = {key: on for key, on in options.items() if key not in by_place and on not in ("row", "col")}
    size = (width, height * rows + (0.5 if question else 0.25))
    figure, axes = plt.subplots(rows, columns, figsize=size, layout="constrained", squeeze=False, **options)
    if question:
        figure.suptitle(question, wrap=True, **({"size": 9} if is_stacked else {}))
    for ax in axes.flat if is_stacked else ():
        ax.tick_params(labelbottom=True)
    return figure, list(axes.flat)


def is_leftmost(ax: Axes) -> bool:
    """Such a panel labels the y axis that it shares with those beside it."""
    place = ax.get_subplotspec()
    return place is None or place.is_first_col()


def palette(names: Iterable[str]) -> dict[str, str]:
    """The usual colour of each policy, instance or form, and an unused one for any other name."""
    wanted = list(dict.fromkeys(names))
    taken = {COLOURS[name] for name in wanted if name in COLOURS}
    spare = (c for c in (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, BROWN, NAVY, PINK) if c not in taken)
    return {name: COLOURS.get(name) or next(spare, "black") for name in wanted}


def curve(ax: Axes, table: pd.DataFrame, x: str, **style: Any) -> None:
    """The table's `estimate` against x, in a band from its `low` to its `high`."""
    sns.lineplot(table, x=x, y="estimate", estimator=None, legend=False, ax=ax, **style)
    ordered = table.sort_values(x)
    ax.fill_between(ordered[x], ordered.low, ordered.high, color=ax.lines[-1].get_color(), alpha=0.2, lw=0)


def margins(table: pd.DataFrame) -> list[pd.Series]:
    """The table's intervals, as `errorbar` takes them."""
    return [table.estimate - table.low, table.high - table.estimate]


def guide(ax: Axes, table: pd.DataFrame, x: str, exponent: float, **style: Any) -> None:
    """A power law through the table's last point."""
    sizes = table[x].to_numpy(float)
    ax.plot(sizes, table.estimate.iloc[-1] * (sizes / sizes[-1]) ** exponent, **(PREDICTION | style))


def log_log(ax: Axes, **labels: Any) -> None:
    ax.set(xscale="log", yscale="log", **labels)
    ax.minorticks_off()


def lanes(ax: Axes, names: list[str], labelled: bool = True) -> None:
    """Divide the y axis into a lane for each name, at y = 0, 1, … from the top."""
    shown = [textwrap.fill(name, 20) for name in names] if _is_narrow(ax) else names
    ax.set_yticks(range(len(names)), shown if labelled else [])
    ax.set_yticks(np.arange(len(names) - 1) + 0.5, minor=True)
    ax.set(ylim=(len(names) - 0.5, -0.5))
    ax.tick_params(axis="y", which="both", length=0)
    ax.grid(False, axis="y")
    ax.grid(True, axis="y", which="minor", color="#dddddd")


def label_ends(ax: Axes, ends: Iterable[tuple[float, str, str]]) -> None:
    """Each (y, text, colour) to the right of a logarithmic panel, moved up where it would overlap another."""
    (low, high), height = np.log(ax.get_ylim()), -1.0
    gap = 0.2 * ax.figure.dpi / ax.bbox.height  # a line of text, once the layout has shrunk the panel
    for y, text, colour in sorted(ends, key=lambda end: end[0]):
        height = max((np.log(y) - low) / (high - low), height + gap)
        ax.text(1.0, height, text, transform=ax.transAxes, color=colour, weight="bold", size=8, va="center")


def not_run(figure: Figure, reason: str) -> None:
    """In place of a figure for which the settings leave no data."""
    for ax in figure.axes:
        ax.set_axis_off()
    ax = figure.axes[0]
    ax.text(0.5, 0.5, f"Not run: {reason}.", ha="center", wrap=True, transform=ax.transAxes)


def legend_below(figure: Figure, columns: int = 4) -> None:
    """One legend for all panels, each label once. If it needs fewer columns to fit, the figure grows."""
    entries: dict[str, Any] = {}
    hidden = tuple(name for name in _names if name.startswith("_"))
    for ax in figure.axes:
        artists: list[Any] = [*ax.get_children(), *ax.containers]
        for artist in artists:
            if (label := str(artist.get_label())).startswith(hidden) and not UNLABELLED.fullmatch(label):
                artist.set_label(f"\0{label}")  # or Matplotlib would leave it out
        handles, labels = ax.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
        if (own := ax.get_legend()) is not None:
            own.remove()
    heights = []
    for count in range(columns, 0, -1):
        legend = figure.legend(list(entries.values()), list(entries), loc="outside lower center", ncols=count)
        for text in legend.get_texts():
            text.set_text(text.get_text().removeprefix("\0"))
        _show_names_as_text(figure)
        box = legend.get_window_extent()
        heights.append(box.height / figure.dpi)
        if count == 1 or box.width <= figure.bbox.width:
            break
        legend.remove()
    figure.set_figheight(figure.get_figheight() + heights[-1] - heights[0])


def say(text: str) -> None:
    """Show a paragraph of Markdown whose numbers were computed."""
    display(Markdown(text))


def plain(text: object) -> str:
    """Text that may hold a user's name, kept from being read as markup."""
    return re.sub(r"[^A-Za-z0-9 ,'-]", lambda character: f"&#{ord(character[0])};", str(text))


_STYLE = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.titlesize": 9,
    "axes.labelsize": 8.5,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "grid.color": "#eeeeee",
    "figure.titlesize": 10.5,
    "figure.titleweight": "bold",
    "legend.fontsize": 8,
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "pdf.fonttype": 42,
}
