import { bytes, count, number } from './format.js';
import { html, useLayoutEffect, useRef, useState } from './view.js';

const [LEFT, TOP, BOTTOM, HEIGHT] = [62, 10, 148, 172];

/** One bar in parts, each `[kind, label, value]`. */
export function Bar({ parts, format = number }) {
  const shown = parts.filter(([, , value]) => value > 0);
  const text = ([, label, value]) => `${label}: ${format(value)}`;
  return html`
    <div class="bar" role="img" aria-label=${shown.map(text).join(', ') || 'Nothing'}>
      ${shown.map((part) => html`<span class=${part[0]} title=${text(part)} style=${{ flexGrow: part[2] }} />`)}
    </div>`;
}

/** Sizes from 0 to at least the largest, in steps of 1, 2 or 5 times a power of ten of its unit. */
function byteTicks(largest) {
  const unit = 1024 ** Math.floor(Math.log2(Math.max(1, largest)) / 10);
  const steps = [0.5, 1, 2, 5, 10, 20, 50, 100, 200].map((step) => step * unit).filter(Number.isInteger);
  const step = steps.find((size) => largest <= 5 * size) ?? 256 * unit;
  return Array.from({ length: Math.max(1, Math.ceil(largest / step)) + 1 }, (_, i) => i * step);
}

/** Drawn at its width on the screen, so that its text keeps its size. `marks` gets the right edge. */
function Frame({ label, ticks, ends, marks }) {
  const box = useRef();
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry.contentRect.width));
    observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  const right = Math.max(LEFT + 1, width - 8);
  const y = (i) => BOTTOM - ((BOTTOM - TOP) * i) / (ticks.length - 1);
  const fitted = (text) => text.slice(-Math.floor((right - LEFT) / 12));
  return html`
    <div ref=${box}>
      <svg class="chart" height=${HEIGHT} role="img" aria-label=${label}>
        ${ticks.map((tick, i) => html`
          <line x1=${LEFT} x2=${right} y1=${y(i)} y2=${y(i)} />
          <text class="tick" x=${LEFT - 8} y=${y(i) + 4} text-anchor="end">${tick}</text>`)}
        ${marks(right)}
        <text x=${LEFT} y=${HEIGHT - 5}>${fitted(ends[0])}</text>
        <text x=${right} y=${HEIGHT - 5} text-anchor="end">${fitted(ends[1])}</text>
      </svg>
    </div>`;
}

const moment = (instant) =>
  new Date(instant).toLocaleString(undefined, { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });

/** The share of tables and of bytes that is Iceberg, over time. Needs two samples. */
export function ProgressChart({ samples }) {
  const [first, last] = [samples[0], samples.at(-1)];
  const start = Date.parse(first.at);
  const length = Math.max(1, Date.parse(last.at) - start);
  const points = (right, part, whole) => samples.map((sample) => {
    const x = LEFT + ((right - LEFT) * (Date.parse(sample.at) - start)) / length;
    const y = BOTTOM - (BOTTOM - TOP) * (sample[part] / (sample[whole] || 1));
    return `${x.toFixed(1)},${y.toFixed(1)}`;
  }).join(' ');
  const marks = (right) => html`
    <polygon class="area" points="${LEFT},${BOTTOM} ${points(right, 'icebergTables', 'tables')} ${right},${BOTTOM}" />
    <polyline class="line bytes" points=${points(right, 'icebergBytes', 'bytes')} />
    <polyline class="line" points=${points(right, 'icebergTables', 'tables')} />`;
  return html`
    <${Frame} label="Iceberg tables went from ${number(first.icebergTables)} to ${number(last.icebergTables)}."
      ticks=${['0%', '25%', '50%', '75%', '100%']} ends=${[moment(first.at), moment(last.at)]} marks=${marks} />`;
}

export function PartitionChart({ partitions }) {
  const largest = Math.max(...partitions.map((partition) => partition.bytes));
  const ticks = byteTicks(largest);
  const name = (partition) => partition.name || 'the whole table';
  const marks = (right) => partitions.map((partition, i) => {
    const slot = (right - LEFT) / partitions.length;
    const width = Math.min(slot * 0.8, 56);
    const height = Math.max(1, ((BOTTOM - TOP) * partition.bytes) / ticks.at(-1));
    return html`
      <rect x=${LEFT + slot * (i + 0.5) - width / 2} y=${BOTTOM - height} width=${width} height=${height} rx="1.5">
        <title>${name(partition)}: ${bytes(partition.bytes)} in ${count(partition.files, 'file')}</title>
      </rect>`;
  });
  return html`
    <${Frame} label="${count(partitions.length, 'partition')}. The largest holds ${bytes(largest)}."
      ticks=${ticks.map(bytes)} marks=${marks}
      ends=${[name(partitions[0]), partitions.length > 1 ? name(partitions.at(-1)) : '']} />`;
}
