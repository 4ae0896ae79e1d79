// The gates that a person pushes to. An address comes only from their own typing, and is kept with its key in secret
// storage, so nothing in a workspace can point a key somewhere else.
import { type SecretStorage, window } from "vscode";

export interface SavedGate {
  url: string;
  key: string;
}

const SECRET_NAME = "gates";
const TITLE = "Push policy";
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

function whyNotAGate(text: string): string | undefined {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) return "Write the address as in https://gate.example.com.";
  const { protocol, hostname } = new URL(text);
  if (protocol === "http:" && !LOOPBACK.test(hostname)) {
    return "Use https, or the key would cross the network in the clear.";
  }
}

async function askForGate(): Promise<SavedGate | undefined> {
  // A key is mostly fetched from another window.
  const asking = { title: TITLE, ignoreFocusOut: true };
  const url = await window.showInputBox({
    ...asking,
    prompt: "The gate's address",
    placeHolder: "https://gate.example.com",
    validateInput: (text) => whyNotAGate(text.trim()),
  });
  const key = url && await window.showInputBox({
    ...asking,
    prompt: "A deployer's key, which is kept in the editor's secret storage",
    password: true,
  });
  return key ? { url: url.trim(), key } : undefined;
}

export class SavedGates {
  constructor(readonly secrets: SecretStorage) {}

  /** Asks which gate, or for a new one. */
  async choose(): Promise<SavedGate | undefined> {
    const gates = await this.#all();
    if (gates.length === 0) return askForGate();
    const choices = [
      ...gates.map((gate) => ({ label: gate.url, choose: () => Promise.resolve(gate) })),
      { label: "$(add) Another gate, or another key…", choose: askForGate },
      { label: "$(trash) Forget the saved keys", choose: async () => void await this.secrets.delete(SECRET_NAME) },
    ];
    return (await window.showQuickPick(choices, { title: TITLE, placeHolder: "The gate to push to" }))?.choose();
  }

  /** Keeps a gate, as the first to be offered. */
  async keep(gate: SavedGate): Promise<void> {
    const others = (await this.#all()).filter(({ url }) => url !== gate.url);
    await this.secrets.store(SECRET_NAME, JSON.stringify([gate, ...others]));
  }

  async #all(): Promise<SavedGate[]> {
    return JSON.parse(await this.secrets.get(SECRET_NAME) ?? "[]");
  }
}
