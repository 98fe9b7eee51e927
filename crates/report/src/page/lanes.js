// The timeline's events. A lane holds events in the order of their starts, in typed arrays with
// running sums, so that any stretch of it is summed up in two searches however many events it has.

class Lane {
  // `packed` is laid out as `timeline/pack.rs` describes.
  constructor(track, packed) {
    const bytes = atob(packed);
    let at = 0;
    const next = () => {
      for (let value = 0, scale = 1; ; scale *= 128) {
        const byte = bytes.charCodeAt(at++);
        value += (byte & 127) * scale;
        if (!(byte & 128)) return value;
      }
    };
    const length = next();
    Object.assign(this, { track, length, matchesBefore: null });
    for (const column of ["start", "end", "reach", "bytes"]) this[column] = new Float64Array(length);
    for (const column of ["name", "count", "link", "error"]) this[column] = new Uint32Array(length);
    this.busyBefore = new Float64Array(length + 1);
    for (let i = 0, start = 0, reach = 0; i < length; i++) {
      this.start[i] = start += next();
      let busy = next();
      this.end[i] = start + busy;
      this.reach[i] = reach = Math.max(reach, this.end[i]);
      this.name[i] = next();
      this.count[i] = next();
      if (this.count[i] > 1) {
        busy = next();
      } else {
        this.link[i] = next();
        this.bytes[i] = next();
        this.error[i] = next();
      }
      this.busyBefore[i + 1] = this.busyBefore[i] + busy;
    }
  }

  // A count of 0 marks one event that never ended.
  events(i) {
    return this.count[i] || 1;
  }

  firstEndingFrom(time) {
    return firstAtLeast(this.reach, time, 0);
  }

  firstStartingFrom(time, from = 0) {
    return firstAtLeast(this.start, time, from);
  }

  // The event nearest to `time`, if it is within `slack`, or else -1.
  near(time, slack) {
    const after = this.firstStartingFrom(time);
    const behind = after > 0 ? time - this.end[after - 1] : Infinity;
    const ahead = after < this.length ? this.start[after] - time : Infinity;
    if (Math.min(behind, ahead) > slack) return -1;
    return behind <= ahead ? after - 1 : after;
  }

  // Notes which events have a wanted name, and returns how many do.
  match(wanted) {
    this.matchesBefore = wanted && new Float64Array(this.length + 1);
    if (!wanted) return 0;
    for (let i = 0; i < this.length; i++) {
      this.matchesBefore[i + 1] = this.matchesBefore[i] + (wanted[this.name[i]] ? this.events(i) : 0);
    }
    return this.matchesBefore[this.length];
  }

  // The first match at or after event `from`, or the lane's length.
  nextMatch(from) {
    return firstAtLeast(this.matchesBefore, this.matchesBefore[from] + 1, from + 1) - 1;
  }
}

// Gallops before it halves, since drawing mostly asks for an index close to the last one.
function firstAtLeast(sorted, value, low) {
  let high = low;
  for (let step = 1; high < sorted.length && sorted[high] < value; step *= 2) {
    low = high + 1;
    high += step;
  }
  high = Math.min(high, sorted.length);
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
