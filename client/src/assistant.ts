/** Offers what Tracewhy knows to the editor's own assistant. Nothing goes to it unless the user sends or allows it. */

import * as vscode from "vscode";
import { offer } from "./notify";
import type { Offers } from "./offers";
import type { Form } from "./protocol";
import type { Server } from "./server";

const OPEN_CHAT = "workbench.action.chat.open";
const REQUEST =
  "Find the cause of this failure, and propose a fix. Tracewhy packed it with its code; the suspects may be wrong.";
const TOOLS: Record<string, { form: Form; sends: string }> = {
  tracewhy_explain_failure: { form: "report", sends: "the report, with a few lines of code" },
  tracewhy_context_pack: { form: "context", sends: "the failure with the code of its suspects" },
};

// The parts of the API for tools that are used here. It came with VS Code 1.95, which is later than our oldest.
interface Input {
  text?: string;
  budget?: number;
}
interface ToolApi {
  lm?: { registerTool?(name: string, tool: object): vscode.Disposable };
  LanguageModelToolResult: new (parts: object[]) => object;
  LanguageModelTextPart: new (text: string) => object;
}

export function registerTools(server: Server, offers: Offers): vscode.Disposable {
  const api = vscode as unknown as ToolApi;
  const registered = Object.entries(TOOLS).map(([name, { form, sends }]) =>
    api.lm?.registerTool?.(name, {
      prepareInvocation: () => ({
        invocationMessage: "Tracewhy is looking for the cause",
        confirmationMessages: { title: "Ask Tracewhy", message: `The assistant gets ${sends}. Secrets are masked.` },
      }),
      async invoke({ input: { text, budget } }: { input: Input }, token: vscode.CancellationToken) {
        const uri = vscode.window.activeTextEditor?.document.uri.toString();
        const question = text?.trim() ? { text, uri } : offers.current;
        const answer = await server.answer({ form, question, budget }, token);
        return new api.LanguageModelToolResult([new api.LanguageModelTextPart(answer)]);
      },
    }),
  );
  return vscode.Disposable.from(...registered.filter((each) => each !== undefined));
}

/** Put the pack of the cause that is shown into the chat's input, unsent. */
export async function askAssistant(server: Server): Promise<void> {
  const query = `${REQUEST}\n\n${await server.answer({ form: "context" })}`;
  const isOff = vscode.workspace.getConfiguration("chat").get<boolean>("disableAIFeatures");
  if (!isOff && (await vscode.commands.getCommands()).includes(OPEN_CHAT)) {
    await vscode.commands.executeCommand(OPEN_CHAT, { query, isPartialQuery: true });
  } else {
    offer("info", "This editor's chat is not available. You can paste the question into another assistant.", {
      "Copy the Question": () => vscode.env.clipboard.writeText(query),
    });
  }
}
