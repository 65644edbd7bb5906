"""`footprint`: find conserved elements in alignments, and the motifs that they hold."""

import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

import numpy as np

from motifsmith.analysis.compare import name_motifs
from motifsmith.analysis.footprint.conservation import Loci, measure_conservation
from motifsmith.analysis.footprint.neutral import Neutral
from motifsmith.analysis.footprint.orthologues import with_conserved_sites
from motifsmith.analysis.footprint.trees import Tree
from motifsmith.api.evidence import gather_evidence
from motifsmith.api.inputs import BackgroundLike, Reader
from motifsmith.api.motifs import MotifsLike, read_known
from motifsmith.api.results import RESULT_FILES, save
from motifsmith.core.arrays import Array
from motifsmith.core.errors import DataError, UsageError
from motifsmith.core.execution import Progress, no_progress, thread_pool
from motifsmith.core.result import Result
from motifsmith.core.sites import Sites
from motifsmith.discovery import pipeline
from motifsmith.discovery.methods import MethodOptions, choose_method
from motifsmith.discovery.settings import NARROWEST, WIDEST, Settings, parse_width
from motifsmith.discovery.site_prior import parse_site_prior
from motifsmith.formats.aligned import FOLDER_SUFFIXES, Block, parse_alignment, project, uncompressed_name
from motifsmith.formats.files import PathName, check_output, display_name
from motifsmith.formats.newick import format_newick, parse_newick
from motifsmith.formats.tracks import format_bedgraph, format_elements

TRACK_FILES = ("conserved.bed", "conservation.bedGraph", "neutral.nwk")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Footprint(Result):
    """The motifs of the reference species, and its conservation.

    Attributes:
        elements: conserved stretches. The score of each is -log10 of the p-value of its best window.
        scores: for each locus, -log10 of the p-value of the window centred on each letter.
    """

    neutral: Neutral
    elements: Sites
    scores: list[Array]

    def save(self, folder: PathName) -> None:
        tracks = format_elements(self.elements, self.sequences), format_bedgraph(self.scores, self.sequences)
        save(self, folder, dict(zip(TRACK_FILES, (*tracks, format_newick(self.neutral.tree)), strict=True)))


def footprint(
    alignments: PathName | Iterable[PathName],
    *,
    tree: PathName | None = None,
    output: PathName | None = None,
    reference: str | None = None,
    window: int = 15,
    fdr: float = 0.05,
    all_sites: bool = False,
    motifs: int | None = None,
    evalue: float = 0.05,
    width: int | str | tuple[int, int] = (NARROWEST, WIDEST),
    sites: str = "auto",
    shape: str = "auto",
    model: str = "matrix",
    known: MotifsLike | None = "auto",
    strand: str = "auto",
    background: BackgroundLike | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = no_progress,
    **options: Unpack[MethodOptions],
) -> Footprint:
    """Test windows for slow evolution, then discover motifs in the reference with conservation as a prior.

    Args:
        alignments: aligned FASTA with a file per locus, or MAF; or folders of them.
        tree: a Newick file, or its text. Without it, the tree is estimated.
        output: a folder for the output files. Nothing is written without it.
        reference: the species whose coordinates and letters are used. By default, the first.
        window: the letters that are tested together.
        fdr: the false discovery rate among the windows that make up the elements.
        all_sites: keep also the sites that the other species speak against.

    The other arguments are those of `discover`.
    """
    if unknown := options.keys() - MethodOptions.__annotations__.keys():
        raise TypeError(f"footprint() got an unexpected keyword argument {min(unknown)!r}")
    if not 1 <= window <= 10**6:
        raise UsageError(f"--window must be from 1 to 1,000,000 letters, not {window}")
    if not 0 < fdr < 1:
        raise UsageError(f"--fdr must lie between 0 and 1, not {fdr}")
    widths = parse_width(width)
    settings = Settings(motifs, evalue, *widths, parse_site_prior(sites), shape, model, seed)
    method, method_parameters = choose_method(options)
    paths = _files([alignments] if isinstance(alignments, str | os.PathLike) else alignments)
    if output is not None:
        check_output(output, (*RESULT_FILES, *TRACK_FILES), [*paths, tree])
    with thread_pool(threads) as executor:
        progress("reading", 0.0)
        reader = Reader()
        loci, given_tree = read_loci(reader, paths, tree, reference)
        evidence, _ = gather_evidence(reader, loci.reference, {"strand": strand, "background": background}, seed)
        known_motifs, known_label = read_known(known, loci.reference.alphabet, reader)
        progress("measuring conservation", 0.0)
        conservation = measure_conservation(loci, given_tree, window, fdr, np.random.default_rng(seed), executor)
        found = pipeline.run(replace(evidence, position_prior=conservation.prior), settings, method, executor, progress)
    neutral, found = conservation.neutral, replace(found, motifs=name_motifs(found.motifs, known_motifs))
    if not all_sites:
        kept = [with_conserved_sites(motif, loci, neutral) for motif in found.motifs]
        if lost := sum(len(motif.sites) - len(rest.sites) for motif, rest in zip(found.motifs, kept, strict=True)):
            reader.notes.append(f"{lost:,} sites that are not conserved left out (--all-sites keeps them)")
        found = replace(found, motifs=kept)
    parameters = {
        **{"reference": loci.species[0], "window": window, "fdr": fdr, "motifs": motifs, "evalue": evalue},
        **{"width": list(widths), "sites": sites, "shape": shape, "model": model, "seed": seed, **method_parameters},
        **{"neutral_tree": format_newick(neutral.tree).strip(), "kappa": neutral.kappa, "all_sites": all_sites},
        "known": known_label,
    }
    sources = [source for source in reader.sources if source.role != "sequences"]
    found = replace(found, parameters=parameters, sources=sources, notes=reader.notes + found.notes)
    scores = [part[:-1] for part in np.split(conservation.scores, loci.reference.offsets[1:-1])]
    result = Footprint(**vars(found), neutral=neutral, elements=conservation.elements, scores=scores)
    if output is not None:
        result.save(output)
    return result


def _files(given: Iterable[PathName]) -> list[PathName]:
    """A folder stands for the alignments in it, by name."""
    paths: list[PathName] = []
    for path in given:
        if not Path(path).is_dir():
            paths.append(path)
        elif inside := sorted(filter(_is_alignment, Path(path).iterdir())):
            paths += inside
        else:
            raise DataError(f"{path} holds no file ending in {', '.join(FOLDER_SUFFIXES)}; name the files instead")
    if not paths:
        raise UsageError("give at least one alignment")
    return paths


def _is_alignment(path: Path) -> bool:
    return uncompressed_name(path).suffix.lower() in FOLDER_SUFFIXES and not path.name.startswith(".")


def read_loci(
    reader: Reader, paths: list[PathName], given: PathName | None, reference: str | None
) -> tuple[Loci, Tree | None]:
    """The loci, and the tree of just their species."""
    tree, name = None, "the tree"
    if isinstance(given, str) and given.lstrip().startswith("(") and not os.path.exists(given):  # noqa: PTH110 (long names)
        tree = parse_newick(given.encode(), name)
    elif given is not None:
        name = display_name(given)
        tree = parse_newick(reader.content(given, "tree"), name)
    known = frozenset(tree.names if tree else ())
    blocks = [block for path in paths for block in _blocks(reader, path, known)]
    if tree and not known >= (species := {row.species for block in blocks for row in block.rows}):
        raise DataError(
            f"not in {name}: {', '.join(sorted(species - known))}. The alignments have {', '.join(sorted(species))}; "
            f"the tree has {', '.join(sorted(known))}. Make the names agree, or leave out --tree"
        )
    loci, notes = project(blocks, reference)
    reader.notes += notes
    tree = tree and tree.pruned(loci.species)
    if tree and not tree.has_lengths:
        reader.notes.append(f"{name} lacks branch lengths, so they were estimated")
    return loci, tree


def _blocks(reader: Reader, path: PathName, known: Collection[str]) -> list[Block]:
    with reader.text(path, "alignment") as (start, text, file):
        return parse_alignment(start, text, file.name, known)
