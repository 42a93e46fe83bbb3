"""The page's controls and pictures, found as a person finds them."""

from playwright.sync_api import Locator, Page


def button(page: Page, name: str) -> Locator:
    return page.get_by_role("button", name=name, exact=True)


def field(page: Page, name: str) -> Locator:
    return page.get_by_role("textbox", name=name, exact=True)


def type_into(page: Page, name: str, text: str) -> None:
    field(page, name).fill(text)
    field(page, name).press("Enter")


def epoch(page: Page) -> Locator:
    return page.locator(".epoch b")


def figure(page: Page, chart: str, part: str) -> Locator:
    """Return a chart's read-out for "train" or "test"."""
    series = page.get_by_role("region", name=f"{chart} chart").locator(".series", has_text=part)
    return series.locator("b")


def point_at(page: Page, element: Locator, across: float = 0.5, down: float = 0.5) -> None:
    box = element.bounding_box()
    assert box
    page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])


def drag(page: Page, element: Locator, path: list[tuple[float, float]]) -> None:
    point_at(page, element, *path[0])
    page.mouse.down()
    for place in path[1:]:
        point_at(page, element, *place)
    page.mouse.up()


def hue(canvas: Locator, element: Locator, across: float, down: float) -> str:
    """Say whether a canvas is blue or orange at a place within an element that lies over it."""
    red, _, blue, _ = canvas.evaluate(
        """(canvas, [box, across, down]) => {
            const own = canvas.getBoundingClientRect();
            const x = box.x - own.x + across * box.width, y = box.y - own.y + down * box.height;
            return [...canvas.getContext("2d").getImageData(x, y, 1, 1).data];
        }""",
        [element.bounding_box(), across, down],
    )
    return "blue" if blue > red + 20 else "orange" if red > blue + 20 else "neutral"
