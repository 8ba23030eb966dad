import { copyFileSync, existsSync, mkdirSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expect, expectAccessible } from "../support";
import { SECRET_MARK, test, USER } from "../support/databases";
import { press, runCommand } from "./editing";
import { connections, paste, results, runSql, showDatabases, sqlText, treeRow, writeSql } from "./querying";
import { fileRow } from "./tabbing";

const SHOP = `
  CREATE TABLE customers (id integer PRIMARY KEY, name text NOT NULL);
  CREATE TABLE orders (id bigint PRIMARY KEY, customer_id integer REFERENCES customers (id), state text);
  CREATE INDEX orders_by_state ON orders (state);
  CREATE VIEW unpaid AS SELECT * FROM orders WHERE state = 'open';
  INSERT INTO customers VALUES (1, 'Ada'), (2, '=1+1');
  INSERT INTO orders VALUES (9007199254740993, 1, 'open'), (7, 2, 'paid');
  ANALYZE;`;

const cells = (page: Page) => results(page).getByRole("gridcell");
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const openTabs = (page: Page) => page.getByRole("tablist", { name: "Open tabs" }).getByRole("tab");

async function newQuery(page: Page): Promise<void> {
  await expect(page.getByRole("navigation", { name: "Views" })).toBeVisible();
  await runCommand(page, "Database: New Query");
  await expect(sqlText(page)).toBeFocused();
}

test("a pasted URL adds a connection, whose rows are queried, edited and found in the history", async ({
  page,
  open,
  postgres,
}) => {
  test.skip(process.platform !== "linux", "elsewhere the user's own keychain would answer");
  await postgres.query(SHOP);
  await open();
  await showDatabases(page);
  await button(page, "Add Database Connection").click();
  const form = page.getByRole("dialog", { name: "Add Database Connection" });
  const url = form.getByLabel("Paste a URL");

  await test.step("the form names a wrong password, and takes the right one from the URL", async () => {
    await paste(url, postgres.url);
    await expect(form.getByLabel("User")).toHaveValue(USER);
    await expect(form.getByLabel("Password", { exact: true })).toHaveValue(postgres.secret ?? "");
    await form.getByLabel("Name").fill("shop");
    await form.getByLabel("Password", { exact: true }).fill("wrong");
    await button(page, "Test").click();
    await expect(form.getByRole("alert")).toContainText(/password/i);
    await paste(url, postgres.url);
    await button(page, "Test").click();
    await expect(form.getByRole("status")).toHaveText(/^Connected to PostgreSQL \d+.*, encrypted\.$/);
    await expect(url).toHaveValue("");
    await form.getByRole("radio", { name: "red", exact: true }).check();
    await expectAccessible(page);
    await button(page, "Add").click();
  });

  await test.step("the tree is walked and filtered by keys", async () => {
    await expect(connections(page)).toBeFocused();
    await expect(treeRow(page, "orders")).toHaveAccessibleName("orders, table, about 2 rows");
    await expect(treeRow(page, "unpaid")).toHaveAccessibleName("unpaid, view");
    await page.keyboard.type("ord");
    await expect(treeRow(page, "customers")).toBeHidden();
    await expect(treeRow(page, "orders")).toHaveAttribute("aria-selected", "true");
    await press(page, "Enter", "ArrowRight");
    await expect(treeRow(page, "customer_id")).toHaveAccessibleName(/foreign key/);
    await treeRow(page, "Indexes").click();
    await expect(treeRow(page, "orders_by_state")).toBeVisible();
    await press(page, "Escape");
    await expect(treeRow(page, "customers")).toBeVisible();
  });

  await test.step("a query is completed from the schema, and its row is edited", async () => {
    await treeRow(page, "shop").click({ button: "right" });
    await page.getByRole("menuitem", { name: "New Query" }).click();
    await expect(sqlText(page)).toBeFocused();
    await expect(openTabs(page).locator("span[data-colour=red]")).toHaveText("shop");
    await page.keyboard.type("select id, state from orde");
    await page.getByRole("option", { name: "orders", exact: true }).click();
    await page.keyboard.type(" where custom");
    await page.getByRole("option", { name: /^customer_id/ }).click();
    await page.keyboard.type(" = 1");
    await press(page, "Control+Enter");
    await expect(cells(page)).toHaveText(["9007199254740993", "open"]);
    await expect(results(page).getByRole("columnheader", { name: /^id/ })).toContainText("key");
    await cells(page).last().click();
    await page.keyboard.type("shipped\n");
    await expectAccessible(page);
    await button(page, "Apply").click();
    await expect.poll(() => postgres.query("SELECT state FROM orders ORDER BY id")).toEqual([["paid"], ["shipped"]]);
    await expect(button(page, "Apply")).toBeHidden();
  });

  await test.step("the history has both, and runs one again", async () => {
    await runCommand(page, "Database: Show Query History");
    const past = page.getByRole("listbox", { name: "Past queries" }).getByRole("option");
    await expect(page.getByRole("textbox", { name: "Search the history" })).toBeFocused();
    await page.keyboard.type("SHIPPED");
    await expect(past).toHaveText([/^UPDATE .*shipped.*1 row changed/]);
    await expectAccessible(page);
    await page.getByRole("textbox", { name: "Search the history" }).fill("where customer_id");
    await expect(past.first()).toHaveText(/^select id, state from orders where customer_id = 11 row/);
    await press(page, "ArrowDown", "Control+Enter");
    await expect(openTabs(page)).toHaveCount(2);
    await expect(cells(page)).toHaveText(["9007199254740993", "shipped"]);
    expect(await page.content()).not.toContain(SECRET_MARK);
  });
});

test("a query tab runs what is marked, and keeps its text and transaction through trouble", async ({
  page,
  open,
  world,
  postgres,
}) => {
  await postgres.query(SHOP);
  const server = await open();
  await postgres.save(server);
  await showDatabases(page);
  await treeRow(page, "shop").click();
  await newQuery(page);
  const statements = page.getByRole("listbox", { name: "Statements" }).getByRole("option");
  const stored = async () => JSON.stringify(await server.call("workspace.state", { workspace: world.workspace }));
  const orders = () => postgres.query("SELECT count(*) FROM orders");

  await test.step("the statement, the selection or all, with an error at its place", async () => {
    await writeSql(
      page,
      "select 'a;b' as one;\ncreate table notes (id int);\nselect '😀', nope from orders;\nselect 4",
    );
    await press(page, "Control+Home");
    await expect(page.locator(".cm-statement")).toHaveText(["select 'a;b' as one;"]);
    await press(page, "Control+Enter");
    await expect(cells(page)).toHaveText(["a;b"]);
    await press(page, "Control+End", "Shift+Home", "Control+Enter");
    await expect(cells(page)).toHaveText(["4"]);
    await press(page, "Control+Shift+Enter");
    await expect(statements).toHaveText([/1 row/, /Done/, /Failed/]);
    await expect(results(page).getByRole("alert")).toContainText("1 statement after it did not run");
    await expect(page.locator(".cm-fault")).toHaveText("nope");
    await expect(treeRow(page, "notes")).toBeVisible();
    await expectAccessible(page);
    await button(page, "Line 3, column 13").click();
    await expect(sqlText(page)).toBeFocused();
    await statements.first().click();
    await expect(cells(page)).toHaveText(["a;b"]);
  });

  await test.step("Explain runs nothing, and a DELETE of all rows is asked about", async () => {
    await writeSql(page, "delete from orders");
    await button(page, "Explain").click();
    await expect(page.getByRole("region", { name: "Plan" })).toContainText("Delete on orders");
    await button(page, "Run").click();
    await expect(page.getByRole("dialog", { name: "Run this statement on shop?" })).toContainText("WHERE");
    await press(page, "Enter");
    await expect(page.getByRole("dialog")).toBeHidden();
    expect(await orders()).toEqual([["2"]]);
  });

  await test.step("a transaction outlives a reload, and its tab and its folder ask before they close", async () => {
    await runSql(page, "begin; delete from orders;");
    await button(page, "Run anyway").click();
    await expect(page.getByText("A transaction is open.")).toBeVisible();
    await expect.poll(stored).toContain("begin; delete from orders;");
    await page.reload();
    await expect(page.getByText("A transaction is open.")).toBeVisible();
    await expect(sqlText(page)).toHaveText("begin; delete from orders;");
    await press(page, "Alt+w");
    await page.getByRole("dialog", { name: "Roll back the open transaction?" }).getByText("Cancel").click();
    await runCommand(page, "Close Folder");
    await page.getByRole("dialog", { name: "Leave this folder?" }).getByText("Cancel").click();
    await button(page, "Roll back").click();
    await expect(page.getByText("A transaction is open.")).toBeHidden();
    expect(await orders()).toEqual([["2"]]);
    await runSql(page, "begin; delete from orders where id = 7;");
    await button(page, "Commit").click();
    await expect.poll(orders).toEqual([["1"]]);
  });

  await test.step("Cancel reaches the server, and a lost transaction is told of", async () => {
    const sleeping = async () => (await postgres.running()).some((sql) => sql.includes("pg_sleep("));
    await runSql(page, "select pg_sleep(600)");
    await expect.poll(sleeping).toBe(true);
    await button(page, "Cancel").click();
    await expect(results(page).getByRole("alert")).toContainText(/cancel/i);
    await expect.poll(sleeping).toBe(false);
    await runSql(page, "begin");
    await expect(button(page, "Commit")).toBeVisible();
    await postgres.endSessions();
    await runSql(page, "select name from customers order by id");
    await expect(page.getByRole("alert")).toContainText(/transaction/i);
    await expect(button(page, "Commit")).toBeHidden();
    await press(page, "Control+Enter");
    await expect(cells(page)).toHaveText(["Ada", "=1+1"]);
  });

  await test.step("lost settings are told of, and the form is not blamed", async () => {
    await runSql(page, "set search_path = other; select 'set'");
    await expect(cells(page)).toHaveText(["set"]);
    await postgres.endSessions();
    await runSql(page, "select name from customers order by id");
    await expect(page.getByRole("alert")).toContainText("Nothing was run");
    await expect(button(page, "Edit connection")).toBeHidden();
    await press(page, "Control+Enter");
    await expect(cells(page)).toHaveText(["Ada", "=1+1"]);
  });

  await test.step("the text survives a closed tab and a kill", async () => {
    await expect(openTabs(page)).not.toContainText("unsaved");
    await press(page, "Alt+w");
    await expect.poll(stored).not.toContain("select name from customers");
    await press(page, "Alt+Shift+W");
    await expect.poll(stored).toContain("select name from customers");
    await server.stop("SIGKILL");
    await page.goto((await world.serve()).link);
    await expect(sqlText(page)).toHaveText("select name from customers order by id");
  });

  await test.step("a folder that is left takes its transaction with it", async () => {
    await runSql(page, "begin; update customers set name = 'locked' where name = 'Ada'");
    await expect(page.getByText("A transaction is open.")).toBeVisible();
    await runCommand(page, "Open a Recent Folder…");
    await expect(page.getByRole("menu")).toContainText("Recent");
    await page.getByRole("menuitem", { name: "Close Folder" }).click();
    await button(page, "Roll back and leave").click();
    await expect(sqlText(page)).toBeHidden();
    expect(await postgres.query("SELECT name FROM customers WHERE name = 'Ada' FOR UPDATE")).toEqual([["Ada"]]);
  });
});

test("SQLite files open from the Explorer, a scan and a path, and their rows are exported", async ({
  page,
  open,
  world,
  sqlite,
}) => {
  await sqlite.query(SHOP);
  mkdirSync(world.path("cache"));
  copyFileSync(world.path("shop.db"), world.path("cache/blob"));
  await page.setViewportSize({ width: 960, height: 600 });
  await open({ "fake.db": "not a database\n", "customers.csv": "mine\n" });

  await test.step("the Explorer leads to the tables", async () => {
    await fileRow(page, "shop.db").click();
    await expect(treeRow(page, "customers")).toBeVisible();
    await expect(openTabs(page)).toHaveCount(0);
  });

  await test.step("a wrong path names its fault and makes no file", async () => {
    await runCommand(page, "Database: Enter Path");
    const dialog = page.getByRole("dialog", { name: "Open SQLite File" });
    for (const path of ["shpo.db", "fake.db"]) {
      await dialog.getByLabel("Path").fill(path);
      await press(page, "Enter");
      await expect(dialog.getByRole("alert")).toContainText(path);
    }
    expect(existsSync(world.path("shpo.db"))).toBe(false);
    await press(page, "Escape");
  });

  await test.step("a scan goes by the header", async () => {
    await runCommand(page, "Database: Scan Folder");
    await expect(page.getByRole("list", { name: "SQLite files" }).getByRole("listitem")).toHaveText([
      /^cache\/blob/,
      /^shop\.db/,
    ]);
    await expectAccessible(page);
    await button(page, "Add 2 connections").click();
    await expect(treeRow(page, "blob")).toHaveAttribute("aria-selected", "true");
    await expect(connections(page)).toBeFocused();
    await press(page, "Delete");
    await button(page, "Remove").click();
    await expect(treeRow(page, "blob")).toBeHidden();
    expect(existsSync(world.path("cache/blob"))).toBe(true);
  });

  await test.step("an export guards formulas, and asks before it replaces a file", async () => {
    await treeRow(page, "customers").click({ button: "right" });
    await page.getByRole("menuitem", { name: "Export Table…" }).click();
    await expect(page.getByRole("switch", { name: /formula/ })).toBeChecked();
    await button(page, "Export").click();
    await expect(page.getByRole("alert")).toContainText("This file exists");
    await expectAccessible(page);
    expect(world.read("customers.csv")).toBe("mine\n");
    await button(page, "Replace").click();
    await expect(page.getByText("Exported 2 rows")).toBeVisible();
    expect(world.read("customers.csv")).toMatch(/^id,name\r?\n1,Ada\r?\n2,"?'=1\+1"?\r?\n$/);
  });

  await test.step("an endless export shows its progress, and leaves nothing when it is cancelled", async () => {
    await newQuery(page);
    await runSql(page, "with recursive up(n) as (select 1 union all select n + 1 from up) select n from up");
    await expect(results(page)).toContainText("First 500 rows");
    await button(page, "Load More").click();
    await expect(results(page)).toContainText("First 2,000 rows");
    await button(page, "Export").click();
    const dialog = page.getByRole("dialog", { name: /^Export/ });
    await dialog.getByLabel("File").fill("all.csv");
    await press(page, "Enter");
    await expect(dialog.getByRole("status")).toContainText(/Exporting… [1-9]/);
    await button(page, "Cancel the export").click();
    await expect(dialog.getByRole("status")).toContainText("no file was written");
    expect(existsSync(world.path("all.csv"))).toBe(false);
  });
});

test("each hosted kind is added through its own fields", async ({ page, open, postgres, supabase, turso }) => {
  test.skip(process.platform !== "linux", "elsewhere the user's own keychain would answer");
  const { host, port, database } = postgres.settings;
  const server = { Host: host, Port: port, User: USER, Password: postgres.secret, Database: database };
  const kinds = {
    Turso: { "Database URL": turso.settings.url, "Auth token": turso.secret },
    "Supabase, by access token": {
      "Project reference": supabase.settings.project,
      "Access token": supabase.secret,
      "API address": supabase.settings.url,
    },
    Supabase: server,
    Neon: server,
  };
  await open();
  await showDatabases(page);
  const form = page.getByRole("dialog", { name: "Add Database Connection" });
  for (const [index, [kind, fields]] of Object.entries(kinds).entries()) {
    await runCommand(page, "Add Database Connection");
    await form.getByLabel("Kind").selectOption({ label: kind });
    if ("API address" in fields) await form.getByText("Another address").click();
    for (const [label, value] of Object.entries({ Name: `hosted${index}`, ...fields })) {
      await form.getByLabel(label, { exact: true }).fill(String(value));
    }
    if (kind === "Neon") {
      await button(page, "Test").click();
      await expect(form.getByRole("alert"), "Neon's default checks the certificate").toContainText(/certificate/);
      await form.getByLabel("TLS").selectOption("require");
    }
    await button(page, "Test").click();
    await expect(form.getByRole("status"), kind).toContainText("Connected to");
    await button(page, "Add").click();
    await expect(treeRow(page, `hosted${index}`)).toBeVisible();
  }
  await expect(page.getByText("in a file that only you can read")).toBeVisible();
});
