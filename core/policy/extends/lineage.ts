// Finds every document that a policy extends, directly or through others.
import { type Details, formatPath, type Report } from "../diagnostic.ts";
import type { PolicyDocument } from "../document.ts";
import { PRESETS } from "../presets/mod.ts";
import { nearest } from "../suggest.ts";

const MAX_DOCUMENTS = 64;

/** Where a document was read from, and how to read the files that it names. */
export interface PolicySource {
  /** What `read` would call this document. */
  name: string;
  /**
   * The valid document that `reference` names in the one called `from`, or why there is none. One file must always
   * get the same name.
   */
  read?(reference: string, from: string): { name: string; document: PolicyDocument } | string;
}

/** One document of a policy's lineage. */
export interface Layer {
  name: string;
  document: PolicyDocument;
  /** Every layer that it extends, directly or not. */
  ancestors: Set<Layer>;
  /** Which item of the policy's own `extends` led here. Absent for the policy itself. */
  via?: number;
}

/** Reports a fault at `path` in a layer. A parent's fault is shown where the policy extends it. */
export function reportIn(layer: Layer, report: Report): Report {
  return (code, path, message, details) => {
    if (layer.via === undefined) return report(code, path, message, details);
    report(code, ["extends", layer.via], `In ${layer.name}, at ${formatPath(path)}: ${message}`);
  };
}

type Found = { name: string; document: PolicyDocument } | { fault: string; suggestion?: string };

function find(reference: string, from: string, read: PolicySource["read"]): Found {
  const presets = Object.keys(PRESETS);
  const preset = presets.find((name) => name === reference.toLowerCase());
  if (preset) return { name: preset, document: PRESETS[preset].document };
  const isPreset = /^tollgate:/i.test(reference);
  const found = isPreset
    ? `There is no such preset. The presets are ${presets.join(", ")}.`
    : /^\w{2,}:\/\//.test(reference)
    ? "Only files and presets can be extended. Keep a copy of it beside this file."
    : read?.(reference, from) ?? "A file can be extended only from a file. Read the policy with loadPolicy.";
  if (typeof found !== "string") return found;
  const meant = nearest(reference.replace(/^tollgate:/i, ""), presets.map((name) => name.split(":")[1]));
  const suggestion = meant && !/[./]/.test(reference) ? `tollgate:${meant}` : undefined;
  return { fault: suggestion ? `${found} Did you mean "${suggestion}"?` : found, suggestion };
}

/** The layers of a policy, each after those that it extends, and once however many ways lead to it. */
export function lineageOf(policy: PolicyDocument, { name, read }: PolicySource, report: Report): Layer[] {
  const finished = new Map<string, Layer>();

  function visit(layer: Layer, descendants: string[]): Layer {
    const trail = [...descendants, layer.name];
    const refuse = reportIn(layer, report);
    layer.document.extends?.forEach((reference, index) => {
      if (reference === undefined) return;
      const at = ["extends", index];
      const found = find(reference, layer.name, read);
      if ("fault" in found) {
        const { fault, suggestion } = found;
        const details: Details = suggestion ? { suggestion, fix: { action: "replace", value: suggestion } } : {};
        return refuse("unreadable-parent", at, `Cannot extend ${JSON.stringify(reference)}. ${fault}`, details);
      }
      if (trail.includes(found.name)) {
        const circle = [...trail.slice(trail.indexOf(found.name)), found.name].join(" extends ");
        return refuse("extends-cycle", at, `A policy cannot extend itself: ${circle}.`);
      }
      if (!finished.has(found.name) && finished.size + trail.length >= MAX_DOCUMENTS) {
        return refuse("out-of-range", at, `A policy may be made of ${MAX_DOCUMENTS} documents at most.`);
      }
      const parent = finished.get(found.name) ??
        visit({ ...found, ancestors: new Set(), via: layer.via ?? index }, trail);
      for (const ancestor of [parent, ...parent.ancestors]) layer.ancestors.add(ancestor);
    });
    finished.set(layer.name, layer);
    return layer;
  }

  visit({ name, document: policy, ancestors: new Set() }, []);
  return [...finished.values()];
}
