/** VS Code in a browser: code-server with the built .vsix installed, driven through Chromium. */

import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import * as path from "node:path";
import { buildSync } from "esbuild";
import { type Browser, type Locator, type Page, chromium } from "playwright-core";
import { ENVIRONMENT, REPOSITORY } from "./project";

const EXTENSIONS = path.join(REPOSITORY, "build/editor-extensions");
const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "files.hotExit": "off",
  "git.enabled": false,
  "remote.autoForwardPorts": false,
  "telemetry.telemetryLevel": "off",
  "security.workspace.trust.startupPrompt": "never",
  "terminal.integrated.gpuAcceleration": "off", // so that the terminal's text is in the page
};
// On a busy machine VS Code loses the output of a command that ends at once, and there is then nothing to offer.
const BASHRC = `. ~/.profile
unset HISTFILE
PS1='\\W $ '
python3() { sleep 1; command python3 "$@"; }
`;
const OFFLINE = [
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

export const LENS = ".codelens-decoration";
export const OFFER = ".statusbar-item";
export const TERMINAL_ROW = ".terminal-wrapper.active .xterm-rows > div";
export const VIEW_ROW = ".sidebar .monaco-list-row";
export const PROBLEM = ".markers-panel .monaco-list-row";
export const NOTIFICATION = ".notification-list-item";
const PICK = ".quick-input-list .monaco-list-row";
const BRIEFLY = { timeout: 3000 };

export class Workbench {
  private constructor(
    private readonly server: ChildProcess,
    private readonly browser: Browser,
    private readonly address: string,
    private readonly settingsFile: string,
    readonly page: Page,
  ) {}

  static async start(
    scratch: string,
    { trusted = true, settings = {}, environment = ENVIRONMENT } = {},
  ): Promise<Workbench> {
    for (const [scope, content] of Object.entries({ User: { ...SETTINGS, ...settings }, Machine: {} })) {
      fs.mkdirSync(path.join(scratch, "data", scope), { recursive: true });
      fs.writeFileSync(path.join(scratch, "data", scope, "settings.json"), JSON.stringify(content));
    }
    // The editor takes its environment from a login shell, whose profile may set PATH anew.
    const search = [path.join(environment, "bin"), process.env.PATH].join(path.delimiter);
    fs.writeFileSync(path.join(scratch, ".profile"), `export PATH='${search}'\n`);
    fs.writeFileSync(path.join(scratch, ".bashrc"), BASHRC);
    const env = {
      ...process.env,
      // code-server needs the newer Node that is installed beside it.
      PATH: [path.dirname(which("code-server")), process.env.PATH].join(path.delimiter),
      VIRTUAL_ENV: environment,
      PYTHONDONTWRITEBYTECODE: "1",
      HOME: scratch,
      XDG_CONFIG_HOME: scratch,
      XDG_DATA_HOME: scratch,
      TRACEWHY_CACHE_DIR: path.join(scratch, "cache"),
      EXTENSIONS_GALLERY: "{}",
      SHELL: "/bin/bash",
    };
    const folders = ["--user-data-dir", path.join(scratch, "data"), "--extensions-dir", EXTENSIONS];
    installOnce((vsix) => execFileSync("code-server", [...folders, "--install-extension", vsix], { env }));
    const flags = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
    const trust = trusted ? ["--disable-workspace-trust"] : [];
    const server = spawn("code-server", [...folders, ...flags, ...trust], { env, detached: true });
    process.once("exit", () => stopGroup(server));
    for (const ending of ["SIGINT", "SIGTERM"] as const) {
      process.prependOnceListener(ending, () => stopGroup(server));
    }
    try {
      const address = await listeningAddress(server);
      const browser = await chromium.launch({ executablePath: which("chromium"), args: OFFLINE });
      const page = await browser.newPage({
        viewport: { width: 1280, height: 800 },
        permissions: ["clipboard-read", "clipboard-write"],
      });
      page.setDefaultTimeout(30_000);
      return new Workbench(server, browser, address, path.join(scratch, "data/Machine/settings.json"), page);
    } catch (error) {
      stopGroup(server);
      throw error;
    }
  }

  async open(folder: string): Promise<void> {
    await this.page.goto(`${this.address}?folder=${encodeURIComponent(folder)}`);
    await this.page.locator('.activitybar [aria-label="Tracewhy"]').first().waitFor();
  }

  /** Set what belongs to the machine, which code-server keeps apart as for a remote window. Open a folder next. */
  configure(settings: object): void {
    fs.writeFileSync(this.settingsFile, JSON.stringify(settings));
  }

  /** Wait for a visible element with this text. */
  async see(selector: string, hasText: string | RegExp = ""): Promise<Locator> {
    const found = this.page.locator(selector, { hasText }).filter({ visible: true }).last();
    await found.waitFor();
    return found;
  }

  async seeNo(selector: string, hasText: string | RegExp = ""): Promise<void> {
    await this.page.locator(selector, { hasText }).filter({ visible: true }).first().waitFor({ state: "detached" });
  }

  async command(title: string): Promise<void> {
    // The palette lacks commands that arrive after it opens, and closes when an opening editor takes the focus.
    await persist(async () => {
      if (await this.page.locator(".quick-input-widget").isVisible()) {
        await this.page.keyboard.press("Escape");
      }
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(`>${title}`, BRIEFLY);
      await this.page.locator(PICK, { hasText: title }).first().waitFor(BRIEFLY);
    });
    await this.pick(title);
  }

  async pick(label: string): Promise<void> {
    await this.page.locator(PICK, { hasText: label }).first().click();
  }

  async copy(text: string): Promise<void> {
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  }

  async seeCopied(text: RegExp): Promise<void> {
    await this.until(async () => text.test(await this.page.evaluate(() => navigator.clipboard.readText())));
  }

  async type(commandLine: string): Promise<void> {
    await this.command("Terminal: Focus on Terminal View");
    await this.see(".terminal-wrapper.active .xterm.focus");
    await this.page.keyboard.type(`${commandLine}\n`);
  }

  async newTerminal(): Promise<void> {
    await this.command("Terminal: Create New Terminal");
    await this.see(".terminal-wrapper.active .terminal-command-decoration");
  }

  async openFile(name: string, line = 1): Promise<void> {
    await persist(async () => {
      await this.command("Go to File...");
      await this.page.locator(".quick-input-box input").fill(`${name}:${line}`, BRIEFLY);
      await this.page.locator(PICK, { hasText: name }).first().click(BRIEFLY);
    });
    await this.seeCursor(name, line);
  }

  async click(selector: string, hasText: string | RegExp): Promise<void> {
    await (await this.see(selector, hasText)).click();
  }

  /** The cursor may be there already, so it is the focus that shows that the click has had its effect. */
  async goToRow(row: string | RegExp, file: string, line: number): Promise<void> {
    await this.click(VIEW_ROW, row);
    await this.see(".editor-instance .monaco-editor.focused");
    await this.seeCursor(file, line);
  }

  /** Open a hover or a menu at the cursor. One that opens just before the marks change is closed again. */
  async popUp(command: string, selector: string, hasText: string | RegExp): Promise<Locator> {
    const found = this.page.locator(selector, { hasText }).filter({ visible: true }).last();
    await persist(async () => {
      await this.page.keyboard.press("Escape");
      await this.command(command);
      await found.waitFor(BRIEFLY);
    });
    return found;
  }

  hoverLink(text: string | RegExp): Promise<Locator> {
    return this.popUp("Show or Focus Hover", ".monaco-hover a", text);
  }

  async reset(): Promise<void> {
    await this.page.keyboard.press("Escape");
    await this.command("Tracewhy: Clear");
    await this.seeNo(VIEW_ROW, /Error|failures/);
    await this.command("View: Close All Editors");
  }

  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({
      path: path.join(REPOSITORY, "build/screenshots", `${name.replace(/\W+/g, "-")}.png`),
    });
  }

  /** Ctrl-click the last place where an element shows this text, once the pointer says that it is a link. */
  async followLink(selector: string, text: string, link: string): Promise<void> {
    const point = await this.pointAt(selector, text, link);
    await this.page.keyboard.down("Control");
    await this.page.mouse.click(point.x, point.y);
    await this.page.keyboard.up("Control");
  }

  /** Rest the pointer on that place until a hover says `hover`. */
  async pointAt(selector: string, text: string, hover: string, tries?: number): Promise<{ x: number; y: number }> {
    const row = await this.see(selector, text);
    const measure = () =>
      row.evaluate((element, wanted) => {
        let offset = (element.textContent ?? "").replaceAll("\u00a0", " ").indexOf(wanted) + 1;
        const nodes = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
        while (nodes.nextNode() && offset >= (nodes.currentNode as Text).length) {
          offset -= (nodes.currentNode as Text).length;
        }
        const range = document.createRange();
        range.setStart(nodes.currentNode, offset);
        const { x, y, height } = range.getBoundingClientRect();
        return { x: x + 2, y: y + height / 2 };
      }, text);
    // A link that arrives under a resting pointer is not noticed.
    return persist(async () => {
      const point = await measure();
      await this.page.mouse.move(0, 0);
      await this.page.mouse.move(point.x, point.y);
      await this.page.mouse.move(point.x + 10, point.y, { steps: 2 });
      await this.page.locator(".monaco-hover", { hasText: hover }).filter({ visible: true }).waitFor(BRIEFLY);
      return point;
    }, tries);
  }

  /** Wait for something that the page does not show. */
  async until(holds: () => boolean | Promise<boolean>): Promise<void> {
    await persist(async () => {
      await this.page.waitForTimeout(100);
      assert.ok(await holds());
    }, 300);
  }

  async seeCursor(file: string, line: number): Promise<void> {
    await this.see(".tab.active", file);
    await this.see(".statusbar-item", `Ln ${line},`);
  }

  /** The language servers that this editor started. */
  serverProcessIds(): number[] {
    const listing = execFileSync("ps", ["-A", "-ww", "-o", "pid=,pgid=,args="], { encoding: "utf8" });
    return listing
      .split("\n")
      .map((row) => row.trim().split(/\s+/))
      .filter((row) => Number(row[1]) === this.server.pid && row.at(-1)?.endsWith("launch.py"))
      .map(([id]) => Number(id));
  }

  async stop(): Promise<void> {
    await this.browser.close();
    const ended = once(this.server, "exit");
    stopGroup(this.server);
    await ended;
  }
}

/** All suites share one installation of each build, since unpacking and compiling it is slow. */
function installOnce(install: (vsix: string) => unknown): void {
  const vsix = path.join(REPOSITORY, `dist/tracewhy-${process.platform}-${process.arch}.vsix`);
  const stamp = `${EXTENSIONS}.installed`;
  if (fs.statSync(vsix).mtimeMs > (fs.statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0)) {
    fs.rmSync(EXTENSIONS, { recursive: true, force: true });
    addProbe(path.join(EXTENSIONS, "tracewhy.probe-0.0.1"));
    install(vsix);
    fs.writeFileSync(stamp, vsix);
  }
}

/** The editor takes what it finds in a new folder of extensions as installed. */
function addProbe(folder: string): void {
  const entry = path.join(__dirname, "probe/extension.ts");
  buildSync({ entryPoints: [entry], outdir: folder, platform: "node", format: "cjs" });
  fs.copyFileSync(path.join(__dirname, "probe/package.json"), path.join(folder, "package.json"));
}

async function persist<T>(attempt: () => Promise<T>, tries = 6): Promise<T> {
  return tries > 1 ? attempt().catch(() => persist(attempt, tries - 1)) : attempt();
}

function which(program: string): string {
  return execFileSync("sh", ["-c", 'command -v "$0"', program], { encoding: "utf8" }).trim();
}

function stopGroup({ pid, exitCode, signalCode }: ChildProcess): void {
  if (pid && exitCode === null && !signalCode) {
    process.kill(-pid, "SIGKILL");
  }
}

function listeningAddress(server: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    let output = "";
    const read = (data: Buffer) => {
      output += data.toString();
      const address = /listening on (http:\S+)/.exec(output)?.[1];
      if (address) {
        resolve(address);
      }
    };
    server.stdout?.on("data", read);
    server.stderr?.on("data", read);
    server.on("exit", () => reject(new Error(`code-server stopped:\n${output}`)));
  });
}
