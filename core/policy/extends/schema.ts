import { stringList } from "../fields.ts";
import type { ListSchema } from "../schema.ts";

export const EXTENDS: ListSchema = {
  ...stringList(
    "Presets, and files relative to this one, to start from. Their entries come first, and their tests run too.",
    { type: "string", role: "parent", example: "tollgate:starter" },
  ),
  mayBeEmpty: true,
  example: ["tollgate:starter"],
};
