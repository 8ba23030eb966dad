import type { Locator, Page } from "@playwright/test";
import { expect, expectAccessible } from "../support";
import { test } from "../support/databases";
import { interceptAnswers } from "../support/delays";
import { connections, runSql, showDatabases, sqlText, treeRow } from "./querying";
import { runCommand } from "./tabbing";

const grid = (page: Page) => page.getByRole("grid");
const heading = (page: Page, name: string) => grid(page).getByRole("columnheader", { name: new RegExp(`^${name} `) });
/** Both count from 0, without the headings and the row numbers. */
const row = (page: Page, index: number) => grid(page).locator(`[aria-rowindex="${index + 2}"]`);
const cell = (page: Page, index: number, column: number) => row(page, index).locator(`[aria-colindex="${column + 2}"]`);
const button = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true });
const shown = (page: Page, text: string | RegExp) =>
  page.getByRole("tabpanel").getByText(text).filter({ visible: true });
const viewer = (page: Page) => page.getByRole("region", { name: "Value" });
const clipboard = (page: Page) => expect.poll(() => page.evaluate(() => navigator.clipboard.readText()));

const PIXEL = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==",
  "base64",
).toString("hex");

async function press(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}

/** Types into the current cell and those after it. */
async function fillIn(page: Page, ...texts: string[]): Promise<void> {
  for (const text of texts) await press(page, ...text, "Tab");
}

async function openTable(page: Page, name: string): Promise<void> {
  if (!(await connections(page).isVisible())) {
    await showDatabases(page);
    await treeRow(page, "shop").click();
  }
  await treeRow(page, name).dblclick();
  await expect(page.getByRole("grid", { name: `Rows of ${name}` })).toBeFocused();
}

async function choose(page: Page, on: Locator, item: string): Promise<void> {
  await on.click({ button: "right" });
  await page.getByRole("menuitem", { name: item, exact: true }).click();
  await expect(page.getByRole("menu")).toBeHidden();
}

async function where(page: Page, condition: string): Promise<void> {
  await page.getByRole("textbox", { name: "WHERE condition" }).fill(condition);
  await press(page, "Enter");
}

test.beforeEach(({ context }) => context.grantPermissions(["clipboard-read", "clipboard-write"]));

test("a large table is paged, sorted, filtered and counted by the database", async ({ page, open, sqlite }) => {
  const extra = Array.from({ length: 80 }, (_, index) => `extra${index} text default 'value ${index}'`);
  await sqlite.query(`
    create table customers (id integer primary key, name text not null);
    insert into customers values (1, 'Ada'), (2, 'Grace'), (3, 'Edsger');
    create table orders (id integer primary key, customer integer references customers, note text, ${extra});
    create unique index by_note on orders (note);
    with recursive n(i) as (select 1 union all select i + 1 from n where i < 3000)
      insert into orders (id, customer, note) select i, i % 3 + 1, 'order ' || i from n;
    create view names as select name from customers;`);
  await sqlite.save(await open());
  await openTable(page, "orders");
  await expect(shown(page, /^First 500 rows/)).toBeVisible();
  await expectAccessible(page);

  await press(page, "Control+End");
  await expect(cell(page, 499, 82)).toBeInViewport();
  await expect(shown(page, /^First 1,000 rows/)).toBeVisible();
  expect(await grid(page).getByRole("gridcell").count()).toBeLessThan(1000);
  await press(page, "ArrowDown", "Home");
  await expect(cell(page, 500, 0)).toHaveText("501");
  await button(page, "Count").click();
  await expect(shown(page, /^1,000 of 3,000 rows/)).toBeVisible();

  await heading(page, "id").click();
  await heading(page, "id").click();
  await expect(heading(page, "id")).toHaveAttribute("aria-sort", "descending");
  await expect(cell(page, 0, 0)).toHaveText("3000");

  await choose(page, heading(page, "note"), "Filter by This Column…");
  await expect(page.getByRole("textbox", { name: "Value" })).toBeFocused();
  await page.keyboard.type("R 299\n");
  await expect(shown(page, /^11 rows/)).toBeVisible();
  await where(page, "nowhere = 1");
  await expect(page.getByRole("alert")).toContainText("nowhere");
  await expect(grid(page)).toBeHidden();
  await where(page, "customer = 3");
  const found = await sqlite.query("select id from orders where note like '%r 299%' and customer = 3 order by id desc");
  await expect(grid(page).locator('[role=gridcell][aria-colindex="2"]')).toHaveText(found.flat());

  const width = async (): Promise<number> => (await heading(page, "note").boundingBox())?.width ?? 0;
  const fitting = await width();
  const edge = heading(page, "note").getByTitle("Drag to resize");
  await edge.hover();
  await page.mouse.down();
  await page.mouse.move(((await edge.boundingBox())?.x ?? 0) + 150, 400);
  await page.mouse.up();
  await expect.poll(width).toBeGreaterThan(fitting + 140);
  await edge.dblclick();
  await expect.poll(width).toBe(fitting);
  await expect(heading(page, "note")).not.toHaveAttribute("aria-sort");

  await page.getByRole("radio", { name: "Structure" }).click();
  const structure = page.getByRole("region", { name: "Structure of orders" });
  await expect(structure.getByRole("table", { name: "Foreign keys" })).toContainText("customers (id)");
  await expect(structure.getByRole("table", { name: "Indexes" })).toContainText("by_note");
  await expect(structure).toContainText(/create unique index by_note/i);
  await expectAccessible(page);
  await page.getByRole("radio", { name: "Data" }).click();

  await cell(page, 0, 1).click();
  await cell(page, 0, 1).getByTitle("Go to the row in customers").click();
  await expect(page.getByRole("grid", { name: "Rows of customers" }).getByRole("gridcell")).toHaveText(["3", "Edsger"]);
  await button(page, "Remove the filter id = 3").click();
  await expect(shown(page, /^3 rows/)).toBeVisible();

  await openTable(page, "names");
  await expect(page.getByRole("img", { name: "Read-only" }).locator("..")).toContainText(/view/i);
  await page.keyboard.type("x");
  await expect(grid(page).getByRole("textbox")).toBeHidden();
});

test("values are shown, copied, pasted and edited exactly", async ({ page, open, sqlite }) => {
  await sqlite.query(`
    create table things (id integer primary key, word text, body text, data blob);
    insert into things values
      (1, null, '{"big":12345678901234567890.10,"ok":true}', x'${PIXEL}'),
      (2, '', 'one' || char(13, 10) || 'two', x'00ff'),
      (3, 'NULL', hex(zeroblob(500000)), null),
      (9007199254740993, '=1+1', '<b>bold</b>', null);`);
  await sqlite.save(await open());
  await openTable(page, "things");
  const look = (index: number) =>
    cell(page, index, 1).evaluate((box) => getComputedStyle(box.children[0] ?? box).fontStyle);
  await expect(grid(page).locator('[role=gridcell][aria-colindex="3"]')).toHaveText(["NULL", "empty", "NULL", "=1+1"]);
  expect([await look(0), await look(2)]).toEqual(["italic", "normal"]);
  await expect(cell(page, 3, 2)).toHaveText("<b>bold</b>");

  await press(page, "ArrowRight", "Enter");
  await expect(page.getByRole("textbox", { name: "Value of word" })).toBeFocused();
  await press(page, "Enter", "Enter", "a", "Backspace", "Tab", "ArrowLeft", "b", "Escape");
  await cell(page, 0, 1).dblclick();
  await cell(page, 0, 0).click();
  await expect(shown(page, /pending edit/)).toBeHidden();

  await press(page, "Shift+ArrowRight", "Control+Shift+ArrowDown", "Control+c");
  await clipboard(page).toBe(`1\t\n2\t""\n3\tNULL\n9007199254740993\t'=1+1`);
  await cell(page, 3, 1).dragTo(cell(page, 2, 0));
  await choose(page, cell(page, 3, 0), "Copy Cells as JSON");
  await clipboard(page).toBe('[\n  {"id": 3, "word": "NULL"},\n  {"id": 9007199254740993, "word": "=1+1"}\n]');
  await runCommand(page, "Copy Cells as CSV");
  await clipboard(page).toBe("id,word\n3,NULL\n9007199254740993,'=1+1");

  await cell(page, 0, 3).click();
  await press(page, "Shift+Enter");
  await expect(viewer(page).getByRole("figure")).toHaveText("1 × 1");
  await press(page, "ArrowDown");
  await expect(viewer(page).getByRole("textbox")).toContainText("000000  00 ff");
  await press(page, "ArrowLeft", "Enter");
  await expect(viewer(page).getByRole("textbox")).toBeFocused();
  await press(page, "Control+End", "!", "Escape", "ArrowDown");
  await expect(viewer(page)).toContainText("1,000,000 characters");
  await cell(page, 0, 2).click();
  await viewer(page).getByText("true", { exact: true }).dblclick();
  await page.keyboard.type("false");
  await expect(viewer(page).getByRole("textbox")).toContainText('"big": 12345678901234567890.10');
  await expectAccessible(page);
  await button(page, "Close the value").click();

  // The grid's own copy keeps NULL and empty text, and a spreadsheet's rows go on in new rows.
  await press(page, "ArrowLeft", "Shift+ArrowDown", "Control+c");
  await clipboard(page).toBe('\n""');
  await press(page, "ArrowDown", "ArrowDown", "Control+v");
  await expect(cell(page, 3, 1)).toHaveText("empty");
  await page.evaluate(() => navigator.clipboard.writeText('4\t"two\nlines"\t\t0xCAFE\r\n5\tNULL\tx\t\r\n'));
  await press(page, "Alt+n", "Control+v");
  await expect(shown(page, "6 pending edits")).toBeVisible();
  await press(page, "Control+s");
  await expect(shown(page, /^6 rows/)).toBeVisible();
  const body = "replace(substr(body, 1, 50), char(13, 10), ' CRLF ')";
  expect(await sqlite.query(`select id, quote(word), ${body}, quote(substr(data, 1, 2)) from things`)).toEqual([
    ["1", "NULL", '{"big":12345678901234567890.10,"ok":false}', "X'8950'"],
    ["2", "''", "one CRLF two!", "X'00FF'"],
    ["3", "NULL", "0".repeat(50), "NULL"],
    ["4", "'two\nlines'", "", "X'CAFE'"],
    ["5", "'NULL'", "x", "NULL"],
    ["9007199254740993", "''", "<b>bold</b>", "NULL"],
  ]);
});

test("staged edits stay with their rows until all of them are applied", async ({ page, world, open, sqlite }) => {
  await sqlite.query(`
    create table stock (
      site integer, tag blob, "the ""name" text not null, amount integer default 7 check (amount >= 0),
      primary key (site, tag)) without rowid;
    insert into stock values
      (9007199254740992, x'00', 'bolt', 1), (9007199254740993, x'00', 'nut', 2),
      (9007199254740993, x'ff', 'washer', 3), (9007199254740994, x'00', 'axle', 4);`);
  const stock = () => sqlite.query('select site, hex(tag), "the ""name", amount from stock');
  const before = await stock();
  const server = await open();
  await sqlite.save(server);
  await openTable(page, "stock");

  await cell(page, 1, 2).click();
  await fillIn(page, "wing nut'; --", "20");
  await cell(page, 2, 3).click();
  await page.keyboard.type("-1");
  await choose(page, row(page, 3).getByRole("rowheader"), "Delete Row");
  await button(page, "Add a row").click();
  await fillIn(page, "5", "\\x0a", "pin");
  await expect(row(page, 0).getByRole("gridcell")).toHaveText(["5", "\\x0a", "pin", "DEFAULT"]);
  await expect(shown(page, "5 pending edits")).toBeVisible();

  await heading(page, "amount").click();
  await heading(page, "amount").click();
  await expect(grid(page).locator('[role=gridcell][aria-colindex="5"]')).toHaveText(["DEFAULT", "4", "-1", "20", "1"]);
  await choose(page, cell(page, 3, 3), "Revert Edit");
  await expect(cell(page, 3, 3)).toHaveText("2");
  await press(page, "Control+z");
  await expect(cell(page, 3, 3)).toHaveText("20");

  await button(page, "Apply").click();
  await expect(page.getByRole("alert")).toContainText(/check/i);
  await expect(row(page, 2).getByRole("img", { name: "Failed" })).toBeVisible();
  expect(await stock()).toEqual(before);
  await expectAccessible(page);

  await where(page, "amount = 2");
  await expect(shown(page, /^1 row /)).toBeVisible();
  await page.getByRole("tab", { name: /stock/ }).click({ button: "middle" });
  await button(page.getByRole("dialog", { name: "Discard 5 pending edits?" }), "Cancel").click();
  const stored = () => server.call("workspace.state", { workspace: world.workspace }).then(JSON.stringify);
  await expect.poll(stored).toMatch(/"amount":"20".*amount = 2|amount = 2.*"amount":"20"/);
  await server.stop("SIGKILL");
  await page.goto("about:blank");
  await page.goto((await world.serve()).link);
  await expect(row(page, 1).getByRole("gridcell")).toHaveText(["9007199254740993", "\\x00", "wing nut'; --", "20"]);

  // The failing row is hidden by the filter, so the preview shows it.
  await button(page, "Apply").click();
  await button(page, "Show the Edit").click();
  const preview = page.getByRole("dialog", { name: /pending edits in stock/ });
  await expect(preview.getByRole("listitem").nth(1)).toContainText("Failed");
  await expect(preview.getByRole("textbox", { name: "SQL" })).toContainText("'wing nut''; --'");
  await expectAccessible(page);
  await button(preview, "Revert change 2").click();
  await expect(preview.getByRole("listitem")).toHaveCount(3);
  await button(preview, "Apply").click();
  await expect(shown(page, "No row matches")).toBeVisible();
  await expect(shown(page, /pending edit/)).toBeHidden();
  expect(await stock()).toEqual([
    ["5", "0A", "pin", "7"],
    before[0],
    ["9007199254740993", "00", "wing nut'; --", "20"],
    before[2],
  ]);

  await button(page, "Add a row").click();
  await page.getByRole("tab", { name: /stock/ }).click({ button: "middle" });
  await button(page.getByRole("dialog"), "Discard").click();
  await openTable(page, "stock");
  await expect(shown(page, /^4 rows/)).toBeVisible();
  await expect(shown(page, /pending edit/)).toBeHidden();
});

test("on a server, a slow load is cancelled, and edits outlive a session and a result", async ({
  page,
  open,
  postgres,
}) => {
  await postgres.query(`
    create table prices (id int8 primary key, amount numeric, twice numeric generated always as (amount * 2) stored);
    insert into prices values (1, 0.10), (2, 5);`);
  const hold = await interceptAnswers(page);
  await postgres.save(await open());
  await openTable(page, "prices");
  await press(page, "ArrowRight");
  await page.keyboard.type("12345678901234567890.123456789\n");

  await where(page, "pg_sleep(600) is null");
  await expect.poll(async () => String(await postgres.running())).toContain("pg_sleep(");
  await button(page, "Cancel").click();
  await expect(page.getByRole("alert")).toContainText("cancelled");
  await expect.poll(() => postgres.running()).toEqual([]);
  await button(page, "Remove Filters and Sorting").click();
  await expect(grid(page)).toHaveAttribute("aria-busy", "false");
  await postgres.endSessions();
  await button(page, "Apply").click();
  await expect(cell(page, 0, 2)).toHaveText("24691357802469135780.246913578");

  await runCommand(page, "Database: New Query");
  await runSql(page, "select id, amount from prices order by id desc;");
  await expect(page.getByRole("grid", { name: "Result" })).toBeVisible();
  await cell(page, 0, 1).click();
  await press(page, "Delete");
  await runSql(page, "select generate_series(1, 5000) as n;");
  await expect(shown(page, "1 pending edit in prices")).toBeVisible();
  await cell(page, 0, 0).click();
  await press(page, "Control+End");
  await expect(cell(page, 501, 0)).toHaveText("502");

  await runSql(page, "select amount, id from prices order by id;");
  await expect(cell(page, 1, 0)).toHaveText("NULL");
  await button(page, "Apply").click();
  await expect(shown(page, /pending edit/)).toBeHidden();
  const amounts = async () => (await postgres.query("select amount from prices order by id")).flat();
  expect(await amounts()).toEqual(["12345678901234567890.123456789", "NULL"]);

  // A page that never hears the answer must not offer the same edits as if nothing had happened.
  await page.getByRole("tab", { name: /^prices/ }).click();
  await cell(page, 0, 1).click();
  hold("db.apply");
  await press(page, "3", "Control+s");
  await expect.poll(amounts).toEqual(["3", "NULL"]);
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("may be in the database already");
});

test("a half-typed cell is asked about, and no edit follows its connection to another database", async ({
  page,
  open,
  world,
  sqlite,
}) => {
  await sqlite.query(`create table notes (id integer primary key, note text); insert into notes values (1, 'new');
    vacuum into '${world.path("other.db")}'; update notes set note = 'old';`);
  await page.setViewportSize({ width: 960, height: 600 });
  await sqlite.save(await open());
  await openTable(page, "notes");
  await runCommand(page, "Database: New Query");
  await runSql(page, "select * from notes");
  await expect(page.getByRole("grid", { name: "Result" })).toContainText("old");
  await openTable(page, "notes");

  const question = page.getByRole("dialog", { name: "Discard 1 pending edit?" });
  await cell(page, 0, 1).click();
  await press(page, ..."half", "Alt+w");
  await button(question, "Cancel").click();
  await expect(cell(page, 0, 1)).toHaveText("half");

  const form = page.getByRole("dialog", { name: "Edit Database Connection" });
  async function change(field: string, value: string): Promise<void> {
    await treeRow(page, "shop").click({ button: "right" });
    await page.getByRole("menuitem", { name: /^Edit/ }).click();
    await form.getByLabel(field, { exact: true }).fill(value);
    await button(form, "Save").click();
  }
  await change("File", "other.db");
  await expect(question).toBeVisible();
  await expectAccessible(page);
  await button(question, "Cancel").click();
  await button(form, "Cancel").click();
  await expect(cell(page, 0, 1)).toHaveText("half");

  await change("File", "other.db");
  await button(question, "Discard and save").click();
  await expect(cell(page, 0, 1)).toHaveText("new");
  await cell(page, 0, 1).click();
  await press(page, "Control+z");
  await expect(shown(page, /pending edit/)).toBeHidden();
  await page.getByRole("tab", { name: /^Query 1/ }).click();
  await expect(sqlText(page)).toBeVisible();
  await expect(grid(page)).toBeHidden();

  await runSql(page, "select 1 + 1");
  await cell(page, 0, 0).click();
  await press(page, "x");
  const toast = await page
    .getByRole("region", { name: "Notifications" })
    .getByText(/plain SELECT/)
    .boundingBox();
  expect((toast?.y ?? Infinity) + (toast?.height ?? 0)).toBeLessThan(
    (await button(page, "Export").boundingBox())?.y ?? 0,
  );
});
