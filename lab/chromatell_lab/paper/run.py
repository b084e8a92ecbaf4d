"""`chromatell paper`: every study, in the order in which they depend on each other."""

import sys
from collections.abc import Sequence
from pathlib import Path

import pywt
from tqdm import tqdm

from chromatell.errors import SetupError
from chromatell_lab.paper import choices, sets
from chromatell_lab.paper import results as named
from chromatell_lab.paper.contest import Contest
from chromatell_lab.paper.densities import channel_densities
from chromatell_lab.paper.gauge import Gauge
from chromatell_lab.paper.methods import (
    Method,
    fid,
    product_model,
    readings,
    size_alone,
)
from chromatell_lab.paper.results import Results
from chromatell_lab.paper.samples import Split, first_of_each
from chromatell_lab.paper.treatments import LARGE, SMALL

# Pictures of each class. The main study takes all; these caps keep the rest to about an hour of one core.
_CONTROL_FITTED = 500
_GENERATOR_FITTED = 100
_REFITTED, _DAMAGED = 20, 40  # at each level of damage


def run_studies(
    corpus: Path,
    tables: Sequence[Path],
    cache: Path,
    model: Path,
    seed: int,
    limit: int | None,
    wavelets: Sequence[str],
    no_rivals: bool,
) -> Results:
    # All that can be refused comes first, and not an hour in.
    if unknown := set(wavelets) - set(pywt.wavelist(kind="discrete")):
        raise SetupError(f"PyWavelets has no discrete wavelet named {', '.join(sorted(unknown))}.")
    images, gauge = sets.Corpus(corpus, tables, seed, limit), Gauge(cache)
    main, every_copy, full_size = map(images.split, (sets.MAIN, sets.EVERY_COPY, sets.FULL_SIZE))
    unseen, generators = Split(main.fitted, images.unseen_faces()), _generator_splits(images)
    rivals = {} if no_rivals else _rivals(gauge, seed)
    product, model_version = product_model(gauge, model)

    candidates, choice_split = readings(list(dict.fromkeys(wavelets))), choices.halves(main.fitted)
    trials = [choices.try_reading(gauge, one, choice_split) for one in tqdm(candidates, "Wavelet and FNCC")]
    reading = max(trials, key=lambda trial: trial.merit).reading
    methods = {named.FID: fid(gauge, reading), **rivals, named.SIZE: size_alone(gauge)}
    contest = Contest(gauge, candidates, methods, product)
    control = main.capped(_CONTROL_FITTED)
    faces = {
        named.PAPERS: main,
        named.EVERY: every_copy,
        named.SHRUNK: control.treated(SMALL),
        named.UNSHRUNK: full_size.balanced().treated(LARGE),
        named.UNSEEN: unseen,
        named.UNSEEN_SHRUNK: Split(control.fitted, unseen.scored).treated(SMALL),
    }
    print("Densities, statistics and levels", file=sys.stderr)
    level_split = choices.level_split(main)
    damage_split = Split(first_of_each(main.fitted, _REFITTED), first_of_each(main.scored, _DAMAGED))
    return Results(
        seed=seed,
        model_version=model_version,
        choice_split=choice_split,
        trials=trials,
        reading=reading,
        densities={
            name: channel_densities(gauge, reading.wavelet, split.fitted + split.scored)
            for name, split in ((named.PAPERS, choice_split), (named.SHRUNK, choice_split.treated(SMALL)))
        },
        statistics=choices.try_statistics(gauge, reading, choice_split),
        level_split=level_split,
        levels=choices.try_levels(gauge, reading, level_split),
        faces={
            name: contest.compare(
                split,
                rivals=name != named.EVERY,
                retune=name in named.CONTROLS,
                product=name == named.UNSEEN,
            )
            for name, split in tqdm(faces.items(), "Main study and controls")
        },
        damage_split=damage_split,
        robustness=contest.robustness(main.fitted, damage_split),
        generators={
            name: contest.against_celeba(
                split, main, in_paper=name in sets.OTHER_GANS, product=name in sets.NEW_TO_PRODUCT
            )
            for name, split in tqdm(generators.items(), "Other generators")
        },
        missing=[name for name in sets.GENERATORS if name not in generators],
    )


def _generator_splits(images: sets.Corpus) -> dict[str, Split]:
    splits = {}
    for name, sources in sets.GENERATORS.items():
        try:
            splits[name] = images.split(sources).capped(_GENERATOR_FITTED)
        except sets.MissingSourceError as error:
            print(f"Left out {name}: {error}", file=sys.stderr)
    return splits


def _rivals(gauge: Gauge, seed: int) -> dict[str, Method]:
    try:
        from chromatell_lab.paper.rivals.autogan import autogan
        from chromatell_lab.paper.rivals.fakespotter import fakespotter
    except ModuleNotFoundError as error:
        raise SetupError(
            f"AutoGAN and FakeSpotter need {error.name}. Install the `lab` extra, or pass --no-rivals."
        ) from error
    return dict(zip(named.RIVALS, (autogan(gauge, seed), fakespotter(gauge, seed)), strict=True))
