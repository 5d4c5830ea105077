// Enlarges a card that is pointed at, focused or pressed for long.

import { byId, fill } from "./dom.js";

const MS = { hover: 250, press: 450 };
/** A finger that moves further is scrolling. */
const SLACK = 10;
const GAP = 14;

let timer = 0;
/** Whether the click that is to come only ends a long press. */
let wasPressed = false;

export function hideZoom() {
  clearTimeout(timer);
  byId("zoom").togglePopover(false);
  fill(byId("zoom"));
}

/** Beside the card, or else above or below it. @param {Element} card */
function show(card) {
  if (!card.isConnected) return;
  const [zoom, copy] = [byId("zoom"), /** @type {HTMLElement} */ (card.cloneNode(true))];
  copy.classList.remove("veiled", "flying");
  copy.querySelector(".reverse")?.remove();
  for (const name of ["data-spot", "data-name"]) copy.removeAttribute(name);
  fill(zoom, copy);
  zoom.togglePopover(true);
  const [near, own] = [card.getBoundingClientRect(), zoom.getBoundingClientRect()];
  const within = (/** @type {number} */ at, /** @type {number} */ most) => `${Math.max(4, Math.min(at, most - 4))}px`;
  const beside = [near.right + GAP, near.left - GAP - own.width].find((x) => x >= 0 && x + own.width <= innerWidth);
  const over = near.top - GAP - own.height;
  const isOver = beside === undefined || (over >= 0 && card.closest(".hand"));
  zoom.style.left = within(isOver ? near.left + (near.width - own.width) / 2 : beside, innerWidth - own.width);
  zoom.style.top = within(
    isOver ? (over >= 0 ? over : near.bottom + GAP) : near.top - own.height / 3,
    innerHeight - own.height,
  );
}

/** @param {Element | null | undefined} card @param {number} ms */
function showSoon(card, ms, then = () => {}) {
  hideZoom();
  if (card) timer = setTimeout(() => (show(card), then()), ms);
}

export function listenForZoom() {
  const cardAt = (/** @type {Event} */ event) => /** @type {Element} */ (event.target).closest(".card[data-name]");
  // A playing card of a fair size has no more to show.
  const worthIt = (/** @type {Element | null} */ card) =>
    card?.querySelector(".standard") && card.clientWidth >= 50 ? null : card;
  let start = [0, 0];
  addEventListener(
    "pointerover",
    (event) => event.pointerType === "mouse" && showSoon(worthIt(cardAt(event)), MS.hover),
  );
  addEventListener("focusin", ({ target }) => {
    const focused = /** @type {Element} */ (target);
    if (focused.matches("#felt :focus-visible"))
      showSoon(worthIt([...focused.querySelectorAll(".card[data-name]")].at(-1) ?? null), MS.hover);
  });
  addEventListener("focusout", () => wasPressed || byId("zoom").childElementCount === 0 || hideZoom());
  addEventListener("pointerdown", (event) => {
    [start, wasPressed] = [[event.clientX, event.clientY], false];
    showSoon(cardAt(event), MS.press, () => (wasPressed = true));
  });
  addEventListener("pointermove", (event) => {
    if (event.buttons > 0 && Math.hypot(event.clientX - start[0], event.clientY - start[1]) > SLACK) hideZoom();
  });
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, hideZoom);
  addEventListener("contextmenu", (event) => cardAt(event) && event.button !== 2 && event.preventDefault());
  addEventListener(
    "click",
    (event) => {
      if (wasPressed) event.stopPropagation();
      wasPressed = false;
    },
    { capture: true },
  );
}
