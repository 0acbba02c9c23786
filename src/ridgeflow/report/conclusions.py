"""Tries each of the survey's conclusions on a run."""

from dataclasses import dataclass
from itertools import product

import pandas as pd

from ridgeflow.report.claims import CLAIMS, Claim
from ridgeflow.report.evidence import Evidence, Untestable
from ridgeflow.report.published import SOURCES
from ridgeflow.report.results import Results

HOLDS, FAILS, UNTESTABLE = "holds", "does not hold", "not testable"
NOT_CLAIMED = "the survey's own table is an exception here"


@dataclass(frozen=True)
class Trial:
    databases: str
    verdict: str
    evidence: str
    calibration: str = ""


@dataclass(frozen=True)
class Conclusion:
    claim: Claim
    trials: list[Trial]

    @property
    def verdict(self) -> str:
        """It holds if it does wherever it could be tested."""
        verdicts = {trial.verdict for trial in self.trials}
        return next(one for one in (FAILS, HOLDS, UNTESTABLE) if one in verdicts)

    @property
    def calibration(self) -> str:
        return max(trial.calibration for trial in self.trials)


def conclude(databases: list[Results]) -> list[Conclusion]:
    if not (scoring := databases[0].scoring).is_surveys:
        unlike = Trial("", UNTESTABLE, f"needs the survey's scoring, not {scoring.name}")
        return [Conclusion(claim, [unlike]) for claim in CLAIMS]
    ours = {one: _evidence(one) for one in databases}
    theirs = {key: Evidence(source.methods, source.ensembles) for key, source in SOURCES.items()}
    conclusions = []
    for claim in CLAIMS:
        choices = [[one for one in databases if one.source == SOURCES[key]] for key in claim.across]
        trials = [_trial(claim, chosen, ours, theirs) for chosen in product(*(choices or [databases]))]
        lacking = [SOURCES[key].title for key, found in zip(claim.across, choices, strict=True) if not found]
        absent = Trial("", UNTESTABLE, f"needs a counterpart of {' and '.join(lacking)}")
        conclusions.append(Conclusion(claim, trials or [absent]))
    return conclusions


def conclusion_sheet(conclusions: list[Conclusion]) -> pd.DataFrame:
    return pd.DataFrame(
        {"conclusion": one.claim.text, "section": one.claim.section, "overall": one.verdict} | vars(trial)
        for one in conclusions
        for trial in one.trials
    )


def _trial(
    claim: Claim, chosen: tuple[Results, ...], ours: dict[Results, Evidence], theirs: dict[str, Evidence]
) -> Trial:
    names = ", ".join(one.title for one in chosen)
    try:
        holds, evidence = claim.test(*(ours[one] for one in chosen))
    except Untestable as reason:
        return Trial(names, UNTESTABLE, str(reason))
    published = [theirs[one.source.key] for one in chosen if one.source]
    if published and not claim.test(*published)[0]:
        return Trial(names, UNTESTABLE, f"{NOT_CLAIMED}; ours: {evidence}")
    calibration = claim.calibration if any(one.calibrated for one in chosen) else ""
    return Trial(names, HOLDS if holds else FAILS, evidence, calibration)


def _evidence(results: Results) -> Evidence:
    named = results.ensembles.reset_index().query("survey_members != ''")
    ensembles = named.set_index(["survey_members", "rule"])
    return Evidence(results.methods, ensembles[~ensembles.index.duplicated()])
