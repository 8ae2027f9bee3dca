"""Works out every case. Nothing here is random."""

import pandas as pd


def checked_cases(seed: int) -> pd.DataFrame:
    """A row for each hypothesis of each case."""
    # SymPy takes a second to import, which every start of the workflow would pay.
    from . import chen_miao_wang, radii, regret, sections

    cases = [case for part in (radii, regret, sections, chen_miao_wang) for case in part.cases()]
    return pd.DataFrame(row for case in cases for row in case.rows())
