"""Nested cross-validation of predictors of people's times, and the correlations that judge it.

The outer loop leaves out each pair of puzzles, and asks which of the two is harder. Predictions
from different fits are never compared: each fit leans away from the puzzles that it did not see,
which at equal par would rank them backwards.
"""

from itertools import combinations

import numpy as np
from scipy.stats import rankdata

RESAMPLES = 2000


def tournaments(par, efforts, times, choices):
    """Rank the puzzles out of sample, once for each of `choices` and each column of `times`.

    `efforts` is [candidate, puzzle], and a choice is a list of candidates. Without each pair, every
    candidate is fitted by least squares beside the logarithm of par, and the one with the least
    leave-one-out error orders the pair. Gives the pairs that each puzzle is the harder of, as
    [choice, puzzle, column], and how often each candidate was picked for the first column.
    """
    terms = np.stack(np.broadcast_arrays(1.0, np.log(par), efforts), axis=2)
    columns = np.arange(times.shape[1])
    harder = np.zeros((len(choices), *times.shape))
    picked = np.zeros((len(choices), len(efforts)), int)
    for one, other in combinations(range(len(par)), 2):
        rest, known = np.delete(terms, [one, other], 1), np.delete(times, [one, other], 0)
        inverse = np.linalg.pinv(rest)
        weights = inverse @ known
        unexplained = 1 - np.einsum("cpt,ctp->cp", rest, inverse)
        misses = known - rest @ weights
        errors = np.einsum("cpk,cpk,cp->ck", misses, misses, np.maximum(unexplained, 1e-9) ** -2)
        gaps = np.einsum("ct,ctk->ck", terms[:, one] - terms[:, other], weights)
        for number, candidates in enumerate(choices):
            best = np.asarray(candidates)[errors[candidates].argmin(axis=0)]
            share = (1 + np.sign(gaps[best, columns])) / 2
            harder[number, one] += share
            harder[number, other] += 1 - share
            picked[number, best[0]] += 1
    return harder, picked


def agreement(predicted, times, par):
    """Spearman's correlation overall, and at equal par, along the last axis.

    For the second, ranks are taken within each par, scaled by its number of puzzles, and pooled.
    """
    groups = [par == each for each in np.unique(par)]

    def ranks(values, groups):
        parts = [rankdata(values[..., group], axis=-1) / (group.sum() + 1) for group in groups]
        return np.concatenate(parts, axis=-1) - 0.5

    def correlation(groups):
        ours, theirs = ranks(predicted, groups), ranks(times, groups)
        spread = np.sqrt((ours**2).sum(-1) * (theirs**2).sum(-1))
        return (ours * theirs).sum(-1) / np.where(spread > 1e-9, spread, np.inf)

    return np.array([correlation([par > 0]), correlation(groups)])


def within_par(par, count, replace):
    """[draw, place]: a puzzle of the same par as the one in that place. Always the same draws."""
    rng, drawn = np.random.default_rng(1), np.empty((count, len(par)), int)
    for each in np.unique(par):
        group = np.flatnonzero(par == each)
        drawn[:, group] = [rng.choice(group, len(group), replace) for _ in range(count)]
    return drawn


def resampled(predicted, times, par):
    """[overall or at equal par, sample]: the agreement on these puzzles, then on resamples."""
    drawn = np.vstack([np.arange(len(par)), within_par(par, RESAMPLES, replace=True)])
    return agreement(predicted[drawn], times[drawn], par)
