import { Uri, window, workspace } from "vscode";
import { newPolicyFile } from "../service/new-policy.ts";

const exists = (uri: Uri): Thenable<boolean> => workspace.fs.stat(uri).then(() => true, () => false);

async function chooseFile(): Promise<Uri | undefined> {
  const [folder, another] = workspace.workspaceFolders ?? [];
  const usual = folder && Uri.joinPath(folder.uri, "tollgate.yaml");
  if (usual && !another && !await exists(usual)) return usual;
  return window.showSaveDialog({
    title: "New policy",
    defaultUri: folder && Uri.joinPath(folder.uri, "new.tollgate.yaml"),
  });
}

/** Writes the starter policy, and opens it. */
export async function newPolicy(): Promise<void> {
  const chosen = await chooseFile();
  if (!chosen) return;
  const { path, text } = newPolicyFile(chosen.path);
  const uri = chosen.with({ path });
  // The dialog asks before it lets a file be replaced, but only of the name that it saw.
  if (path !== chosen.path && await exists(uri)) throw new Error(`${workspace.asRelativePath(uri)} exists already.`);
  await workspace.fs.writeFile(uri, new TextEncoder().encode(text));
  await window.showTextDocument(uri);
}
