"""Gathers small tasks into jobs, since each job takes a second or two to start."""

from collections.abc import Callable, Iterable, Iterator

from regretlab.pipeline.tasks import Task

CUSTOMERS_A_JOB = 15 * 10**7  # on the step engine


def in_jobs(
    tasks: Iterable[Task],
    most: float,
    size: Callable[[Task], int] = lambda task: len(task.settings["replicates"]),
) -> Iterator[list[Task]]:
    """Each job takes tasks in order, while their sizes (by default, their runs) come to at most this."""
    job: list[Task] = []
    for task in tasks:
        if job and sum(map(size, [*job, task])) > most:
            yield job
            job = []
        job.append(task)
    yield job
