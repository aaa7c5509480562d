"""The benchmark's verdicts, on made-up measurements."""
import unittest
from dataclasses import replace
from pathlib import Path

from bench.baselines import Baseline, scale_up
from bench.exports import Export, Exports
from bench.kinds import Kind
from bench.processes import Cost, Json
from bench.product import CLIPS, Speed, Trained
from bench.report import markdown
from bench.results import MAIN_BUDGET, Results
from bench.scale import Scale, Size, scale_markdown, scale_targets
from bench.targets import targets


def errors(mm: float) -> Json:
    return {f"{name}_mm": mm for name in ("mean", "area_mean", "rms", "p99", "max")}


def evaluated(mm: float, seam_ratio: float | None = 1.1) -> Json:
    seam = {"border_edges": 9, "normals": {"border_degrees": 1, "ratio": seam_ratio}, "crease": {"ratio": 1}}
    return {"model": errors(mm), "skinning": errors(1), "bytes": 5000, "seams": {"patch": seam}}


def by_clip(figures: Json) -> dict[str, Json]:
    return {clip: figures for clip in CLIPS}


RUN = Trained(MAIN_BUDGET, "PC2", Path("model"), 990_000, Cost(50, 26, 300), by_clip(errors(0.1)),
              by_clip(evaluated(0.1)))
PCA = Baseline("pca", 120, False, [{"threshold_mm": 1, "bytes": 1_000_000, **by_clip(errors(0.5))}])
GLB = Export("Rig as GLB", Cost(2, 1, 50), RUN.cost, 0, errors(0.104))
EXPORTS = Exports(Cost(1, 1, 50), 0, [GLB])
LOCAL = Kind("local", 1_512_000, Cost(160, 80, 300), errors(0.228), 50)
SLOW = Baseline("local", 1600, True, [])
GOOD = Results("a processor", 2, by_clip(errors(1)), [RUN], {MAIN_BUDGET: Speed(40, 30, 45, "AVX2")}, [PCA, SLOW],
               {"pca": 1500}, evaluated(0.1), evaluated(1.05), EXPORTS, [LOCAL])


def with_verdict(results: Results, verdict: bool | None) -> list[str]:
    return [target.name for target in targets(results) if target.met is verdict]


class Targets(unittest.TestCase):
    def test_good_results_meet_all(self) -> None:
        self.assertEqual(len(with_verdict(GOOD, True)), len(targets(GOOD)))

    def test_each_shortfall_misses_its_own_target(self) -> None:
        spoiled = {
            "size": replace(GOOD, trained=[replace(RUN, bytes=1_000_001)]),
            "test_motion": replace(GOOD, trained=[replace(RUN, scores=by_clip(errors(0.13)),
                                                          evals=by_clip(evaluated(0.13)))]),
            "score.py": replace(GOOD, trained=[replace(RUN, evals=by_clip(evaluated(0.103)))]),
            "seam": replace(GOOD, trained=[replace(RUN, evals=by_clip(evaluated(0.1, None)))]),
            "CPU time": replace(GOOD, baselines=[PCA, replace(PCA, train_cpu_s=99)]),
            "cores": replace(GOOD, trained=[replace(RUN, cost=Cost(50, 49, 300))]),
            "memory": replace(GOOD, trained=[replace(RUN, cost=Cost(50, 26, 400))]),
            "reference": replace(GOOD, speeds={MAIN_BUDGET: Speed(45, 30, 45, "AVX2")}),
            "ONNX": replace(GOOD, onnx_us={"pca": 999}),
            "frames seen": replace(GOOD, dem_bones_seen=evaluated(0.21)),
            "unseen": replace(GOOD, dem_bones_unseen=evaluated(1.11)),
            "`local`: size": replace(GOOD, kinds=[replace(LOCAL, bytes=1_512_001)]),
            "`local`: `test_poses`": replace(GOOD, kinds=[replace(LOCAL, scores=errors(0.229))]),
            "`local` training": replace(GOOD, baselines=[PCA, replace(SLOW, train_cpu_s=1599)]),
            "GLB": replace(GOOD, exports=replace(EXPORTS, others=[replace(GLB, scores=errors(0.106))])),
            "warnings": replace(GOOD, exports=replace(EXPORTS, clean_warnings=1)),
            "training's time": replace(GOOD, exports=replace(EXPORTS, clean_check=Cost(5.1, 3, 50))),
        }
        for word, results in spoiled.items():
            with self.subTest(word):
                (missed,) = with_verdict(results, False)
                self.assertIn(word, missed)
                self.assertEqual(markdown(results, targets(results), "").count("**not met**"), 1)

    def test_each_shortfall_at_scale_misses_its_own_target(self) -> None:
        full, tenth = Size(200_000, 12_500, Cost(1200, 600, 3000), 2, 0.2), Size(0, 0, Cost(100, 50, 300), 2, 0.2)
        quicker = replace(tenth, cost=Cost(99, 50, 300))
        good = Scale(30, full, tenth, tenth)
        self.assertNotIn("not met", scale_markdown(good, ""))
        for word, scale in {"frames": replace(good, fewer_frames=quicker),
                            "vertices": replace(good, fewer_vertices=quicker),
                            "memory": replace(good, full=replace(full, cost=Cost(1200, 600, 4000))),
                            "Error": replace(good, full=replace(full, model_mm=1.1))}.items():
            (missed,) = (target.name for target in scale_targets(scale) if not target.met)
            self.assertIn(word, missed)

    def test_ratios_to_absent_baselines_are_not_measured(self) -> None:
        self.assertEqual(len(with_verdict(replace(GOOD, baselines=[], onnx_us={}), None)), 3)

    def test_scaling_up_counts_the_set_up_once(self) -> None:
        self.assertAlmostEqual(scale_up((50, 250), (30, 70)), 20 + 0.2 * 5000)
