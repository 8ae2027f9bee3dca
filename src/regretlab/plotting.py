"""What the notebooks share: a study's tables, one style, one colour per policy, and saving."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from IPython.display import HTML, Image, Markdown, display
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from regretlab.pipeline.layout import Layout
from regretlab.pipeline.tables import NAMES, read_claims, read_table

WIDTH = 7.2  # inches: a journal's text width, so that text prints at its nominal size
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
    """One study's results in the folder of a pipeline run."""

    def __init__(self, study: str, outdir: str | Path) -> None:
        self._study = study
        self._layout = Layout(Path(outdir))
        if not self._layout.table(study, "claims").exists():
            raise FileNotFoundError(f"no tables in {outdir}: run `snakemake {study}` first, or set `outdir`")
        self.claims = read_claims(self._layout.table(study, "claims"))
        use_style()

    def table(self, name: str) -> pd.DataFrame:
        table = read_table(self._layout.table(self._study, name))
        _names.update(cell for column in NAMES for cell in table.get(column, ()) if isinstance(cell, str))
        return table

    def verdicts(self) -> HTML:
        """The study's claims, for the last cell of its notebook."""
        shown = ["claim", "check", "instance", "form", "predicted", "estimate", "low", "high"]
        table = self.claims[[*shown, "verdict", "reason"]]
        return HTML(table.to_html(index=False, float_format="{:.4g}".format, na_rep="", border=0))

    def reading(self, figure: str) -> str:
        """In Markdown, the claims that a figure shows."""
        return "\n".join(
            f"- On {plain(row.instance)}, the {plain(row.check)} is {row.estimate:.2f} "
            f"({row.low:.2f} to {row.high:.2f}), against {row.predicted:g} for the claim and "
            f"{row.control_estimate:.2f} for the near miss. The claim is **{row.verdict}**. {row.reason}"
            for row in self.claims[self.claims.figure == figure].itertuples()
        )

    def panels(self, name: str, columns: int = 1, rows: int = 1, height: float = 2.6, **options: Any) -> Any:
        """As `panels`, for the figure that has this name and its question in the plan's FIGURES."""
        questions = self.table(".figures").set_index("figure").question
        if name not in questions:
            raise KeyError(f"{name} is not among the plan's FIGURES: {', '.join(questions.index)}")
        figure, axes = panels(questions[name], columns, rows, height, **options)
        figure.set_label(name)
        return figure, axes

    def save(self, figure: Figure, name: str = "", data: str | Sequence[str] = ()) -> None:
        """Write the figure as PNG and PDF, and show it. One from `Results.panels` knows its name.

        `data` names the tables that it draws, which the report links to. The default is all of the study's.
        """
        if not (name := name or str(figure.get_label())):
            raise ValueError("the figure has no name: pass one, or make it with `results.panels(name)`")
        data = [data] if isinstance(data, str) else data
        if absent := [table for table in data if not self._layout.table(self._study, table).exists()]:
            raise KeyError(f"data should list tables of {self._study}, which has no {absent[0]}")
        _show_names_as_text(figure)
        _explain_sparse_panels(figure)
        if (self.claims.scale == "smoke").all():
            stamp = figure.text(0.5, 0.5, "smoke scale: no evidence", ha="center", va="center", size=28)
            stamp.set(alpha=0.15, rotation=15, in_layout=False)
        png = self._layout.figure(name)
        png.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(png, dpi=170, metadata={"Software": None})
        figure.set_layout_engine(None)  # the layout is solved, and any engine costs a trial drawing
        figure.savefig(self._layout.figure(name, "pdf"), metadata={"CreationDate": None})
        plt.close(figure)
        display(Image(filename=png), metadata={"figure": name, "data": list(data)})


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


def use_style() -> None:
    sns.set_theme(context="paper", style="ticks", palette="colorblind", font="DejaVu Sans", rc=_STYLE)


def panels(question: str, columns: int = 1, rows: int = 1, height: float = 2.6, **options: Any) -> Any:
    """A figure at text width, titled by its question, and its axes as a flat list. `height` is per row."""
    size = (WIDTH, height * rows + 0.5)
    figure, axes = plt.subplots(rows, columns, figsize=size, layout="constrained", squeeze=False, **options)
    figure.suptitle(question, wrap=True)
    return figure, list(axes.flat)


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
    ax.set_yticks(range(len(names)), names if labelled else [])
    ax.set_yticks(np.arange(len(names) - 1) + 0.5, minor=True)
    ax.set(ylim=(len(names) - 0.5, -0.5))
    ax.tick_params(axis="y", which="both", length=0)
    ax.grid(False, axis="y")
    ax.grid(True, axis="y", which="minor", color="#dddddd")


def label_ends(ax: Axes, ends: Iterable[tuple[float, str, str]]) -> None:
    """Each (y, text, colour) to the right of a logarithmic panel, moved up where it would overlap another."""
    (low, high), height = np.log(ax.get_ylim()), -1.0
    for y, text, colour in sorted(ends, key=lambda end: end[0]):
        height = max((np.log(y) - low) / (high - low), height + 0.055)
        ax.text(1.0, height, text, transform=ax.transAxes, color=colour, weight="bold", size=8, va="center")


def not_run(figure: Figure, reason: str) -> None:
    """In place of a figure for which the settings leave no data."""
    for ax in figure.axes:
        ax.set_axis_off()
    figure.axes[0].text(0.5, 0.5, f"Not run: {reason}.", ha="center", transform=figure.axes[0].transAxes)


def legend_below(figure: Figure, columns: int = 4) -> None:
    """One legend for all panels, each label once."""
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
    legend = figure.legend(list(entries.values()), list(entries), loc="outside lower center", ncols=columns)
    for text in legend.get_texts():
        text.set_text(text.get_text().removeprefix("\0"))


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
