import { window } from "vscode";
import type { BaseLanguageClient } from "vscode-languageclient";

/** Runs one of the server's commands. */
export type Ask = <Answer>(command: string, ...given: unknown[]) => Promise<Answer>;

export function asking(client: BaseLanguageClient): Ask {
  return (command, ...given) => client.sendRequest("workspace/executeCommand", { command, arguments: given });
}

export const activeUri = (): string | undefined => window.activeTextEditor?.document.uri.toString();

/** A notification turns `[text](target)` into a link, and messages can hold a policy's or a gate's own words. */
export const plain = (message: string): string => message.replaceAll("](", "] (");

/** A command whose failure is shown in its own words. */
export function reporting<Given extends unknown[]>(
  run: (...given: Given) => Promise<unknown>,
): (...given: Given) => Promise<unknown> {
  return (...given) => run(...given).catch((error) => void window.showErrorMessage(plain(error.message)));
}
