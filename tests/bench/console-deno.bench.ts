import { timeViews } from "./console-views.ts";
import { benchLongLog } from "./long-log.ts";

await benchLongLog("deno", timeViews);
