"""A browser tab, worked as a player would work it."""

import csv
import io


class Tab:
    def __init__(self, profile, address, trouble, real_clock):
        self.profile, self.address, self.trouble = profile, address, trouble
        self.real_clock = real_clock
        self.page = profile.new_page()
        self.page.goto(address)

    def another(self):
        """The same page in a second tab of the same browser."""
        return Tab(self.profile, self.address, self.trouble, self.real_clock)

    def run(self, script, argument=None):
        """What a JavaScript function gives for the argument."""
        return self.page.evaluate(script, argument)

    def click(self, selector, times=1):
        self.page.locator(selector).click(click_count=times)

    def keys(self, keys):
        for key in keys:
            if key in ("r", "n") and not self.real_clock:
                self.page.clock.run_for(1)  # attempts are put in order by when they began
            self.page.keyboard.press(key)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def emitter(self, letter):
        return self.page.locator(f'[aria-label^="Emitter {letter},"]')

    def cell(self, row, col):
        return self.page.locator(f'[aria-label^="row {row}, column {col}:"]')

    def port(self, name):
        return self.page.locator(f'[aria-label^="{name}:"]')

    def place(self, cells):
        for cell in cells:
            self.cell(*cell).click()

    def labels(self, selector):
        """What a screen reader calls each thing."""
        return self.page.locator(selector).evaluate_all("all => all.map(one => one.ariaLabel)")

    def ports(self, state):
        """The names of the ports that are wrong, lit, traced or ticked."""
        return {label.split(":")[0] for label in self.labels(f'.port[data-{state}="true"]')}

    def text(self, element):
        return self.page.locator(f"#{element}").text_content()

    def figures(self, *names):
        return [self.text(f"figure-{name}") for name in names]

    def until(self, element, text):
        """Wait for what does not happen at once, such as another tab's news."""
        from playwright.sync_api import expect

        expect(self.page.locator(f"#{element}")).to_have_text(text)

    def hint(self):
        """The three nudges."""
        nudges = []
        for number in (1, 2, 3):
            self.button("Hint").click()
            assert self.text("headline") == f"Hint {number} of 3."
            nudges.append(self.text("detail"))
        return nudges

    def show_solution(self):
        self.button("Solution").click()
        self.button("Show it").click()
        self.page.locator('#solution[aria-pressed="true"]').wait_for()

    def download(self, name):
        """The path of a file from the Times dialog."""
        self.button("Times").click()
        with self.page.expect_download() as started:
            self.page.locator("#times").get_by_role("button", name=name).click()
        self.keys(["Escape"])
        return started.value.path()

    def times(self, *columns):
        text = self.download("Times as CSV").read_bytes().decode()
        rows = csv.DictReader(io.StringIO(text, newline=""))
        return [tuple(row[column] for column in columns) for row in rows]

    def storage(self):
        return self.page.evaluate("({...localStorage})")
