import { type Route, route } from "../route.ts";
import { PAGE, SCRIPT_HASH, STYLE_HASH } from "./built-page.ts";

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  `script-src '${SCRIPT_HASH}'`,
  `style-src '${STYLE_HASH}'`,
  "connect-src 'self'",
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join("; ");

const pageRoute = (path: `/${string}`, name: string): Route =>
  route(`GET ${path}`, {
    name,
    permissions: [],
    answers: [{ description: "The page.", type: "string", media_type: "text/html" }],
    handle: (c) =>
      c.html(PAGE, 200, {
        "Content-Security-Policy": CONTENT_SECURITY_POLICY,
        "Cache-Control": "no-cache",
        "Cross-Origin-Opener-Policy": "same-origin",
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
      }),
  });

/** The console's page. It holds no data: its script asks the API for that, with a person's key. */
export const consoleRoutes: Route[] = [
  route("GET /", {
    name: "home",
    permissions: [],
    answers: [{ status: 302, description: "A redirect to `/console`." }],
    handle: (c) => c.redirect("console"),
  }),
  pageRoute("/console", "console"),
  pageRoute("/console/*", "consoleView"),
];
