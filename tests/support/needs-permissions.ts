// A test file that uses files, the network or processes imports this first. Under plain `deno test` the file is then
// listed as ignored, and none of it runs, not even its top-level set-up.
const NEEDED = ["read", "write", "net", "run", "env", "sys"] as const;

if (NEEDED.some((name) => Deno.permissions.querySync({ name }).state !== "granted")) {
  Deno.test.ignore("needs permissions, which `deno task test` gives", () => {});
  // Only a throw keeps the importing file from running. This one alone is marked as handled.
  const skip = new Error("This file is skipped.");
  addEventListener("error", (event) => event.error === skip && event.preventDefault());
  addEventListener("unhandledrejection", (event) => event.reason === skip && event.preventDefault());
  throw skip;
}
