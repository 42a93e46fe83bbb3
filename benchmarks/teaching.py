"""Lessons, following and a challenge, through REST and on the page."""

from collections.abc import Iterator
from functools import partial
from itertools import count, cycle

from playwright.sync_api import Browser, sync_playwright

from benchmarks.report import print_table, seconds, typical
from tests.support import chromium
from tests.support.page import button
from tests.support.server import Remote, Server

ENTRIES = 300
LINK = "https://playground.tensorflow.org/#dataset=spiral&networkShape=8,8,8&noise=25"


def _hand_in(instructor: Remote, student: Remote, nickname: str) -> None:
    body, path = {"network": student.id, "nickname": nickname}, f"{instructor.path}/challenge"
    instructor.server.http.post(
        f"{path}/entries", json=body, headers=student.headers
    ).raise_for_status()


def _rows(server: Server, browser: Browser) -> Iterator[list[str]]:
    def post(path: str, body: object) -> Remote:
        return Remote(server, server.http.post(path, json=body).raise_for_status().json())

    page = browser.new_page(viewport={"width": 1440, "height": 810})

    def show(address: str, selector: str) -> None:
        page.goto(address)
        page.wait_for_function("(it) => document.querySelector(it)", arg=selector)

    for lesson, step in (("neuron", 1), ("digits", 3)):
        place = {"id": lesson, "step": step}
        start = partial(post, "/api/lessons/start", place)
        yield [f"Start `{lesson}`", "REST", typical(start)]
        yield ["Check its goal", "REST", typical(partial(start().post, "/lesson/check", **place))]
        address = f"{server.url}/lessons/{lesson}?step={step}"
        yield ["Open it, until its goal shows", "Page", typical(partial(show, address, ".task li"))]
    link = {"playground": LINK}
    yield ["Import a Playground link", "REST", typical(partial(post, "/api/networks/import", link))]

    instructor, numbers = server.create(data={"name": "spiral"}), count()
    show(instructor.page, ".plot")
    views = cycle(("Errors", "Map"))

    def lead() -> None:
        instructor.request("PUT", "/stage", view=(view := next(views)))
        page.wait_for_function(f"() => document.querySelector('[data-view={view}]')")

    yield ["From the instructor's change to a follower's", "Page", typical(lead)]
    instructor.call("PUT", "/challenge", test_loss=0.1)
    for seed in range(ENTRIES):
        student = server.create(data={"name": "spiral"}, seed=seed)
        _hand_in(instructor, student, str(seed))
    again = typical(lambda: _hand_in(instructor, student, f"again {next(numbers)}"))
    yield [f"Hand in, as one of {ENTRIES}", "REST", again]
    yield ["Their CSV", "REST", typical(partial(instructor.request, "GET", "/challenge/csv"))]
    page.goto(f"{instructor.page}#key={instructor.key}")
    button(page, "Challenge").wait_for()

    def open_the_wall() -> None:
        button(page, "Challenge").click()
        page.wait_for_function(LAST_IS_DRAWN)

    yield ["Their wall, with every surface", "Page", f"{1000 * seconds(open_the_wall):,.1f} ms"]


LAST_IS_DRAWN = """() => {
  const canvas = document.querySelector(".wall li:last-child canvas");
  return canvas?.width > 0 && canvas.getContext("2d").getImageData(9, 9, 1, 1).data[3] > 0;
}"""


def run(server: Server) -> None:
    with sync_playwright() as playwright, chromium.launch(playwright) as browser:
        print_table("Teaching", ["What", "Through", "Time"], _rows(server, browser))
