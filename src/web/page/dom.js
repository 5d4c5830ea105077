// Makes elements. Strings only ever become text nodes or attribute values, so a rule file cannot add markup.

/** @import { Markup } from "./types.js" */
/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes} attributes A name that begins with `--` is a style property.
 * @param {Child[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === false) continue;
    if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/** @param {keyof SVGElementTagNameMap} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Builds what the server has drawn.
 * @param {Markup} markup
 * @returns {Child}
 */
export function build(markup, isInSvg = false) {
  if (typeof markup === "string") return markup;
  const isSvg = isInSvg || markup.tag === "svg";
  const children = markup.children.map((child) => build(child, isSvg));
  const make = /** @type {(tag: string, attributes: Attributes, ...children: Child[]) => Node} */ (isSvg ? svg : html);
  return make(markup.tag, Object.fromEntries(markup.attributes), ...children);
}

/** @param {Attributes} attributes @param {() => void} act @param {Child[]} children */
export function button(attributes, act, ...children) {
  const made = html("button", attributes, ...children);
  made.addEventListener("click", act);
  return made;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/** @param {string} selector @param {ParentNode} within */
export function all(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/** @param {(string | false | null | undefined)[]} names */
export function classes(...names) {
  return names.filter(Boolean).join(" ");
}
