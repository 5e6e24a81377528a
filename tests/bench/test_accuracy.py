"""The accuracy benchmark from end to end, its cache of the peers' answers, and the scenes that it asks for."""

import re
import shutil
import subprocess
import sys

import accuracy
import numpy as np
import peers
import pytest
import speed
from clouds import Cloud, simulate, write_pcd
from peers.organised import pixels_of
from programs import BIN, ROOT, run
from scores import score_planes
from tune import climb


def bench(*words):
    command = [sys.executable, ROOT / "bench/accuracy.py", "--scenes", "1", "--seeds", "1", "--no-peers", *words]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_table_holds_the_quality_of_the_command_lines_labels_and_replaces_the_old_one(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("Before\n\n<!-- table: hard -->\n| Old |\n|---|\n| 1 |\n\nAfter\n")
    done = bench("hard", "--first-scene", "5", "--update", page)
    assert page.read_text() == f"Before\n\n{done.stdout}After\n"
    cloud = simulate(tmp_path, "uneven_mesh", 5)
    labels = np.array(run(BIN / "facet", "segment", cloud.path, "--labels", "-").split(), int)
    assert f"| uneven_mesh | {score_planes(cloud.truth(), labels)['pq']:.3f} |" in done.stdout


def test_a_table_without_its_data_fails_and_the_others_go_on(tmp_path):
    done = bench("snow", "routes", "--data", tmp_path)
    assert done.returncode == 1
    assert "snow is left out" in done.stderr
    assert "| route_clear | 1 | 0 | 0 | 0 |" in done.stdout


@pytest.mark.parametrize(("page", "tables"), [("accuracy.md", accuracy.TABLES), ("speed.md", speed.TABLES)])
def test_the_docs_have_one_place_for_each_table(page, tables):
    assert sorted(re.findall(r"<!-- table: (\S+) -->", (ROOT / "docs" / page).read_text())) == sorted(tables)


def test_a_peer_runs_again_only_for_another_cloud_setting_or_driver(tmp_path, monkeypatch):
    drivers = shutil.copytree(peers.FOLDER, tmp_path / "drivers")
    monkeypatch.setattr(peers, "FOLDER", drivers)
    monkeypatch.setattr(peers, "CACHE", tmp_path)
    really_run, ran = peers.Peer.run, []
    monkeypatch.setattr(peers.Peer, "run", lambda peer, cloud: ran.append(peer) or really_run(peer, cloud))
    wall = [(5, y / 100, z / 100) for y in range(5) for z in range(5)]
    cloud = Cloud(write_pcd(tmp_path / "cloud.pcd", np.array([(2, 0, 0), *wall])))
    peer = peers.Peer("snow_threshold", (20, 4, 0.015))

    for _ in range(2):
        assert peer.labels(cloud).tolist() == [-1] + [0] * 25
    assert len(ran) == 1
    assert not peers.Peer("snow_threshold", (1, 4, 0.015)).labels(cloud).any()
    write_pcd(cloud.path, np.array(wall))
    assert len(peer.labels(cloud)) == 25
    (drivers / "snow_threshold.py").write_text("changed")
    peer.labels(cloud)
    assert len(ran) == 4


def test_a_depth_frame_goes_back_into_its_image(tmp_path):
    cloud = simulate(tmp_path, "flying_pixels", 1)
    pixels, owners = pixels_of(cloud.camera.in_own_frame(cloud.points()), cloud.camera)
    assert pixels.tolist() == owners.tolist() == list(range(240 * 424))


def test_tuning_climbs_until_no_one_setting_helps():
    quality = {(0, 0): 1, (0, 1): 0, (1, 0): 2, (1, 1): 3}
    assert climb([(0, 1), (0, 1)], quality.get) == (1, 1)


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [("--scene nowhere", "low_kerb"), ("--scene spin --world yard", "its own"), ("--scene spin --points 9", "map")],
)
def test_simulate_refuses_flags_that_do_not_fit_a_scene(tmp_path, flags, complaint):
    with pytest.raises(RuntimeError, match=f"exited with 2: .*{complaint}"):
        run(BIN / "facet", "simulate", tmp_path / "scan.pcd", *flags.split())
