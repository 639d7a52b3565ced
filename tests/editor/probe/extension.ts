/** Stands in for the two extensions that the editor under test lacks: Python's debugger, and an assistant. */

import * as fs from "node:fs";
import * as vscode from "vscode";

interface Tools {
  invokeTool(name: string, options: { input: object }): Thenable<{ content: { value: string }[] }>;
}

export function activate(context: vscode.ExtensionContext): void {
  const adapter = new vscode.DebugAdapterExecutable("python", ["-m", "debugpy.adapter"]);
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory("debugpy", { createDebugAdapterDescriptor: () => adapter }),
    // The call is read from the clipboard, and its answer written to the file that it names.
    vscode.commands.registerCommand("probe.callTool", async () => {
      const call = JSON.parse(await vscode.env.clipboard.readText()) as { name: string; input: object; file: string };
      const { content } = await (vscode.lm as unknown as Tools).invokeTool(call.name, { input: call.input });
      fs.writeFileSync(call.file, content.map(({ value }) => value).join(""));
    }),
  );
}
