"""The map as users meet it: through the CLI and a private server."""

import json
import os
import subprocess
from pathlib import Path

import networkx
import pytest

ROOT = Path(__file__).resolve().parents[2]
FACET = Path(os.environ.get("FACET_BUILD", ROOT / "build")).resolve() / "bin/facet"


def facet(*words, code=0):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("FACET_")}
    done = subprocess.run([FACET, *map(str, words)], capture_output=True, text=True, env=environment, timeout=120)
    assert done.returncode == code, done.stdout + done.stderr
    return done


def result_of(*words, code=0):
    return json.loads(facet(*words, "--json", "-", code=code).stdout)


def kinds(result, ids):
    return [result["regions"][i - 1]["kind"] for i in ids]


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    """The file, and its named places as X,Y,Z."""
    path = tmp_path_factory.mktemp("hall") / "hall.pcd"
    lines = facet("simulate", path, "--world", "platform", "--sensor", "map").stdout.splitlines()
    return path, dict(line.split() for line in lines[1:])


@pytest.fixture
def scans():
    if "FACET_TEST_DATA" not in os.environ:
        pytest.skip("FACET_TEST_DATA is not set")
    return Path(ROOT, os.environ["FACET_TEST_DATA"], "scans")


def test_each_robot_takes_its_own_way(hall):
    path, places = hall
    trip = ["route", path, "--from", places["start"], "--to", places["platform"]]
    wheels, legs = result_of(*trip), result_of(*trip, "--robot", "legged", "--max-slope", "5")
    assert kinds(wheels, wheels["route"]["regions"]) == ["level", "ramp", "level"]
    assert set(kinds(legs, legs["route"]["regions"][1:-1])) == {"stairs"}
    assert legs["parameters"]["navigation"]["robot"]["max_step"] == 0.22
    assert facet(*trip).stdout.count("cross at") == 2


def test_no_route_and_bad_flags_say_why(hall):
    path, places = hall
    trip = ["route", path, "--from", places["start"], "--to", places["table"]]
    assert "no route: no seen ground" in facet(*trip, "--robot", "legged", code=5).stderr
    assert "robot.width is -1" in facet(*trip, "--robot-width=-1", code=1).stderr
    assert "six numbers" in facet(*trip, "--body-box", "1,2,3", code=2).stderr
    assert "--to" in facet(*trip[:4], code=2).stderr


def test_the_graph_opens_in_networkx_and_graphviz(hall, tmp_path):
    graphml, dot = tmp_path / "hall.graphml", tmp_path / "hall.dot"
    result = result_of("segment", hall[0], "--robot", "legged", "--graphml", graphml, "--dot", dot)
    graph = networkx.read_graphml(graphml, node_type=int)
    assert (len(graph), graph.size()) == (len(result["regions"]), len(result["edges"]))
    for region in result["regions"]:
        node = graph.nodes[region["id"]]
        assert (node["kind"], node["standable"]) == (region["kind"], region["standable"])
        assert node["area"] == pytest.approx(region["area"])
    crossable = graph.edge_subgraph((a, b) for a, b, allowed in graph.edges(data="crossable") if allowed)
    assert networkx.has_path(crossable, result["staircases"][0]["bottom"], result["staircases"][0]["top"])

    drawn = json.loads(subprocess.run(["dot", "-Tjson", dot], capture_output=True, check=True).stdout)
    assert (len(drawn["objects"]), len(drawn["edges"])) == (len(graph), graph.size())


def test_a_simulated_scan_comes_with_its_truth(tmp_path):
    facet("simulate", tmp_path / "room.pcd", "--truth", tmp_path / "room.txt")
    result = result_of("segment", tmp_path / "room.pcd")
    assert len((tmp_path / "room.txt").read_text().split()) == result["points"]["total"]
    assert len(result["staircases"]) == 1


def test_a_real_flight_is_found_and_only_legs_climb_it(scans):
    trip = ["route", scans / "stairs_anymal.pcd", "--from", "1.9,0.8,0.6", "--to", "4.3,0.9,1.3"]
    result = result_of(*trip, "--robot", "legged")
    (flight,) = result["staircases"]
    assert flight["rise"] == pytest.approx(0.17, abs=0.01)
    assert set(kinds(result, flight["treads"])) == {"stairs"}
    levels = [result["regions"][i - 1]["centroid"][2] for i in [flight["bottom"], *flight["treads"], flight["top"]]]
    assert levels == pytest.approx([0.59, 0.76, 0.92, 1.08, 1.26], abs=0.03)
    facet(*trip, code=5)


@pytest.mark.parametrize("name", ["office_kinect", "table_mug_stereo", "room_scan1", "lidar128_street"])
def test_real_scans_have_no_stairs_and_camera_frames_are_noticed(scans, name):
    result = result_of("segment", scans / f"{name}.pcd")
    assert result["staircases"] == []
    assert result["up_implausible"] == (name in ("office_kinect", "table_mug_stereo"))
