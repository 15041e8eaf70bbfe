"""Opens reports in headless Chromium, as a reader would."""

import json

LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 390, "height": 800}

# Markup, a template literal and the place of the data in the page's frame.
HOSTILE = "</script><img src=x onerror=alert(1)><!--<script>`${alert(2)}`&amp;\"'{{data}}"


class Reader:
    """One tab. It notes every script error, dialog and request besides that for the report."""

    def __init__(self, page):
        self.page = page
        self.complaints = []
        self.url = None
        page.set_default_timeout(30_000)
        page.on("pageerror", lambda error: self.complaints.append(error.stack))
        page.on("console", lambda message: self.complaints.append(message.text))
        page.on("dialog", lambda dialog: (self.complaints.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda sent: sent.url == self.url or self.complaints.append(sent.url))

    def open(self, path, size=LAPTOP):
        self.url = path.as_uri()
        self.page.set_viewport_size(size)
        self.page.goto(self.url)
        self.settle()
        return self.page

    def settle(self):
        """Views draw themselves in the frame after they get a size."""
        self.page.evaluate(
            "new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))"
        )

    def text(self, selector):
        return self.page.locator(selector).first.text_content()

    def facts(self):
        names, values = (self.page.locator(tag).all_text_contents() for tag in ("dt", "dd"))
        return dict(zip(names, values, strict=True))

    def figure(self, title):
        return self.page.locator("figure", has=self.page.locator("h3", has_text=title)).first

    def rows(self, title):
        """The rows of a listing, each by its headings."""
        headings, *rows = (
            self.figure(title)
            .locator("tr")
            .evaluate_all("rows => rows.map(row => [...row.cells].map(cell => cell.textContent))")
        )
        return [dict(zip(headings, row, strict=True)) for row in rows]

    def ticks(self, figure, axis):
        """The value and the pixel of the first and last labels of an axis."""
        ticks = figure.locator(f".dygraph-axis-label-{axis}").evaluate_all(
            """(labels, axis) => labels.map(label => {
                const box = label.getBoundingClientRect();
                const size = axis == 'x' ? box.width : box.height;
                return [Number(label.textContent), box[axis] + size / 2];
            })""",
            axis,
        )
        # Labels at the very edge are moved to stay in sight.
        return (ticks[1], ticks[-2]) if len(ticks) > 3 else (ticks[0], ticks[-1])

    def pixels_per_unit(self, figure, axis):
        (low, first), (high, last) = self.ticks(figure, axis)
        return (last - first) / (high - low)

    def point_at(self, figure, x, y=None):
        """Moves the pointer to a place that it finds by the labels of the axes."""
        figure.scroll_into_view_if_needed()

        def pixel(axis, value):
            low, first = self.ticks(figure, axis)[0]
            return first + (value - low) * self.pixels_per_unit(figure, axis)

        box = figure.locator(".plot").bounding_box()
        place = pixel("x", x), box["y"] + box["height"] / 2 if y is None else pixel("y", y)
        self.page.mouse.move(*place)
        return place

    def data(self):
        """All that the page was given."""
        return json.loads(self.text("#data"))

    def fits_its_width(self):
        return self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
