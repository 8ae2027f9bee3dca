"""An instance, a policy and a horizon from raw settings, ready to run."""

from collections.abc import Mapping, Sequence
from logging import getLogger
from pathlib import Path
from typing import Any, Literal, NamedTuple

from regretlab.catalogue.instances import INSTANCES, make_instance
from regretlab.catalogue.model_checks import vouch_for
from regretlab.catalogue.model_policies import PolicySettings, make_policy
from regretlab.catalogue.python_policies import Maker
from regretlab.catalogue.radius_files import FileRadius
from regretlab.inputs import InputError, Strict, unknown, validated
from regretlab.parametric import leap, simulator
from regretlab.parametric.model import Instance
from regretlab.parametric.schedules import Schedule, as_played, handed_over
from regretlab.parametric.settings import LeapGrowth
from regretlab.parametric.warm_up import own_guarantee, with_warm_up
from regretlab.stretches import Advance, unwatched


class EngineSettings(Strict):
    engine: Literal["step", "leap"] = "step"
    leap_growth: LeapGrowth = leap.USUAL_GROWTH
    grid: bool = False  # play a continuum's grid, as a policy that cannot search the continuum must


class Runner(NamedTuple):
    """Call it with the names of a run's streams."""

    instance: Instance
    plan: Schedule
    options: EngineSettings
    on_grid: bool  # whether a grid has replaced the instance's continuum of actions

    def __call__(
        self, names: tuple[Any, ...], advance: Advance = unwatched, checkpoints: Sequence[int] = ()
    ) -> simulator.Played:
        if self.options.engine == "leap":
            return leap.run(self.instance, self.plan, names, checkpoints, growth=self.options.leap_growth)
        return simulator.run(self.instance, self.plan, names, checkpoints, advance=advance)


def prepare(
    instance: str | Path, policy: str | Path, horizon: int, settings: Mapping[str, object]
) -> tuple[Instance, Schedule]:
    """The first arguments of either engine's `run`."""
    return runner(instance, policy, horizon, settings)[:2]


def runner(
    instance: str | Path | Instance, policy: str | Path | Maker, horizon: int, settings: Mapping[str, object]
) -> Runner:
    """Each setting goes to whichever of the instance, the policy and the engine has that key."""
    for_policy = [key for key in PolicySettings.model_fields if key != "horizon"]
    is_built = isinstance(instance, Instance)
    for_instance = ["tau"] if isinstance(instance, Instance) else [*INSTANCES.find(instance)[0].model_fields]
    known = [*for_instance, *for_policy, *EngineSettings.model_fields]
    for key in settings:
        if is_built and (key not in known or (key == "tau" and not _is_papers(settings[key]))):
            rest = ", ".join(known[1:])
            raise InputError(f"{key}: give an instance's own settings to make_instance. Here set {rest}")
        if key not in known:
            raise unknown("setting", key, known)
    engine, own = _engine(settings), {key: settings[key] for key in settings if key in for_instance}
    chosen = {key: settings[key] for key in settings if key in for_policy}
    choices = validated(PolicySettings, {"horizon": horizon, **chosen})
    is_papers = _is_papers(own.get("tau"))
    own |= {"tau": None} if is_papers else {}
    built = instance if isinstance(instance, Instance) else make_instance(instance, **own)
    built = _warmed_up_as_proved(built, choices) if is_papers else built
    if isinstance(policy, Maker):
        plan = handed_over(make_policy("doo", built, **dict(choices)), policy)
    else:
        plan = make_policy(policy, built, **dict(choices))
    if plan.method and not plan.explores_for and (is_papers or own.get("tau")) and built.warm_up:
        getLogger(__name__).warning(f"warning: {policy} has no warm-up, so tau does not change it")
    played = as_played(built.on_grid() if engine.grid else built, plan)
    if engine.engine == "leap":  # each refuses a run past its limits, before anything compiles
        leap.most_leaps(played, plan, engine.leap_growth)
        if isinstance(plan.radius, FileRadius) and plan.scale:
            plan.radius.check_for_leaps(plan.terms)
    else:
        simulator.most_observations(played, plan)
    for file in [instance] if isinstance(instance, Path) else filter(Path.is_file, built.model.files):
        vouch_for(file)
    if isinstance(policy, Path):
        vouch_for(policy, built)
    return Runner(played, plan, engine, len(played.actions) != len(built.actions))


def _engine(settings: Mapping[str, object]) -> EngineSettings:
    engine = validated(
        EngineSettings, {k: v for k, v in settings.items() if k in EngineSettings.model_fields}
    )
    if engine.engine == "step" and "leap_growth" in settings:
        raise InputError("leap_growth: it sets the length of a leap, so needs engine=leap")
    return engine


def _is_papers(tau: object) -> bool:
    is_word = isinstance(tau, str) and tau[:1].isalpha()
    if is_word and str(tau).lower() != "paper":
        raise InputError(f"tau: should be paper, or a whole number such as 1000 or 1e3 (got {tau!r})")
    return is_word


def _warmed_up_as_proved(instance: Instance, choices: PolicySettings) -> Instance:
    rounds = own_guarantee(instance, float(choices.horizon), choices.delta).warm_up
    if rounds > choices.horizon:
        raise InputError(
            f"tau=paper: on {instance.name} the theorem asks for {rounds:.3g} rounds of warm-up, which is "
            "more than the horizon: use a longer one, with engine=leap"
        )
    return with_warm_up(instance, rounds)
