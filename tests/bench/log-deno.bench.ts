import { benchLongLog } from "./long-log.ts";

await benchLongLog("deno");
