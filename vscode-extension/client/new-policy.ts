import { homedir } from "node:os";
import { Uri, window, workspace } from "vscode";
import { STARTER_POLICY } from "../../policy-file/starter.ts";

const exists = (uri: Uri): Thenable<boolean> => workspace.fs.stat(uri).then(() => true, () => false);

async function chooseFile(): Promise<Uri | undefined> {
  const [folder, another] = workspace.workspaceFolders ?? [];
  const usual = folder && Uri.joinPath(folder.uri, "tollgate.yaml");
  if (usual && !another && !await exists(usual)) return usual;
  // The dialog asks before it lets a file be replaced.
  return window.showSaveDialog({
    title: "New policy (a name that ends in .tollgate.yaml)",
    defaultUri: folder
      ? Uri.joinPath(folder.uri, "new.tollgate.yaml")
      : Uri.joinPath(Uri.file(homedir()), "tollgate.yaml"),
  });
}

/** Writes the starter policy, and opens it. */
export async function newPolicy(): Promise<void> {
  const uri = await chooseFile();
  if (!uri) return;
  await workspace.fs.writeFile(uri, new TextEncoder().encode(STARTER_POLICY));
  await window.showTextDocument(uri);
}
