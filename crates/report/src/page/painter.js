// Draws the timeline. A frame costs at most one search for each pixel of each visible lane: events
// that share a pixel become one column, which is paler the less of its time they fill.

const LABELS = 190, AXIS = 22, ROW = 24;

const KINDS = {
  kernel: { label: "kernel", hue: 135, spread: 100, saturation: 48, light: 58 },
  copy: { label: "copy", hue: 36, spread: 16, saturation: 90, light: 60 },
  call: { label: "call", hue: 214, spread: 20, saturation: 72, light: 70 },
  wait: { label: "wait", hue: 2, spread: 10, saturation: 74, light: 73 },
  allocation: { label: "allocation", hue: 275, spread: 20, saturation: 56, light: 73 },
  marker: { label: "marker", hue: 215, spread: 80, saturation: 14, light: 76 },
};

// Names of one kind get neighbouring shades.
function colour(kind, index) {
  const { hue, spread, saturation, light } = KINDS[kind];
  const shift = ((index * 0.618 + 0.5) % 1) - 0.5;
  return `hsl(${Math.round(hue + shift * spread)} ${saturation}% ${Math.round(light + shift * 12)}%)`;
}

// A block has room for a few letters, which a kernel's return type and namespaces would use up.
const brief = ({ kind, text }) => (kind === "kernel" ? text.replace(/^(void )?((\w+|\(anonymous namespace\))::)*/, "") : text);

class Painter {
  constructor(canvas, names) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    this.labels = names.map(brief);
    this.colours = names.map(({ kind }, index) => colour(kind, index));
  }

  resize(width, height) {
    Object.assign(this, { width, height });
    this.canvas.style.height = `${height}px`;
    this.canvas.width = Math.round(width * devicePixelRatio);
    this.canvas.height = Math.round(height * devicePixelRatio);
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.font = "12px system-ui, sans-serif";
    this.pen.textBaseline = "middle";
    const style = getComputedStyle(this.canvas);
    for (const name of ["card", "ink", "soft", "line", "band", "accent"]) {
      this[name] = style.getPropertyValue(`--${name}`);
    }
  }

  // `view` has the times `from` and `to`, the `rows` and how far they are scrolled.
  draw(view) {
    const { pen, width, height } = this;
    const perPixel = (view.to - view.from) / (width - LABELS);
    const x = (time) => LABELS + (time - view.from) / perPixel;
    const top = (row) => AXIS + row * ROW - view.scroll;
    const first = Math.floor(view.scroll / ROW);
    const visible = view.rows.slice(first, first + Math.ceil(height / ROW) + 1);
    const ticks = this.ticks(view, perPixel);

    this.box(this.card, 0, 0, width, height);
    for (const [time] of ticks) this.box(this.band, Math.round(x(time)), 0, 1, height);
    visible.forEach(({ lane }, i) => lane && this.lane(lane, view, perPixel, top(first + i)));
    this.selection(view, x, top);
    this.box(this.card, 0, 0, LABELS, height);
    this.box(this.line, LABELS - 1, 0, 1, height);
    visible.forEach((row, i) => this.label(row, top(first + i)));

    this.box(this.card, 0, 0, width, AXIS);
    this.box(this.line, 0, AXIS - 1, width, 1);
    for (const [time, text] of ticks) {
      this.box(this.line, Math.round(x(time)), 4, 1, AXIS - 4);
      pen.fillStyle = this.soft;
      pen.fillText(text, x(time) + 4, AXIS / 2);
    }
  }

  box(fill, x, y, width, height) {
    this.pen.fillStyle = fill;
    this.pen.fillRect(x, y, width, height);
  }

  ticks({ from, to }, perPixel) {
    const least = Math.max(1, 120 * perPixel);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * [1, 2, 5, 10].find((factor) => power * factor >= least);
    const ticks = [];
    for (let time = Math.ceil(from / step) * step; time < to - 50 * perPixel; time += step) ticks.push([time, moment(time, step)]);
    return ticks;
  }

  label({ lane, label }, y) {
    if (!label) return;
    if (lane) this.box(this.band, 0, y, this.width, 1);
    else this.box(this.band, 0, y, this.width, ROW);
    this.pen.fillStyle = lane ? this.soft : this.ink;
    this.pen.fillText(lane ? shorten(label, 28) : label, lane ? 16 : 8, y + ROW / 2 + 1);
  }

  lane(lane, { from, to }, perPixel, y) {
    const pixels = this.width - LABELS;
    const runs = [];
    for (let i = lane.firstEndingFrom(from); i < lane.length && lane.start[i] <= to; ) {
      const left = Math.max(0, (lane.start[i] - from) / perPixel);
      const right = Math.min(pixels, (lane.end[i] - from) / perPixel);
      if (right - left >= 2) {
        this.event(lane, i++, LABELS + left, right - left, y);
        continue;
      }
      const column = Math.floor(left);
      let next = lane.firstStartingFrom(from + (column + 1) * perPixel, i + 1);
      // The last to start in this column may reach far beyond it.
      if (next - 1 > i && lane.end[next - 1] - lane.start[next - 1] >= 2 * perPixel) next--;
      const filled = (lane.busyBefore[next] - lane.busyBefore[i]) / perPixel;
      let name = lane.name[i];
      let alpha = filled > 0.66 || next === i + 1 ? 1 : filled > 0.33 ? 0.8 : 0.55;
      if (lane.matchesBefore) {
        const matches = lane.matchesBefore[next] > lane.matchesBefore[i];
        alpha = matches ? 1 : 0.15;
        if (matches) name = lane.name[lane.nextMatch(i)];
      }
      const edge = Math.max(column + 1, Math.floor(right));
      const run = runs.at(-1);
      if (run?.name === name && run.alpha === alpha && run.right >= column) run.right = edge;
      else runs.push({ name, alpha, left: column, right: edge });
      i = next;
    }
    this.columns(runs, y);
  }

  // Changing the colour costs more than filling, so columns of one colour are filled in a row.
  columns(runs, y) {
    const { pen } = this;
    let last = null;
    for (const run of runs.sort((a, b) => a.name - b.name || a.alpha - b.alpha)) {
      if (run.name !== last?.name) pen.fillStyle = this.colours[run.name];
      if (run.alpha !== last?.alpha) pen.globalAlpha = run.alpha;
      pen.fillRect(LABELS + run.left, y + 2, run.right - run.left, ROW - 3);
      last = run;
    }
    pen.globalAlpha = 1;
  }

  event(lane, i, x, width, y) {
    const { pen } = this;
    const dimmed = lane.matchesBefore && lane.matchesBefore[i + 1] === lane.matchesBefore[i];
    pen.globalAlpha = dimmed ? 0.15 : lane.count[i] === 1 ? 1 : 0.6;
    this.box(this.colours[lane.name[i]], x, y + 2, width > 4 ? width - 1 : width, ROW - 3);
    if (width < 36) return;
    const count = lane.count[i];
    const prefix = count > 1 ? `${format.count(count)} merged: ` : count === 0 ? "unfinished: " : "";
    pen.globalAlpha = dimmed ? 0.3 : 1;
    pen.fillStyle = "#10151d";
    const text = shorten(prefix + this.labels[lane.name[i]], Math.floor((width - 6) / 7));
    pen.fillText(text, x + 3, y + ROW / 2 + 1, width - 6);
  }

  // Outlines the selected event and those linked to it, and joins their starts.
  selection({ selected, linked }, x, top) {
    if (!selected) return;
    const { pen } = this;
    const clamp = (time) => Math.min(Math.max(x(time), -1e5), 1e5);
    pen.strokeStyle = this.ink;
    pen.lineWidth = 1.5;
    for (const { lane, i } of [selected, ...linked]) {
      const left = clamp(lane.start[i]);
      pen.strokeRect(left, top(lane.row) + 1.5, Math.max(2, clamp(lane.end[i]) - left), ROW - 2);
      pen.beginPath();
      pen.moveTo(clamp(selected.lane.start[selected.i]), top(selected.lane.row) + ROW / 2);
      pen.lineTo(left, top(lane.row) + ROW / 2);
      pen.stroke();
    }
  }
}
