// Standard Webhooks: https://www.standardwebhooks.com
import { Buffer } from "node:buffer";
import { createHmac } from "node:crypto";
import { approvalUrl, Misconfigured, type Protocol } from "./events.ts";

function sign(secret: string, content: string): string {
  const encoded = secret.replace(/^whsec_/, "");
  if (!/^[A-Za-z\d+/]+={0,2}$/.test(encoded)) throw new Misconfigured("The secret is not whsec_ followed by base64");
  return `v1,${createHmac("sha256", Buffer.from(encoded, "base64")).update(content).digest("base64")}`;
}

export const webhook: Protocol = {
  batch: 1,
  rejections: [],
  request([{ name, entry }], { url, secret, workspace, service_url }) {
    const { seq, kind, record, hash } = entry;
    const body = JSON.stringify({
      type: `tollgate.${name}`,
      timestamp: new Date(record.timestamp_ms).toISOString(),
      data: { workspace, seq, hash, kind, record, url: approvalUrl({ workspace, service_url }, entry) },
    });
    const [id, timestamp] = [`msg_${hash.slice(0, 32)}`, String(Math.floor(Date.now() / 1000))];
    const headers: Record<string, string> = { "webhook-id": id, "webhook-timestamp": timestamp };
    // While a secret is being replaced, the variable holds both.
    const signatures = secret?.split(/\s+/).map((each) => sign(each, `${id}.${timestamp}.${body}`));
    if (signatures) headers["webhook-signature"] = signatures.join(" ");
    return { url, headers, body };
  },
};
