"""The results as Markdown, for docs/performance.md."""
from typing import Sequence

from .exports import Export
from .processes import Json
from .results import Results
from .targets import ERROR_LIMITS_MM, Target, label, main_run

VERDICTS = {True: "met", False: "**not met**", None: "not measured"}


def table(title: str, heads: Sequence[str], rows: Sequence[Sequence[str]], note: str = "") -> str:
    lines = ["| " + " | ".join(row) + " |" for row in (heads, *rows)]
    lines.insert(1, "|---|" + "--:|" * (len(heads) - 1))
    return "\n\n".join(filter(None, (f"## {title}", "\n".join(lines), note)))


def _errors(results: Results) -> str:
    def row(name: str, size: int, scores: Json) -> list[str]:
        errors = [f"{scores[clip][figure + '_mm']:.3f}" for clip, figure, _ in ERROR_LIMITS_MM]
        return [name, f"{size / 1000:,.0f}", *errors]

    rows = [row("Skinning alone", 0, results.skinning)]
    rows += [row(f"Supple, {label(run)}", run.bytes, run.scores) for run in results.trained]
    budgets = {run.budget_bytes for run in results.trained}
    for baseline in filter(lambda baseline: baseline.sizes, results.baselines):
        nearest = [min(baseline.sizes, key=lambda size: int(abs(size["bytes"] - budget))) for budget in budgets]
        rows += [row(f"`{baseline.recipe}`, threshold {size['threshold_mm']:g} mm", size["bytes"], size)
                 for size in baseline.sizes if size in nearest or size is baseline.sizes[0]]
    heads = ["Model", "kB", *(f"`{clip}` {figure.replace('_', ' ')}" for clip, figure, _ in ERROR_LIMITS_MM)]
    return table("Error on `body`", heads, rows, "In millimetres, by the yardstick's `score.py`.")


def _seams(results: Results) -> str:
    def ratio(error: Json) -> str:
        return "infinite" if error["ratio"] is None else f"{error['ratio']:.2f}"

    rows = [[f"{label(run)}, {part} borders", f"{seam['border_edges']:,}", f"{seam['normals']['border_degrees']:.3f}",
             ratio(seam["normals"]), ratio(seam["crease"])]
            for run in results.trained if run.source == "PC2"
            for part, seam in run.evals["test_poses"]["seams"].items()]
    return table("Seams", ["Model", "Edges", "Error in normals, °", "Ratio, normals", "Ratio, crease"], rows,
                 "On `test_poses`. A ratio is the error at border edges over that at the edges beside them.")


def _training(results: Results) -> str:
    rows = [[f"Supple, {label(run)}", f"{run.cost.cpu_s:.1f}", f"{run.cost.wall_s:.1f}", f"{run.cost.peak_mb:.0f}"]
            for run in results.trained]
    rows += [[f"`{baseline.recipe}`" + (", scaled up from two short runs" if baseline.scaled_up else ""),
              f"{baseline.train_cpu_s:,.0f}", "", ""] for baseline in results.baselines]
    return table("Training", ["Model", "CPU s", "Wall s", "Peak MB"], rows,
                 "Peak memory counts shared libraries too. Baselines train on one thread.")


def _speed(results: Results) -> str:
    rows = [[f"Supple, {budget // 1000:,} kB: pose to deltas", f"{speed.deform_us:.1f}"]
            for budget, speed in results.speeds.items()]
    speed = next(iter(results.speeds.values()))
    rows.append(["`supple_skin`, with deltas", f"{speed.skin_us:.1f}"])
    if speed.reference_skin_us is not None:
        rows.append(["Reference skinning", f"{speed.reference_skin_us:.1f}"])
    rows += [[f"`{recipe}` in ONNX Runtime: pose to deltas", f"{us:,.0f}"] for recipe, us in results.onnx_us.items()]
    return table("Playing", ["Work", "µs"], rows,
                 "Medians on one thread. The largest model, the reference and the baselines take turns, since a shared "
                 f"machine's speed drifts: compare ratios. Supple's kernels: {speed.instruction_set}.")


def _dem_bones(results: Results) -> str:
    rows = [[name, f"{result['bytes'] / 1000:,.0f}", f"{result['skinning']['mean_mm']:.4f}",
             f"{result['model']['mean_mm']:.4f}"]
            for name, result in (("Trained and scored on all", results.dem_bones_seen),
                                 ("Trained on 0:319, scored on 320:399", results.dem_bones_unseen))]
    return table("The Maya pair of Dem Bones", ["Frames", "kB", "Skinning, mean mm", "Model, mean mm"], rows)


def _exports(results: Results) -> str:
    clean, exports = main_run(results), results.exports
    runs = [Export("As the yardstick has it", exports.clean_check, clean.cost, exports.clean_warnings,
                   clean.scores["test_poses"]), *exports.others]
    rows = [[run.name, f"{run.scores['mean_mm']:.4f}", f"{run.scores['area_mean_mm']:.4f}", f"{run.check.cpu_s:.2f}",
             f"{run.train.cpu_s:.1f}"] for run in runs]
    return table("Other exports of `body`", ["Export", "Mean mm", "Area mean mm", "`check`, CPU s", "`train`, CPU s"],
                 rows, "Models of 1 MB on `test_poses`, with no option that says how the files differ.")


def _kinds(results: Results) -> str:
    rows = [[f"`{kind.name}`", f"{kind.bytes / 1000:,.0f}",
             *(f"{kind.scores[figure + '_mm']:.3f}" for figure in ("mean", "area_mean", "p99")),
             f"{kind.cost.cpu_s:.1f}", f"{kind.deform_us:.1f}"] for kind in results.kinds]
    heads = ["Kind", "kB", "Mean mm", "Area mean mm", "p99 mm", "Training, CPU s", "Pose to deltas, µs"]
    return table("Kinds of model", heads, rows, "With default settings, on `test_poses`.")


def targets_table(targets: list[Target]) -> str:
    rows = [[target.name, "" if target.value is None else f"{target.value:.4g}",
             f"{target.relation} {target.limit:g}", VERDICTS[target.met]] for target in targets]
    return table("Targets", ["Target", "Measured", "Limit", "Result"], rows)


def markdown(results: Results, targets: list[Target], command: str) -> str:
    head = (f"Measured by `{command}` on {results.processor}, with {results.cores} cores. The baselines follow "
            "publicly documented recipes; they are no vendor's product.")
    sections = [section(results) for section in (_errors, _kinds, _seams, _training, _speed, _dem_bones, _exports)]
    return "\n\n".join([head, *sections, targets_table(targets)])
