"""From a model to cases: a posterior for each, or new ones drawn at random."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from inference.analysis.subject import Subject
from inference.engine.batch import Batch
from inference.engine.exact import Exact
from inference.engine.parts import intervened, with_reports
from inference.engine.reading import read
from inference.learning.cases import MISSING, Cases, States
from inference.learning.progress import Progress, quietly
from inference.limits import DATA_CELLS
from inference.network.network import Network
from inference.network.policies import plain
from inference.network.table import Floats


def posteriors(network: Network, cases: Cases, target: str, progress: Progress = quietly) -> Floats:
    """A row for each case, which is NaN if it is impossible. Its own state of `target` is ignored.

    A decision that a case does not give is made at random.
    """
    tables, names = read(plain(network))
    batch = Batch(tables, lambda share: progress(share, "Scoring"))
    DATA_CELLS.check(len(cases) * len(network.unrolled[target].domain), "The scores would have")
    return batch.marginals(cases.states, names.node(target))[1]


def draw(
    network: Network,
    count: int,
    seed: int,
    findings: Mapping[str, Any],
    do: Mapping[str, Any],
    progress: Progress = quietly,
) -> States:
    """Exact and independent draws from the posterior. Decisions follow the best policy."""
    acted = Subject(network, findings, do).network if network.has_decisions else network
    whole, names = read(acted)
    visible, exact = len(names.states), Exact(whole, names, None)
    DATA_CELLS.check(count * visible, "The sample would have")
    evidence = exact.settle(findings, do)[1] if names.targets(findings) else names.encode(findings)
    tables, reports = with_reports(intervened(whole, names.forced(do)), evidence)
    row = np.append(np.maximum(evidence[0], MISSING), [0] * len(reports)).astype(np.int16)
    batch = Batch(tables, lambda share: progress(share, "Sampling"))
    if findings and batch.weigh(row[None])[0] == -np.inf:
        raise exact.impossible(findings, do)
    rows = np.broadcast_to(row, (count, len(row)))
    return batch.complete(rows, np.random.default_rng(seed), alike=True)[:, :visible]
