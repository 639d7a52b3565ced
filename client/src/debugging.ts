/** Turns an exception stop, in any debugger, into an offer to explain it. */

import * as vscode from "vscode";
import { type Offers, isCapturing } from "./offers";
import type { Stop } from "./protocol";

const MAX_FRAMES = 200;
const FRAMES_WITH_VALUES = 3;
const MAX_VALUES = 30;
const MAX_VALUE_LENGTH = 300;
const CHAINED = /^\[Chained Exc: /;

// The parts of the Debug Adapter Protocol that are used here.
interface Message {
  event?: string;
  body?: { reason?: string; threadId?: number; text?: string; description?: string };
}
interface Replies {
  exceptionInfo: {
    exceptionId: string;
    description?: string;
    details?: { typeName?: string; message?: string; stackTrace?: string };
  };
  stackTrace: {
    stackFrames: {
      id: number;
      name: string;
      line: number;
      column: number;
      source?: { path?: string };
      presentationHint?: string;
    }[];
    totalFrames?: number;
  };
  scopes: { scopes: { variablesReference: number; expensive: boolean }[] };
  variables: { variables: { name: string; value: string }[] };
}

export function watchDebuggers(offers: Offers): vscode.Disposable {
  return vscode.debug.registerDebugAdapterTrackerFactory("*", {
    createDebugAdapterTracker: (session) => ({
      onDidSendMessage({ event, body }: Message) {
        if (event === "stopped" && body?.reason === "exception" && isCapturing()) {
          void describeStop(session, body).then((stop) => {
            const question = { stop, label: session.name, uri: session.workspaceFolder?.uri.toString() };
            offers.make(stop.type?.slice(0, 40) ?? "the exception", question);
          });
        }
      },
    }),
  });
}

async function describeStop(session: vscode.DebugSession, stopped: NonNullable<Message["body"]>): Promise<Stop> {
  const { threadId } = stopped;
  const [exception, stack] = await Promise.all([
    ask(session, "exceptionInfo", { threadId }),
    ask(session, "stackTrace", { threadId, levels: MAX_FRAMES }),
  ]);
  const calls = (stack?.stackFrames ?? []).filter(({ presentationHint }) => presentationHint !== "label");
  const frames = await Promise.all(
    calls.map(async ({ id, name, line, column, source }, depth) => {
      // debugpy ends the list with the innermost frames of the exception that started a chain.
      const isInner = depth < FRAMES_WITH_VALUES || (CHAINED.test(name) && depth >= calls.length - FRAMES_WITH_VALUES);
      const values = isInner ? await localsOf(session, id) : [];
      return { name, line, column, file: source?.path?.replace("<node_internals>/", "node:"), values };
    }),
  );
  // Some adapters put the whole `Type: message` line where the type belongs, and debugpy appends a note.
  const [, type, rest] = /^([\w.$]+)(?:: (.*)|\s+\(note.*)?$/s.exec(exception?.exceptionId ?? "") ?? [];
  return {
    type: type ?? exception?.details?.typeName,
    message: rest ?? exception?.details?.message ?? exception?.description ?? stopped.text ?? "",
    frames,
    printed: exception?.details?.stackTrace,
    framesOmitted: stack?.stackFrames.length === MAX_FRAMES ? Math.max((stack.totalFrames ?? 0) - MAX_FRAMES, 0) : 0,
  };
}

async function localsOf(session: vscode.DebugSession, frameId: number): Promise<[string, string][]> {
  const scope = (await ask(session, "scopes", { frameId }))?.scopes[0];
  if (!scope || scope.expensive) {
    return [];
  }
  const reply = await ask(session, "variables", { variablesReference: scope.variablesReference });
  return (reply?.variables ?? [])
    .filter(({ name, value }) => value && !name.includes(" "))
    .slice(0, MAX_VALUES)
    .map(({ name, value }) => [name, value.slice(0, MAX_VALUE_LENGTH)]);
}

/** Undefined if the request fails: the adapter may not support it, or the program may have resumed. */
async function ask<K extends keyof Replies>(session: vscode.DebugSession, request: K, args: object) {
  try {
    return (await session.customRequest(request, args)) as Replies[K];
  } catch {
    return undefined;
  }
}
