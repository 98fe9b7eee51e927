// The timeline's view, and all that changes it. Browsers deliver pointer and wheel events once a
// frame, so each handler draws at once.

const TALLEST = 560, NARROWEST_NS = 20, MOST_LINKS = 50;

class Timeline {
  constructor({ names, tracks, processes, span_ns }) {
    Object.assign(this, { names, span: Math.max(span_ns, NARROWEST_NS), rows: [], lanes: [], scroll: 0 });
    Object.assign(this, { from: 0, to: this.span, selected: null, linked: [] });
    let process = null;
    for (const track of tracks) {
      if (track.process !== process) this.rows.push({ label: processes[(process = track.process)] });
      track.lanes.forEach((packed, depth) => {
        const lane = Object.assign(new Lane(track, packed), { row: this.rows.length });
        this.lanes.push(lane);
        this.rows.push({ lane, label: depth === 0 ? track.label : "" });
      });
    }
    this.canvas = byId("canvas");
    this.scroller = byId("scroller");
    this.painter = new Painter(this.canvas, names);
    for (const kind of Object.keys(KINDS).filter((kind) => names.some((name) => name.kind === kind))) {
      const swatch = element("i");
      swatch.style.background = colour(kind, 0);
      byId("legend").append(swatch, KINDS[kind].label);
    }
    this.listen();
    this.resize();
  }

  resize() {
    const needed = AXIS + this.rows.length * ROW + 4;
    const height = Math.min(needed, TALLEST);
    this.scroller.style.height = `${height + 2}px`;
    byId("filler").style.height = `${needed - height}px`;
    this.painter.resize(Math.max(this.scroller.clientWidth, LABELS + 50), height);
    this.draw();
  }

  draw() {
    this.scroll = this.scroller.scrollTop;
    byId("range").textContent = `${format.time(this.to - this.from)} shown`;
    this.painter.draw(this);
  }

  show(from, to) {
    const length = Math.min(Math.max(to - from, NARROWEST_NS), this.span);
    this.from = Math.min(Math.max((from + to - length) / 2, 0), this.span - length);
    this.to = this.from + length;
    this.draw();
  }

  // Shows a stretch with some of its surroundings, and scrolls to a process.
  frame(from, to, process) {
    const lane = this.lanes.find((lane) => lane.track.process === process);
    if (lane) this.scroller.scrollTop = (lane.row - 1) * ROW;
    this.show(from - (to - from) / 4, to + (to - from) / 4);
  }

  zoom(factor, centre = (this.from + this.to) / 2) {
    factor = Math.max(factor, NARROWEST_NS / (this.to - this.from));
    this.show(centre - (centre - this.from) * factor, centre + (this.to - centre) * factor);
  }

  pan(pixels) {
    this.show(this.from + pixels * this.perPixel, this.to + pixels * this.perPixel);
  }

  get perPixel() {
    return (this.to - this.from) / (this.painter.width - LABELS);
  }

  // The time under the pointer, and the event there if there is one.
  under({ clientX, clientY }) {
    const box = this.canvas.getBoundingClientRect();
    const [x, y] = [clientX - box.left - LABELS, clientY - box.top - AXIS];
    const time = this.from + x * this.perPixel;
    const lane = x >= 0 && y >= 0 && this.rows[Math.floor((y + this.scroll) / ROW)]?.lane;
    const i = lane ? lane.near(time, 3 * this.perPixel) : -1;
    return { time, inPlot: x >= 0, event: i >= 0 ? { lane, i } : null };
  }

  describe({ lane, i }) {
    const [count, name] = [lane.count[i], this.names[lane.name[i]]];
    const length = format.time(lane.end[i] - lane.start[i]);
    return [
      count > 1 ? [`${format.count(count)} merged events, such as`, name.text] : [name.kind, name.text],
      ["track", lane.track.label],
      ["start", moment(lane.start[i], 1)],
      ["duration", count === 0 ? `unfinished after ${length}` : length],
      count > 1 && ["busy", format.time(lane.busyBefore[i + 1] - lane.busyBefore[i])],
      lane.bytes[i] > 0 && ["size", format.bytes(lane.bytes[i])],
      lane.error[i] > 0 && ["timestamp error", `±${format.time(lane.error[i])}`],
    ].filter(Boolean);
  }

  // The GPU work of a call, or the call of some GPU work.
  linksOf({ lane: own, i: index }) {
    const [link, found] = [own.link[index], []];
    for (const lane of this.lanes) {
      if (!link || lane.track.process !== own.track.process || lane.track.gpu === own.track.gpu) continue;
      for (let i = -1; found.length < MOST_LINKS && (i = lane.link.indexOf(link, i + 1)) >= 0; ) {
        found.push({ lane, i });
      }
    }
    return found;
  }

  select(event) {
    this.selected = event;
    this.linked = event ? this.linksOf(event) : [];
    const pairs = event ? this.describe(event) : [];
    if (this.linked.length) {
      const [other] = this.linked;
      const [call, work] = event.lane.track.gpu ? [other, event] : [event, other];
      pairs.push([call === event ? "launched" : "launched by", this.names[other.lane.name[other.i]].text]);
      pairs.push(["queue wait", format.time(Math.max(0, work.lane.start[work.i] - call.lane.end[call.i]))]);
    }
    define(byId("details"), pairs);
    this.draw();
  }

  search(text) {
    const needle = text.toLowerCase();
    const wanted = needle ? this.names.map((name) => name.text.toLowerCase().includes(needle)) : null;
    const count = this.lanes.reduce((sum, lane) => sum + lane.match(wanted), 0);
    byId("matches").textContent = wanted ? `${format.count(count)} ${count === 1 ? "match" : "matches"}` : "";
    this.draw();
  }

  // The first match that starts at or after `time`.
  matchFrom(time) {
    let best = null;
    for (const lane of this.lanes.filter((lane) => lane.matchesBefore)) {
      const i = lane.nextMatch(lane.firstStartingFrom(time));
      if (i < lane.length && (!best || lane.start[i] < best.lane.start[best.i])) best = { lane, i };
    }
    return best;
  }

  goTo(event) {
    if (!event) return;
    const { lane, i } = event;
    this.scroller.scrollTop = lane.row * ROW - TALLEST / 2;
    this.select(event);
    const margin = Math.max(lane.end[i] - lane.start[i], 500);
    this.frame(lane.start[i] - margin, lane.end[i] + margin);
  }

  hover(pointer) {
    const [tip, { event }] = [byId("tip"), this.under(pointer)];
    tip.hidden = !event;
    if (!event) return;
    tip.textContent = this.describe(event).map(([term, value]) => `${term}: ${shorten(value, 300)}`).join("\n");
    tip.style.left = `${Math.max(0, Math.min(pointer.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
    tip.style.top = `${Math.max(0, Math.min(pointer.clientY + 14, innerHeight - tip.offsetHeight - 8))}px`;
  }

  listen() {
    const on = (target, type, handler) => target.addEventListener(type, handler, { passive: false });
    let drag = null;
    on(this.canvas, "wheel", (wheel) => {
      const { time, inPlot } = this.under(wheel);
      if (!inPlot) return;
      wheel.preventDefault();
      byId("tip").hidden = true;
      const unit = wheel.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
      if (Math.abs(wheel.deltaX) > Math.abs(wheel.deltaY)) this.pan(wheel.deltaX * unit);
      else this.zoom(2 ** ((wheel.deltaY * unit) / 240), time);
    });
    on(this.canvas, "pointerdown", ({ button, clientX, clientY }) => {
      if (button === 0) drag = { clientX, clientY, travelled: 0 };
    });
    on(window, "pointermove", (pointer) => {
      byId("tip").hidden = true;
      if (!drag) return pointer.target === this.canvas && this.hover(pointer);
      const [dx, dy] = [drag.clientX - pointer.clientX, drag.clientY - pointer.clientY];
      drag = { clientX: pointer.clientX, clientY: pointer.clientY, travelled: drag.travelled + Math.hypot(dx, dy) };
      this.scroller.scrollTop += dy;
      this.pan(dx);
    });
    on(window, "pointerup", (pointer) => {
      if (drag && drag.travelled < 4) this.select(this.under(pointer).event);
      drag = null;
    });
    on(window, "pointercancel", () => (drag = null));
    on(this.canvas, "dblclick", (pointer) => this.goTo(this.under(pointer).event));
    on(this.canvas, "keydown", (press) => {
      const [closer, farther] = [() => this.zoom(2 / 3), () => this.zoom(3 / 2)];
      const [left, right] = [() => this.pan(-100), () => this.pan(100)];
      const keys = { w: closer, "+": closer, s: farther, "-": farther, a: left, ArrowLeft: left, d: right, ArrowRight: right };
      if (!keys[press.key] || press.ctrlKey || press.metaKey || press.altKey) return;
      press.preventDefault();
      keys[press.key]();
    });
    on(byId("search"), "input", ({ target }) => this.search(target.value));
    on(byId("search"), "keydown", ({ key }) => {
      const after = this.selected ? this.selected.lane.start[this.selected.i] + 1 : this.from;
      if (key === "Enter") this.goTo(this.matchFrom(after) ?? this.matchFrom(0));
    });
    on(byId("whole"), "click", () => this.show(0, this.span));
    on(this.scroller, "scroll", () => this.scroll !== this.scroller.scrollTop && this.draw());
    on(window, "resize", () => this.resize());
    on(matchMedia("(prefers-color-scheme: dark)"), "change", () => this.resize());
  }
}
