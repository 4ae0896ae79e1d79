/// <reference lib="dom" />
// The address holds the view and its filters, so that a reload, Back and a shared link all show the same thing.

export type Params = Record<string, string | undefined>;

const parts = () => location.pathname.match(/^(.*)\/console(?:\/([^/]*)\/?(.*?)\/?)?$/)!;

const redraw = () => dispatchEvent(new Event("popstate"));

/** The path under which the service is mounted. */
export const ROOT: string = parts()[1];

export function place(): { view: string; id?: string; params: Params } {
  const [, , view, id] = parts();
  return { view: view || "activity", id, params: Object.fromEntries(new URLSearchParams(location.search)) };
}

/** A query string, without the fields that are empty. */
export function queryOf(fields: object): string {
  const query = String(new URLSearchParams(Object.entries(fields).filter(([, value]) => (value ?? "") !== "")));
  return query && `?${query}`;
}

/** The address of a view, in the present workspace unless `params` names another. */
export function href(path: string, params: Params = {}): string {
  return `${ROOT}/console/${path}${queryOf({ workspace: place().params.workspace, ...params })}`;
}

/** `history.state` tells one visit from the next, and stays the same while its filters are refined. */
export function go(url: string): void {
  history.pushState(Date.now(), "", url);
  redraw();
  scrollTo(0, 0);
}

/** Changes some of the present view's filters. */
export function refine(changes: Params): void {
  history.replaceState(history.state, "", location.pathname + queryOf({ ...place().params, before: "", ...changes }));
  redraw();
}

/** Follows a link without loading the page again, unless a key asks for a new tab. */
export function followLink(event: MouseEvent): void {
  const link = (event.target as Element).closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  // The second click of a double click may land on a link that the first brought up.
  if (event.detail < 2) go(link.href);
}
