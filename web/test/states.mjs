// A walk through every state of the page. Each step starts where the last one ended, and the workers must be rigged.
import { button, clickConvert, convert, drag, drop, format, pick, readings, settled, status, tab } from "./harness.mjs";

export const LOOKS = {
  desktop: { viewport: { width: 1280, height: 760 }, colorScheme: "light" },
  phone: { viewport: { width: 375, height: 720 }, colorScheme: "dark" },
};

async function afresh(page, action) {
  await button(page, "Start over").click();
  await action();
  await page.getByRole("list", { name: "Files" }).waitFor();
  await settled(page);
}

const sample = (page, title) => afresh(page, () => button(page, new RegExp(`^${title}`)).click());

export const STATES = {
  welcome: (page) => button(page, "Choose files").waitFor(),
  async dragging(page) {
    await drag(page, { "a.csv": "a,b\n" }, "dragEnter", "dragOver");
    await page.getByText("Drop files or folders anywhere").waitFor();
  },
  async paste(page) {
    await drag(page, { "a.csv": "a,b\n" }, "drop");
    await page.getByText("Drop files or folders anywhere").waitFor({ state: "hidden" });
    await button(page, "Start over").click();
    await button(page, "Paste text").click();
  },
  async preview(page) {
    await button(page, "Close").click();
    await button(page, /^Tidy an export/).click();
    await page.getByLabel("Delimiter").waitFor();
    await page.getByText("will be rejected").click();
  },
  rejected: (page) => convert(page),
  async mending(page) {
    await button(page, "Mend them here").click();
    await page.getByLabel("Rows to mend").waitFor();
  },
  async lines(page) {
    await page.getByLabel("Delimiter").selectOption("Semicolon");
    await tab(page, "Lines");
    await button(page, /^3 Order;Customer/).click();
  },
  async shape(page) {
    await sample(page, "Pivot a long table");
    await tab(page, "Shape");
  },
  async statement(page) {
    const name = `${"a_very_long_name_".repeat(5)}.csv`;
    await afresh(page, () =>
      pick(page, { [name]: "Time,Site,Flow\n,,l/s\n2026-03-01 06:00,north,1.5\n2026-03-01 06:00,south,2\n" }),
    );
    await tab(page, "Columns");
    await page.getByLabel("Name of Flow").fill("flow_of_".repeat(8));
    await convert(page, "tsfile");
  },
  async "own question"(page) {
    await page.getByLabel("Role of Time").selectOption("Field");
    await page.locator(".question").waitFor();
  },
  async settings(page) {
    await sample(page, "Make a TsFile");
    await tab(page, "Settings");
    await button(page, "All settings").click();
  },
  columns: (page) => tab(page, "Columns"),
  async expression(page) {
    await format(page).selectOption("csv");
    await page.getByLabel("Name of a new column").fill("label");
    await button(page, "Add column").click();
    await page.getByLabel("label =").fill("upercase($site)");
    await page.locator("mark").waitFor();
    await page.getByText("Function help").click();
  },
  async recipes(page) {
    await page.getByLabel("label =").fill("uppercase($site)");
    await tab(page, "Recipe");
    await page.getByLabel("Recipe name").fill("Pump readings");
    await button(page, "Save").click();
    await page.getByText("Saved “Pump readings”").waitFor();
  },
  async contents(page) {
    await sample(page, "Open a TsFile");
    await tab(page, "Contents");
    await page.locator("summary", { hasText: "Devices" }).click();
  },
  async chart(page) {
    await tab(page, "Chart");
    await page.getByLabel("Times are").selectOption("ms");
    await page.getByText("from 2026-03-01").waitFor();
  },
  configuration: (page) => sample(page, "Apply a configuration"),
  async "configuration alone"(page) {
    await button(page, "Remove").first().click();
    await page.getByText("Now add the data").waitFor();
  },
  async question(page) {
    await afresh(page, () => pick(page, { "days.csv": "day,rain\n03/04/2026,1.5\n04/04/2026,0\n" }));
    await format(page).selectOption("tsfile");
    await page.locator(".question").waitFor();
  },
  async failed(page) {
    await afresh(page, () => pick(page, { "report.pdf": "%PDF-1.7\n\0\0" }));
    await clickConvert(page);
    await status(page, /^Failed/);
  },
  async batch(page) {
    const files = { "january.csv": readings(100), "february.csv": readings(200), "report.pdf": "%PDF-1.7\n\0\0" };
    await afresh(page, () => pick(page, files));
    await clickConvert(page);
    await status(page, /^Incomplete/);
  },
  async running(page) {
    await afresh(page, () => drop(page, { "stalls.csv": readings(4e6), "b.csv": readings(100) }));
    await clickConvert(page);
    await page.getByText(/MB of 4/).waitFor();
  },
  async cancelled(page) {
    await button(page, "Cancel").click();
    await status(page, /^Cancelled/);
  },
};
