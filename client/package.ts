/**
 * Builds a .vsix for each platform in dist/, with the server and its locked wheels inside. Needs uv.
 *
 *     npm run package                 every platform
 *     npm run package -- linux-x64    only those named; `here` is this machine's
 */

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { createVSIX } from "@vscode/vsce";

const PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"] as const;
const PLATFORMS: Record<string, string> = {
  "linux-x64": "x86_64-manylinux_2_28",
  "linux-arm64": "aarch64-manylinux_2_28",
  "darwin-x64": "x86_64-apple-darwin",
  "darwin-arm64": "aarch64-apple-darwin",
  "win32-x64": "x86_64-pc-windows-msvc",
  "win32-arm64": "aarch64-pc-windows-msvc",
};

const root = path.resolve(__dirname, "..");
const bundle = path.join(root, "bundled");
const uvProgram =
  [".venv/bin/uv", ".venv/Scripts/uv.exe"].map((file) => path.join(root, file)).find(fs.existsSync) ?? "uv";

function uv(...args: string[]): void {
  execFileSync(uvProgram, ["--quiet", ...args], { cwd: root, stdio: ["ignore", "ignore", "inherit"] });
}

function remove(...parts: string[]): void {
  fs.rmSync(path.join(...parts), { recursive: true, force: true });
}

/** Libraries that serve every Python go in `common`; the few that are built for one go in its own folder. */
function fillBundle(platform: string, wheel: string): void {
  const install = (python: string, folder: string, ...what: string[]) => {
    const target = ["--target", folder, "--python-version", python, "--python-platform", platform];
    uv(
      "pip",
      "install",
      "--only-binary=:all:",
      "--link-mode=copy",
      "--constraint",
      "requirements.lock",
      ...target,
      ...what,
    );
  };
  const common = path.join(bundle, "common");
  remove(bundle);
  install(PYTHONS[0], common, wheel);
  const records = () => fs.readdirSync(common).filter((name) => name.endsWith(".dist-info"));
  const builtForOne = records()
    .filter((name) => /^Tag: (cp\d+)-\1-/m.test(fs.readFileSync(path.join(common, name, "WHEEL"), "utf8")))
    .map((name) => name.slice(0, name.indexOf("-")));
  uv("pip", "uninstall", "--target", common, ...builtForOne);
  for (const python of PYTHONS) {
    install(python, path.join(bundle, `python${python}`), "--no-deps", ...builtForOne);
  }
  // These name paths of the machine that built them.
  remove(common, "bin");
  for (const name of records()) {
    remove(common, name, "direct_url.json");
    remove(common, name, "uv_cache.json");
  }
  fs.copyFileSync(path.join(__dirname, "launch.py"), path.join(bundle, "launch.py"));
}

async function main(names: string[]): Promise<void> {
  const targets = names.map((name) => (name === "here" ? `${process.platform}-${process.arch}` : name));
  const unknown = targets.find((target) => !(target in PLATFORMS));
  if (unknown) {
    throw new Error(`There is no platform ${unknown}; there are ${Object.keys(PLATFORMS).join(", ")}.`);
  }
  const scratch = fs.mkdtempSync(path.join(tmpdir(), "tracewhy-package-"));
  try {
    uv("build", "--wheel", "--out-dir", scratch);
    const wheel = path.join(scratch, fs.readdirSync(scratch).find((name) => name.endsWith(".whl")) ?? "");
    fs.mkdirSync(path.join(root, "dist"), { recursive: true });
    for (const [target, platform] of Object.entries(PLATFORMS)) {
      if (!targets.length || targets.includes(target)) {
        fillBundle(platform, wheel);
        await createVSIX({
          cwd: root,
          target,
          packagePath: path.join(root, "dist", `tracewhy-${target}.vsix`),
          readmePath: "client/README.md",
          dependencies: false,
          allowMissingRepository: true,
          // Scanning jedi's 6,000 stub files takes minutes, and .vscodeignore admits only what it lists.
          allowPackageAllSecrets: true,
          allowPackageEnvFile: true,
        });
      }
    }
  } finally {
    remove(scratch);
    remove(bundle);
  }
}

main(process.argv.slice(2)).catch((error: NodeJS.ErrnoException) => {
  console.error(
    error.code === "ENOENT" && error.path === "uv" ? "uv is missing. Run: python3 scripts/dev.py setup" : error.message,
  );
  process.exitCode = 1;
});
