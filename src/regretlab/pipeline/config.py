"""A run's config: the default scale, overlaid by the chosen scale and then by the user's own keys."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import field_validator

from regretlab.files import is_writable
from regretlab.inputs import InputError, Strict, Whole, unknown, validated
from regretlab.pipeline.layout import PROJECT, Layout
from regretlab.pipeline.readings import readings
from regretlab.pipeline.study import STUDIES, Folder, Study


class RunSettings(Strict):
    """The keys that belong to no study."""

    scale: Literal["smoke", "default", "full"] = "default"
    seed: Whole = 0
    outdir: Path | None = None
    studies: list[str] = list(STUDIES)

    @field_validator("outdir", mode="before")
    @classmethod
    def _usable_folder(cls, given: Any) -> Path:
        folder = Path(str(given)).expanduser()
        if given is None or set("{}") & set(str(folder)):
            raise ValueError("should be a folder with no braces in its path")
        if any(map(os.path.isfile, (folder, *folder.parents))):
            raise ValueError("should be a folder, but a file has that name")
        return folder

    @field_validator("studies", mode="before")
    @classmethod
    def _known_studies(cls, given: Any) -> list[str]:
        sources = [
            str(each).strip() for each in (given if isinstance(given, list) else str(given).split(","))
        ]
        for source in sources or [""]:
            if Folder(source).name in cls.model_fields:
                raise ValueError(f"the name of the study {source} is taken: rename its folder")
        return sources


@dataclass(frozen=True)
class Run:
    scale: str
    seed: int
    layout: Layout
    studies: dict[str, Study]
    has_default_settings: bool  # whatever the seed

    @property
    def is_whole(self) -> bool:
        """Whether it has all our studies, as the article needs."""
        return self.studies.keys() >= STUDIES.keys()

    @property
    def records(self) -> list[Path]:
        """Of the papers that the studies bring."""
        return [record for study in self.studies.values() for record in study.folder.records]


def load_run(config: Mapping[str, Any]) -> Run:
    """Validate everything that the user gave, before any job starts."""
    own = validated(RunSettings, {key: config[key] for key in config if key in RunSettings.model_fields})
    chosen = {folder.name: folder for folder in map(Folder, own.studies)}
    known = dict.fromkeys([*RunSettings.model_fields, *STUDIES, *chosen])
    for key in config:
        if key not in known:
            raise unknown("key or study", key, known)

    scales = [_scale("default"), _scale(own.scale)]
    studies = {}
    for name in dict.fromkeys([*scales[0], *STUDIES, *chosen]):
        if name in chosen or name in config:
            folder = chosen.get(name) or Folder(name)
            of_the_plan = getattr(folder.plan, "SCALES", {}).get(own.scale, {})
            layers = [of_the_plan, *(layer[name] for layer in (*scales, config) if name in layer)]
            studies[name] = Study(folder, reduce(_overlay, layers), own.seed)

    is_default = (own.scale, own.seed) == ("default", 0)
    layout = Layout(own.outdir or (Path() if is_default else Path("runs", f"{own.scale}-seed{own.seed}")))
    unchanged = own.scale == "default" and not set(config) & set(chosen) & set(STUDIES)
    run = Run(
        own.scale, own.seed, layout, {name: studies[name] for name in studies if name in chosen}, unchanged
    )
    readings(*run.records)
    figures = [figure for study in run.studies.values() for figure in study.plan.FIGURES]
    if shared := [figure for figure in figures if figures.count(figure) > 1]:
        raise InputError(f"two studies plan a figure named {shared[0]}: rename one")
    return run


def check_ready(run: Run) -> None:
    """Refuse now whatever a later job would find missing. Jobs load the run too, but need not repeat this."""
    layout = run.layout
    for folder in (layout.results, layout.figure("").parent):
        if not is_writable(folder):
            raise InputError(f"outdir: cannot write in {folder}: choose another folder")
    for study in run.studies.values():
        study.folder.check()
        is_simulated = all(layout.shard(study.name, name).exists() for name in study.tasks)
        if hasattr(study.plan, "rehearse") and not is_simulated:
            study.plan.rehearse(study.settings)


def _scale(name: str) -> dict[str, Any]:
    try:
        return yaml.safe_load((PROJECT / "config" / f"{name}.yaml").read_bytes())
    except yaml.YAMLError as error:
        raise InputError(f"config/{name}.yaml is not valid YAML: {error}") from None


def _overlay(base: Any, changes: Any) -> Any:
    if not (isinstance(base, Mapping) and isinstance(changes, Mapping)):
        return changes
    return {**base, **{key: _overlay(base.get(key), value) for key, value in changes.items()}}
