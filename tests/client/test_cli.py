"""The facet command, through a real server."""

import contextlib
import os
import pty
import re
import subprocess
from pathlib import Path

import laspy
import numpy as np
import pytest
from support import FACE_SIZES, Server, assert_corner_labels, corner, read_json, read_pcd, run, write_pcd

from facet import protocol


@pytest.fixture
def facet(server):
    return lambda command, *words, code=0: run("facet", command, *words, "--server", server.address, code=code)


def labels_of(facet, *words):
    return np.array(facet("segment", *words, "--labels", "-").stdout.split(), int)


def test_every_output_through_a_private_server(scan):
    outputs = ["--labels", "l.txt", "--json", "r.json", "-o", "o.pcd", "--normals", "n.txt", "--saliencies", "s.txt"]
    assert "7803 points, 3 regions, 3 edges" in run("facet", "segment", scan, *outputs, "--with-normals").stdout
    labels = np.loadtxt("l.txt", int)
    assert_corner_labels(labels)

    result = read_json("r.json")
    assert result["backend"] in ("cpu", "cuda") and result["timings_ms"]["total"] > 0
    assert result["score"].keys() >= {"nic", "aic"}
    assert [(edge["a"], edge["b"]) for edge in result["edges"]] == [(1, 2), (1, 3), (2, 3)]
    assert [region["points"] for region in result["regions"]] == [np.sum(labels == i) for i in (1, 2, 3)]
    floor = result["regions"][0]
    assert (floor["id"], floor["planar"], floor["kind"]) == (1, True, "level")
    assert [*floor["normal"], floor["offset"], floor["rms"]] == pytest.approx([0, 0, 1, 1, 0.002], abs=0.002)
    assert [*floor["centroid"], floor["area"]] == pytest.approx([0.5, 0.5, -1, 9], rel=0.1)

    cloud = read_pcd("o.pcd")[0]
    np.testing.assert_array_equal(cloud["y"], corner()[:, 1])
    np.testing.assert_array_equal(cloud["label"], labels)
    assert len(np.unique(cloud["rgb"].view("u4"))) == len(np.unique(labels))
    np.testing.assert_array_equal(cloud["normal_z"], np.loadtxt("n.txt", np.float32)[:, 2])
    np.testing.assert_array_equal(cloud["plate"], np.loadtxt("s.txt", np.float32)[:, 1])
    assert np.median(cloud["normal_z"][labels == 1]) > 0.99


def test_flags_are_echoed(facet, scan):
    values = dict(
        unit="cm",
        outliers="object",
        beta=0.002,
        min_log_trees=7,
        sample_spacing=0.0006,
        scale=0.001,
        neighbours=9,
        words=5,
        distance="by_angle",
        merge_threshold=33,
        min_region_points=11,
        refine="off",
        noise=0.00003,
        psi=0.25,
        seed=4,
    )
    flags = [word for name, value in values.items() for word in ("--" + name.replace("_", "-"), value)]
    facet("segment", scan, *flags, "--viewpoint", "-0.5,0,1", "--up", "-2,0,0", "--json", "r.json")
    used = read_json("r.json")["parameters"]
    assert {name: used[name] for name in values} == pytest.approx({**values, "refine": False})
    assert (used["viewpoint"], used["up"]) == ([-0.5, 0, 1], [-1, 0, 0])


@pytest.mark.parametrize("message", ["Options", "NavigationOptions", "Robot"])
def test_every_option_has_a_flag_that_sets_it(facet, scan, message):
    def echo(*flags):
        facet("segment", scan, "--max-gap", 0.2, *flags, "--json", "r.json")
        used = read_json("r.json")["parameters"]
        return {"Options": used, "NavigationOptions": used["navigation"], "Robot": used["navigation"]["robot"]}[message]

    renamed = {"type": "--robot", "width": "--robot-width", "height": "--robot-height"}
    defaults, expected, flags = echo(), {}, []
    for field in protocol.message_class(message).DESCRIPTOR.fields:
        default = defaults.get(field.name, 0)
        if field.message_type or isinstance(default, list):
            continue
        if field.enum_type:
            value = word = next(value.name for value in field.enum_type.values if value.name != default)
        elif field.type == field.TYPE_BOOL:
            value, word = not default, "off" if default else "on"
        else:
            value = word = (0.75 * default or 0.25) if field.type == field.TYPE_DOUBLE else abs(default - 1)
        expected[field.name] = value
        flags += [renamed.get(field.name, "--" + field.name.replace("_", "-")), word]
    used = echo(*flags)
    assert expected and {name: used[name] for name in expected} == pytest.approx(expected)


def test_help_gives_each_options_unit_meaning_and_default():
    text = " ".join(run("facet", "segment", "--help").stdout.split())
    assert "--max-slope DEGREES The steepest slope it can stand on. Default: 20 wheeled, 30 legged." in text
    assert "--psi NUMBER The weight of the region count in S_AIC. Default: 0.1." in text
    assert re.search(r"--refine on\|off Whether [^-]* Default: on\.", text)
    assert "--outliers scene|object|off What" in text and "--words N How" in text


@pytest.mark.parametrize(("stated", "given"), [("0 0 0", False), ("0.5 0 0.25", True)])
def test_a_files_viewpoint_is_given_unless_zero(facet, stated, given):
    write_pcd("scan.pcd", corner(), stated)
    facet("segment", "scan.pcd", "--json", "r.json")
    used = read_json("r.json")["parameters"]
    assert (used["viewpoint"] != [] and "viewpoint" not in used["assumed"]) == given
    assert not given or used["viewpoint"] == [0.5, 0, 0.25]


def test_text_gives_the_labels_of_binary(facet, scan):
    rows = (f"{z!r};{x!r};{y!r}".replace(".", ",") for x, y, z in corner().tolist())
    Path("scan.csv").write_text("\ufeffHall 3\r\n\r\nZ;X;Y\r\n" + "\r\n".join(rows))
    np.testing.assert_array_equal(labels_of(facet, "scan.csv"), labels_of(facet, scan))


@pytest.mark.parametrize("suffix", ["las", "laz"])
@pytest.mark.parametrize(("version", "point_format"), [("1.2", 0), ("1.2", 3), ("1.3", 1), ("1.4", 6), ("1.4", 8)])
def test_las_keeps_its_millimetres_and_fields(facet, suffix, version, point_format):
    header = laspy.LasHeader(version=version, point_format=point_format)
    header.scales, header.offsets = [0.001] * 3, [536000, 6582000, 0]
    header.add_extra_dim(laspy.ExtraBytesParams("echo width", "i2"))
    las = laspy.LasData(header)
    las.xyz = corner()[:-3] + np.array([536384.391, 6582454.002, 55.213])
    names = {"intensity", "return_number", "classification", "point_source_id", "gps_time", "blue", "nir", "echo width"}
    names &= set(las.point_format.dimension_names)
    for seed, name in enumerate(sorted(names)):
        las[name] = np.random.default_rng(seed).integers(0, 8, len(las.x))
    las.write(f"in.{suffix}")
    if (
        suffix == "laz"
        and "add-laszip" in subprocess.run(["facet", "segment", "in.laz"], capture_output=True, text=True).stderr
    ):
        pytest.skip("this build has no LASzip")

    facet("segment", f"in.{suffix}", "-o", "out.pcd")
    cloud = read_pcd("out.pcd")[0]
    for name in names | {"x", "y", "z"}:
        np.testing.assert_allclose(cloud[name.replace(" ", "_")], np.array(las[name]), rtol=0, atol=1e-6, err_msg=name)
    whole = Path(f"in.{suffix}").read_bytes()
    if suffix == "laz":
        table = int.from_bytes(whole[int.from_bytes(whole[96:100], "little") :][:8], "little")
        Path("bad.laz").write_bytes(whole[: table + 7] + b"\xff" + whole[table + 8 :])
        assert "chunk table is corrupt" in facet("segment", "bad.laz", code=1).stderr
    Path(f"cut.{suffix}").write_bytes(whole[: len(whole) // 2])
    assert f"cut.{suffix}: truncated at byte" in facet("segment", f"cut.{suffix}", code=1).stderr


def test_a_bad_file_does_not_stop_a_folder(facet):
    Path("in").mkdir()
    for i in range(6):
        write_pcd(f"in/{i}.pcd", corner()[100 * i :])
    Path("in/2.pcd").write_bytes(Path("in/2.pcd").read_bytes()[:5000])
    np.savetxt("in/0.xyz", corner()[1000:])
    for _ in range(2):  # The second run must not take the first one's outputs for clouds.
        done = facet("segment", "in", "--out-dir", "in", code=1)
        assert "in/2.pcd: truncated at byte 5000" in done.stderr and "1 of 7 files failed" in done.stderr
        assert "\r" not in done.stderr
    for stem, skipped in {"0.pcd": 0, "0.xyz": 1000, "1": 100, "3": 300, "4": 400, "5": 500}.items():
        assert (
            len(np.loadtxt(f"in/{stem}.labels.txt"))
            == read_json(f"in/{stem}.json")["points"]["total"]
            == 7803 - skipped
        )
    assert len(os.listdir("in")) == 7 + 6 * 3


def test_a_terminal_gets_a_progress_bar(server, scan):
    terminal, screen = pty.openpty()
    subprocess.run(
        ["facet", "segment", scan, scan, "--server", server.address], stderr=screen, stdout=screen, check=True
    )
    os.close(screen)
    shown = b""
    with contextlib.suppress(OSError):
        while block := os.read(terminal, 4096):
            shown += block
    os.close(terminal)
    assert b"#.........." in shown and b"] 1/2 files" in shown


@pytest.mark.parametrize(
    ("words", "code", "cause"),
    [
        ("scan.pcd -o ./scan.pcd", 2, "never replaced"),
        ("scan.pcd --labels link.txt", 2, "never replaced"),
        ("scan.pcd --labels a --json ./a", 2, "two outputs"),
        ("scan.pcd scan.pcd --labels a", 2, "use --out-dir"),
        ("scan.pcd -o a.las", 2, ".ply or .pcd"),
        ("scan.pcd --scale 0,1", 2, "--scale"),
        ("scan.pcd --labels --quiet", 2, "needs a value"),
        ("scan.pcd --up 1,2", 2, "three numbers"),
        ("scan.pcd --body-box 1,2,3", 2, "--body-box needs six numbers"),
        ("scan.pcd --outliers some", 2, "scene|object|off"),
        ("scan.pcd --words 0", 1, "words"),
        ("scan.pcd --quantise --max-error 1e-6", 1, "scan.pcd"),
        ("none.pcd", 1, "none.pcd: No such file"),
        ("scan.pcd --json no/a.json", 4, "folder does not exist"),
    ],
)
def test_refusals_name_the_cause_and_write_nothing(facet, scan, words, code, cause):
    os.symlink(scan, "link.txt")
    before = Path(scan).read_bytes()
    assert cause in facet("segment", *words.split(), code=code).stderr
    assert Path(scan).read_bytes() == before and sorted(os.listdir()) == ["link.txt", scan]


@pytest.mark.parametrize("points", [np.zeros((0, 3)), [[1, 2, 3]], np.full((50, 3), np.nan)])
def test_an_empty_result_says_why(facet, points):
    write_pcd("few.pcd", points)
    summary = facet("segment", "few.pcd", "--out-dir", ".", "--write", "labels,json,ply,pcd,html,normals").stdout
    assert "0 regions" in summary and "note: " in summary
    assert read_json("few.json")["regions"] == []
    assert read_pcd("few.labelled.pcd")["label"].size == len(points)


def test_slow_link_encodings(facet, scan):
    np.testing.assert_array_equal(labels_of(facet, scan, "--compact"), labels_of(facet, scan))
    assert_corner_labels(labels_of(facet, scan, "--quantise"))
    stated = re.search(r"at most (\S+) m", facet("segment", scan, "--quantise").stdout)
    assert float(stated[1]) == pytest.approx(8 / 131068, rel=0.02)


def test_evaluate_prefers_the_truth_to_chance(facet, scan):
    truth = np.append(np.repeat([5, 9, 7], FACE_SIZES), [0, 0, 0])
    scores = []
    for labels in (truth, np.random.default_rng(1).permutation(truth)):
        np.savetxt("l.txt", labels)
        assert "K 3 " in facet("evaluate", scan, "--labels", "l.txt", "--json", "r.json").stdout
        scores.append(read_json("r.json")["score"]["nic"])
    assert scores[0] < scores[1]
    np.savetxt("l.txt", truth[1:])
    assert "7802 labels, but scan.pcd has 7803" in facet("evaluate", scan, "--labels", "l.txt", code=1).stderr


def test_sweep_scores_the_papers_stages_and_marks_the_lowest(facet, scan):
    table = facet("sweep", scan, "--words", "1,6", "--merge-threshold", "20,80").stdout
    rows = [line.split() for line in table.splitlines()[1:-1]]
    assert [row[:2] for row in rows] == [["1", "20"], ["1", "80"], ["6", "20"], ["6", "80"]]
    for column in (3, 4):
        (marked,) = (row[column] for row in rows if row[column].endswith("*"))
        assert float(marked[:-1]) == min(float(row[column].rstrip("*")) for row in rows)
    facet("segment", scan, "--refine", "off", "--words", 6, "--merge-threshold", 80, "--json", "r.json")
    assert float(rows[3][4].rstrip("*")) == pytest.approx(read_json("r.json")["score"]["aic"], abs=1e-4)


def test_components_over_beta(facet, scan):
    rows = np.loadtxt(facet("components", scan, "--beta", "0.01,0.1").stdout.splitlines()[1:])
    assert rows[:, :2].tolist() == [[0.01, 7801], [0.1, 2]]
    assert len(facet("components", scan).stdout.splitlines()) == 12
    assert "dropped" in facet("segment", scan, "--beta", 0.1, "--components", "--json", "r.json").stdout
    assert [(part["points"], part["kept"]) for part in read_json("r.json")["components"]] == [(7800, True), (1, False)]


def test_mutual_tls_and_a_token(scan, credentials):
    with Server(*credentials) as secure:
        command = ["facet", "segment", scan, "--server", secure.address, "--tls-ca", "ca.pem"]
        command += ["--tls-cert", "robot.pem", "--tls-key", "robot.key"]
        assert "3 regions" in run(*command, "--token-file", "token").stdout
        assert "token" in run(*command, code=3).stderr


def test_no_server(scan):
    assert "gone.sock" in run("facet", "segment", scan, "--server", f"unix:{Path.cwd()}/gone.sock", code=3).stderr


def test_every_command_has_examples():
    commands = re.findall(r"^  (\w+)  ", run("facet", "--help").stdout.split("Subcommands:")[1], re.MULTILINE)
    assert {"segment", "evaluate", "sweep", "components"} <= set(commands)
    for command in commands:
        assert f"facet {command}" in run("facet", command, "--help").stdout.split("Examples:")[1]
