"""Three processes behind nginx, on one PostgreSQL."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright
from websockets.sync.client import connect

from tests.api.test_challenge import challenge, hand_in
from tests.support import chromium, cluster
from tests.support.helpers import eventually, read_message
from tests.support.page import button, epoch
from tests.support.server import Remote, Server

pytestmark = pytest.mark.cluster


@pytest.fixture(scope="module")
def postgres():
    with cluster.postgres() as running:
        yield running


@pytest.fixture
def course(postgres, tmp_path):
    """nginx, with its `processes`. They start at the same moment, on an empty database."""
    url = postgres.new_database()
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        started = pool.map(lambda _: Server(tmp_path / "unused", database_url=url), range(3))
        processes = [stack.enter_context(each) for each in started]
        front = stack.enter_context(cluster.nginx(processes))
        front.processes, front.database_url = processes, url
        yield front


def home_of(course, network):
    """Find the one process in which a network plays."""
    network.post("/play", speed="normal")
    (home,) = [p for p in course.processes if p.http.get(network.path).json()["running"]]
    network.post("/pause")
    return home


def test_networks_spread_out_and_each_stays_with_one_process(course, server):
    networks = [course.create(seed=seed) for seed in range(40)]
    assert {home_of(course, network) for network in networks} == set(course.processes)
    network, alone = course.create(), server.create()
    with connect(network.live, proxy=None) as socket:
        for _ in range(12):
            network.train(epochs=1)
        eventually(
            lambda: (
                read_message(socket.recv() or socket.recv())[0].get("network", {}).get("epoch")
                == 12
            )
        )
    alone.train(epochs=12)
    assert network.weights() == alone.weights()


def test_what_involves_several_networks_sees_their_latest_work(course):
    instructor = challenge(course)
    for number in range(8):
        student = instructor.fork()
        for epochs in (1, 2):
            trained = student.train(epochs=epochs)
            assert hand_in(instructor, student, str(number)).json()["metrics"] == trained["metrics"]
    table = course.upload("a,b\n" + "".join(f"{n * 1.5},{n % 2}\n" for n in range(200_000)))
    sweeps = [
        course.sweep(base={"data": {"table": table["id"]}}, vary={"seed": [seed]}, epochs=1)
        for seed in range(3)
    ]
    assert [sweep["status"] for sweep in sweeps] == ["done"] * 3
    assert all("sweep stopped" not in process.errors() for process in course.processes)
    for path in ("networks", "tables", "sweeps"):
        assert course.processes[0].http.get(f"/api/{path}/%00").status_code == 404
        assert course.http.post(f"/api/{path}/summaries", json={"ids": ["\0"]}).json() == []


def test_two_processes_writing_one_network_lose_no_answered_edit(course):
    created = course.create(layers=[{"units": 40}, {}]).created
    views = [Remote(process, created) for process in course.processes[:2]]

    def edit(unit):
        body = {"layer": 1, "unit": unit, "value": 1.0}
        return views[unit % 2].request("PUT", "/parameter", **body).status_code

    with ThreadPoolExecutor(4) as pool:
        statuses = list(pool.map(edit, range(40)))
    assert set(statuses) == {200, 409}
    stored = [float(status == 200) for status in statuses]
    eventually(lambda: all(view.weights()[0]["biases"] == stored for view in views))


def test_a_killed_processs_students_reconnect_and_go_on_and_again_when_it_is_back(course, server):
    network = course.create()
    home = home_of(course, network)
    bystander = eventually(lambda: home_of(course, other := course.create()) is not home and other)
    with sync_playwright() as playwright, chromium.launch(playwright) as browser:
        student, follower = browser.new_page(), browser.new_page()
        student.goto(f"{network.page}#key={network.key}")
        follower.goto(network.page)
        bystander.post("/play")
        button(student, "Play").click()
        eventually(lambda: network.get()["epoch"] > 45)
        saved = course.http.post("/api/networks/summaries", json={"ids": [network.id]}).json()
        home.kill()

        expect(button(student, "Play")).to_be_visible(timeout=15_000)
        resumed = network.get()
        assert resumed["epoch"] >= int(saved[0]["description"].split()[-1]) > 0
        assert bystander.get()["running"]
        twin = server.create()
        twin.train(updates=resumed["updates"])
        assert network.weights() == twin.weights()
        button(student, "+1 epoch").click()
        expect(epoch(follower)).to_have_text(str(resumed["epoch"] + 1), timeout=15_000)

        # It now plays in a stand-in, while its calls go back to the first process.
        button(student, "Play").click()
        home.start()
        eventually(lambda: not network.get()["running"], 30)
        button(student, "Pause").click()
        expect(button(student, "Play")).to_be_visible(timeout=15_000)
        reached = network.train(epochs=3)["epoch"]
        for page in (student, follower):
            expect(epoch(page)).to_have_text(str(reached), timeout=15_000)


def test_the_course_outlives_a_database_crash_and_a_backup_restores_it(course, postgres, tmp_path):
    network = course.create()
    network.train(epochs=3)
    postgres.stop()
    assert network.request("PATCH", name="Lost").status_code == 507
    postgres.start()
    assert network.patch(name="Kept")["epoch"] == 3

    copy = postgres.new_database()
    postgres.run("pg_dump", "--format=custom", "--file=backup", course.database_url)
    postgres.run("pg_restore", f"--dbname={copy}", "backup")
    with Server(tmp_path / "unused", database_url=copy, max_storage_bytes=1000) as restored:
        assert Remote(restored, network.created).weights() == network.weights()
        assert "max_storage_bytes" in restored.http.post("/api/networks").json()["detail"]


def test_a_database_that_cannot_be_reached_is_named_without_its_password(tmp_path):
    url = f"postgresql://chalknet:hush@127.0.0.1:{cluster.free_port()}/course"
    command = [sys.executable, "-m", "chalknet", "serve", "--no-browser", "--port", "0"]
    result = subprocess.run(
        command, env={"CHALKNET_DATABASE_URL": url}, capture_output=True, text=True, cwd=tmp_path
    )
    assert result.returncode == 1
    assert url.replace("hush", "***") in result.stderr
    assert "hush" not in result.stdout + result.stderr
