import { useLayoutEffect } from "preact/hooks";

const FOCUSABLE = "button:enabled, summary, select:enabled, input:enabled:not([hidden])";

/**
 * When the element that has the focus goes, gives it to the nearest that is left:
 * a browser would start the keyboard again from the top of the page.
 */
export function useFocusKeeper(): void {
  useLayoutEffect(() => {
    let path: HTMLElement[] = [];
    addEventListener("focusin", (event) => {
      path = event.composedPath().filter((node) => node instanceof HTMLElement);
    });
    new MutationObserver(() => {
      if (path[0]?.isConnected !== false || document.activeElement !== document.body) return;
      const heirs = path.filter((element) => element.isConnected).map(heirIn);
      heirs.find(Boolean)?.focus({ preventScroll: true });
    }).observe(document.body, { childList: true, subtree: true });
  }, []);
}

const heirIn = (element: HTMLElement) =>
  element.querySelector<HTMLElement>("[data-focus-home]") ?? element.querySelector<HTMLElement>(FOCUSABLE);
