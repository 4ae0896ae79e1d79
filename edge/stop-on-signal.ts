/** How long requests under way may take to finish. Deno Deploy kills an instance five seconds after its signal. */
const SHUTDOWN_MS = 4_500;

/** Ends the process on SIGINT or SIGTERM, once the requests under way have been answered. */
export function stopOnSignal(server: Deno.HttpServer): void {
  for (const signal of Deno.build.os === "windows" ? ["SIGINT"] as const : ["SIGINT", "SIGTERM"] as const) {
    Deno.addSignalListener(signal, () => {
      setTimeout(() => Deno.exit(), SHUTDOWN_MS);
      server.shutdown().finally(() => Deno.exit());
    });
  }
}
