import { type ComponentChildren, options, render, type VNode } from "preact";

import type { KeyHolder } from "../../client.ts";
import { visible } from "../visible.ts";
import { ask, heldKey, holdKey, lastRefusal, signOut } from "./api.ts";
import { useLoad } from "./load.ts";
import { followLink, href, place } from "./place.ts";
import { Frame, Shell } from "./shell.tsx";

const spelledOut = (child: ComponentChildren): ComponentChildren =>
  typeof child === "string" ? visible(child) : Array.isArray(child) ? child.map(spelledOut) : child;

// Agents choose much of the text on this page. All of it passes through here, so that no view can forget to.
options.vnode = ({ props }) => {
  if (props.children) props.children = spelledOut(props.children);
};

function SignIn(): VNode {
  function submit(event: Event): void {
    event.preventDefault();
    holdKey(((event.target as HTMLFormElement)[0] as HTMLInputElement).value);
    draw();
  }
  return (
    <Frame>
      <form class="card stack sign-in" onSubmit={submit}>
        <h2>Sign in</h2>
        <label>
          Your key, or the admin key
          <input type="password" required autofocus />
        </label>
        <p role="alert" class="bad">{lastRefusal()}</p>
        <button type="submit" class="primary">Sign in</button>
      </form>
    </Frame>
  );
}

function SignedIn(): VNode {
  const { value: me, failure } = useLoad(() => ask<KeyHolder>("whoami"));
  if (me?.role === "agent") signOut("That is an agent’s key. The console needs a person’s.");
  else if (me) return <Shell me={me} />;
  return (
    <Frame>
      {failure && (
        <div class="card stack sign-in">
          <p role="alert" class="bad">{failure.message}</p>
          <a href={href("", { workspace: "" })}>Open the default workspace</a>
          <button type="button" onClick={() => signOut()}>Sign out</button>
        </div>
      )}
    </Frame>
  );
}

function draw(): void {
  // Each workspace starts afresh, so that nothing of the last one can linger.
  render(heldKey() ? <SignedIn key={place().params.workspace} /> : <SignIn />, root);
}

/** Moves a key from the address to this tab's storage, before it can be bookmarked or copied. */
function takeKeyFromAddress(): boolean {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (key === null) return false;
  holdKey(key);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}

const root = document.getElementById("app")!;
takeKeyFromAddress();
addEventListener("hashchange", () => takeKeyFromAddress() && location.reload());
addEventListener("click", followLink);
// The back/forward cache keeps a page whole, and its key may be gone by the time it comes back.
addEventListener("pagehide", () => render(null, root));
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
addEventListener("popstate", draw);
draw();
