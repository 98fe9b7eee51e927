// Numbers as text, and text as elements. Names come from the traced program, so they reach the
// document through `element` and `textContent` alone.

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function define(list, pairs) {
  const item = ([term, value]) => element("div", {}, element("dt", {}, term), element("dd", {}, value));
  list.replaceChildren(...pairs.map(item));
}

function scaled(value, step, units) {
  let unit = 0;
  while (value >= 999.5 && unit < units.length - 1) {
    value /= step;
    unit++;
  }
  const decimals = unit === 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
  return `${value.toFixed(decimals)} ${units[unit]}`;
}

const format = {
  text: (text) => text,
  count: (count) => count.toLocaleString("en-US"),
  time: (ns) => scaled(ns, 1000, ["ns", "µs", "ms", "s"]),
  bytes: (bytes) => scaled(bytes, 1000, ["B", "kB", "MB", "GB", "TB"]),
  rate: (bytes) => `${format.bytes(bytes)}/s`,
  share: (share) => `${(100 * share).toFixed(1)}%`,
};

// A moment, with just the digits that tell it from one `step` later.
function moment(ns, step) {
  if (ns === 0) return "0";
  const [size, unit] = ns >= 1e9 ? [1e9, "s"] : ns >= 1e6 ? [1e6, "ms"] : [1e3, "µs"];
  const decimals = Math.max(0, Math.ceil(Math.log10(size / step) - 1e-9));
  return `${(ns / size).toFixed(decimals)} ${unit}`;
}

const shorten = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
