"""The --html page, in Chromium."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.support.ui import Select, WebDriverWait
from support import corner, run, write_pcd

COUNT_PIXELS = """
const [source, colour] = [document.getElementById(arguments[0]), arguments[1]];
const context = new OffscreenCanvas(source.width, source.height).getContext('2d');
context.drawImage(source, 0, 0);
const data = context.getImageData(0, 0, source.width, source.height).data;
let count = 0;
for (let i = 0; i < data.length; i += 4) {
  count += data[i + 3] > 0 && colour.every(([low, high], c) => data[i + c] >= low && data[i + c] <= high);
}
return count;
"""
PLACE_ON_SCREEN = """
const local = subtract(arguments[0], viewer.scene.origin);
const [x, y, , w] = viewer.view().rows.map(row => dot(row, local) + row[3]);
return [Math.round(x / w * viewer.canvas.clientWidth / 2), Math.round(-y / w * viewer.canvas.clientHeight / 2)];
"""
ANY = [(0, 255)] * 3
BRIGHT = [(0, 255), (60, 255), (0, 255)]
OUTLIER_RED = [(250, 255), (28, 36), (28, 36)]


@pytest.fixture(scope="module")
def browser():
    driver = shutil.which("chromedriver")
    if not driver or subprocess.run([driver, "--version"], capture_output=True).returncode != 0:
        pytest.skip("Chromium and chromedriver are not installed")
    options = webdriver.ChromeOptions()
    for flag in (
        "headless",
        "no-sandbox",
        "disable-dev-shm-usage",
        "enable-unsafe-swiftshader",
        "window-size=1100,800",
    ):
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")  # Offline.
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chromium:
        yield chromium


class Page:
    def __init__(self, browser, *words, command="segment"):
        run("facet", command, *words, "--html", "page.html")
        self.browser = browser
        browser.get(Path("page.html").resolve().as_uri())
        self.settle()

    def __getitem__(self, element_id):
        return self.browser.find_element("id", element_id)

    def settle(self):
        assert self.browser.get_log("browser") == []
        WebDriverWait(self.browser, 60, 0.02).until(lambda _: self["cloud"].get_attribute("aria-busy") == "false")

    def pixels(self, colour, canvas="cloud"):
        self.settle()
        return self.browser.execute_script(COUNT_PIXELS, canvas, colour)

    def place(self, point):
        self.settle()
        return self.browser.execute_script(PLACE_ON_SCREEN, list(point))

    def click(self, point):
        ActionChains(self.browser, 0).move_to_element_with_offset(self["cloud"], *self.place(point)).click().perform()


def test_colours_and_toggles(browser):
    write_pcd("scan.pcd", np.vstack([corner(), [[0, 0.5, 0.8]]]))
    page = Page(browser, "scan.pcd")
    assert "S_AIC" in page["score"].text and " ms on " in page["timings"].text
    assert page.pixels(BRIGHT) > 20000

    assert page.pixels(OUTLIER_RED) > 0
    page["outliers"].click()
    assert page.pixels(OUTLIER_RED) == 0
    with_outlines = page.pixels(BRIGHT)
    page["outlines"].click()
    assert page.pixels(BRIGHT) < with_outlines - 300
    assert page.pixels(ANY, "overlay") == 0
    page["graph"].click()
    assert page.pixels(ANY, "overlay") > 300

    pictures = set()
    facing_up, green, stick_blue = (
        [(115, 140), (115, 140), (250, 255)],
        [(55, 90), (130, 185), (80, 122)],
        [(70, 150), (120, 180), (170, 235)],
    )
    for mode, colour in dict(region=BRIGHT, kind=green, word=BRIGHT, normal=facing_up, saliency=stick_blue).items():
        Select(page["colour"]).select_by_value(mode)
        assert page.pixels(colour) > 5000, mode
        pictures.add(page["cloud"].screenshot_as_png)
    assert len(pictures) == 5


def test_orbit_and_click_at_survey_coordinates(browser):
    shift = np.array([536384, 6582454, 55])
    np.savetxt("scan.xyz", corner()[:-2] + shift, "%.3f")
    page = Page(browser, "scan.xyz", "--viewpoint", "536384,6582454,55")
    floor, wall = np.add(shift, [[0, 0, -1], [2, 0, 0.5]]).tolist()
    before = page.place(wall)
    ActionChains(browser, 0).drag_and_drop_by_offset(page["cloud"], 40, 10).perform()
    assert page.place(wall) != before and not page["selection"].is_displayed()

    page.click(wall)
    assert "Region 2: wall" in page["selection"].text and "-1.000, 0.000, 0.000" in page["selection"].text
    page.click(floor)
    assert "Region 1: level" in page["selection"].text and "2 neighbours" in page["selection"].text
    page["selection"].find_elements("tag name", "button")[1].click()
    assert "Region 3: wall" in page["selection"].text


def test_a_route_is_drawn(browser, scan):
    page = Page(browser, scan, "--from", "0,0,-1", "--to", "1,1,-1", command="route")
    yellow = [(250, 255), (220, 230), (70, 85)]
    assert "Route" in page["navigation"].text and page.pixels(yellow, "overlay") > 50
    page["route"].click()
    assert page.pixels(yellow, "overlay") == 0


def test_a_file_name_stays_text(browser):
    name = "<img src=x onerror=\"document.title='run'\"><!--<script>&amp; é"
    write_pcd(name + "\udcff.pcd", corner())
    page = Page(browser, name + "\udcff.pcd")
    assert page["name"].text == name + "\ufffd.pcd"
    assert browser.find_elements("tag name", "img") == [] and page.pixels(BRIGHT) > 20000


def test_an_empty_cloud_says_so(browser):
    write_pcd("empty.pcd", np.zeros((4, 3)))
    assert "no valid points" in Page(browser, "empty.pcd")["message"].text
