// @ts-nocheck: tests are untyped
/** Waits until `probe` gives something truthy. The deadline is only there to end a test that has failed. */
export async function eventually(probe, deadline_ms = 60_000) {
  for (const end = Date.now() + deadline_ms; Date.now() < end;) {
    const value = await probe();
    if (value) return value;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  throw new Error(`This never came true: ${probe}`);
}

/** A server on loopback that keeps what it is sent. Set `answer` to choose its response. */
export function startReceiver() {
  const receiver = {
    attempts: [],
    answer: (_attempt) => new Response("ok"),
    /** What it has accepted at a path. */
    at: (path) => receiver.attempts.filter((attempt) => attempt.ok && attempt.path === path),
  };
  const controller = new AbortController();
  const server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {}, signal: controller.signal },
    async (request) => {
      const [headers, text] = [Object.fromEntries(request.headers), await request.text()];
      const attempt = { path: new URL(request.url).pathname, headers, text, body: JSON.parse(text) };
      receiver.attempts.push(attempt);
      const response = await receiver.answer(attempt);
      attempt.ok = response.ok;
      return response;
    },
  );
  return Object.assign(receiver, {
    url: `http://127.0.0.1:${server.addr.port}`,
    [Symbol.asyncDispose]: () => (controller.abort(), server.finished),
  });
}
