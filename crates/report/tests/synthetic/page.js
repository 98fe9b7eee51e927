// Uses the page as a person would, and replaces its body with the verdict.

function run(check) {
  let verdict = "passed";
  addEventListener("error", ({ message }) => (verdict = message));
  try {
    check();
  } catch (error) {
    verdict = error.stack;
  }
  document.body.replaceChildren(verdict);
}

function same(found, expected) {
  const [a, b] = [found, expected].map((value) => JSON.stringify(value));
  if (a !== b) throw new Error(`${a} is not ${b}`);
}

const text = (id) => document.getElementById(id).textContent;
const has = (id, part) => same(text(id).includes(part) ? part : text(id), part);
const canvas = document.getElementById("canvas");

// Where a moment of a track's first lane is, on the canvas and in the window.
function at(label, ns) {
  const row = timeline.rows.findIndex((row) => row.label.startsWith(label));
  const [x, y] = [LABELS + (ns - timeline.from) / timeline.perPixel, AXIS + row * ROW + 4];
  const { left, top } = canvas.getBoundingClientRect();
  return { x, y, clientX: left + x, clientY: top + y, bubbles: true, cancelable: true };
}

const point = (type, place) => canvas.dispatchEvent(new PointerEvent(type, place));
const pixel = ({ x, y }) => [...canvas.getContext("2d").getImageData(x, y, 1, 1).data];
const isColoured = (place) => Math.max(...pixel(place).slice(0, 3)) - Math.min(...pixel(place).slice(0, 3)) > 40;

function search(words) {
  const box = document.getElementById("search");
  box.value = words;
  box.dispatchEvent(new Event("input"));
  return box;
}

function interaction() {
  const gpu = (ms) => at("GPU 0, default", ms * 1e6);
  same([5, 15, 22].map((ms) => isColoured(gpu(ms))), [true, false, true]);

  point("pointermove", gpu(22));
  has("tip", HOSTILE);
  point("pointermove", gpu(15));
  same(document.getElementById("tip").hidden, true);
  for (const [place, parts] of [
    [gpu(5), ["gemm", "duration10.0 ms", "±100 ns", "launched byhipLaunchKernel", "queue wait2.00 µs"]],
    [at("GPU 0, stream 1", 25e6), ["stuck", "unfinished"]],
    [at("markers", 15e6), [HOSTILE, "20.0 ms"]],
  ]) {
    point("pointerdown", place);
    point("pointerup", place);
    parts.forEach((part) => has("details", part));
  }

  // The moment under the pointer stays there.
  has("range", "28.3 ms");
  const before = gpu(14);
  canvas.dispatchEvent(new WheelEvent("wheel", { ...before, deltaY: -480 }));
  has("range", "7.08 ms");
  same(Math.abs(gpu(14).x - before.x) < 4, true);
  const grabbed = gpu(14);
  point("pointerdown", grabbed);
  for (const type of ["pointermove", "pointerup"]) point(type, { ...grabbed, clientX: grabbed.clientX + 100 });
  same(Math.round(gpu(14).x - grabbed.x), 100);
  canvas.dispatchEvent(new KeyboardEvent("keydown", { key: "s" }));
  has("range", "10.6 ms");
  document.querySelector("article button").click();
  has("range", "15.0 ms");
  document.getElementById("whole").click();

  const box = search("RELU");
  same([text("matches"), isColoured(gpu(5))], ["10 matches", false]);
  const starts = Array.from({ length: 11 }, () => {
    box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
    has("details", "relu");
    return text("details");
  });
  same([new Set(starts).size, starts[10]], [10, starts[0]]);

  const table = [...document.querySelectorAll("#tables section")].find((it) => it.firstChild.textContent === "Kernels");
  const names = () => [...table.querySelectorAll("td:last-child")].map((cell) => cell.textContent);
  const sortBy = (label) => [...table.querySelectorAll("button")].find((it) => it.textContent === label).click();
  same(names(), ["gemm", HOSTILE, "relu"]);
  sortBy("count");
  same(names(), ["relu", HOSTILE, "gemm"]);
  sortBy("p50");
  same(names(), ["gemm", HOSTILE, "relu"]);
  sortBy("p50");
  same(names(), ["relu", HOSTILE, "gemm"]);

  has("findings", "</" + "script><img");
  has("warnings", "<img src=x");
  same([window.hacked, document.querySelectorAll("img, [src], [href]").length], [null, 0]);
}

function merging() {
  const counts = timeline.lanes.flatMap((lane) => [...lane.count]);
  const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
  const blocks = counts.filter((count) => count > 1);
  same([sum(counts), counts.length <= 5000, counts.length > 1000], [82000, true, true]);
  has("merged", `${format.count(sum(blocks))} events`);
  has("merged", `${format.count(blocks.length)} blocks`);

  // The program pauses from 81 to 101 ms.
  same([40, 91, 140].map((ms) => isColoured(at("calls", ms * 1e6))), [true, false, true]);
  point("pointermove", at("calls", 40e6));
  has("tip", "merged events");
}
