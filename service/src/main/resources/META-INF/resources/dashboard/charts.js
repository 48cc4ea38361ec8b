import { h, svg } from './dom.js';
import { PHASES, bytes, count, number, time } from './format.js';

const WIDTH = 640;
const PLOT = { left: 62, right: WIDTH - 8, top: 10, bottom: 168 };

/** One bar, divided by phase. The measure is 'tables' or 'bytes'. */
export function phaseBar(phases, measure) {
  const format = measure === 'bytes' ? bytes : number;
  const parts = PHASES.flatMap((name) => phases.filter((p) => p.phase === name && p[measure]));
  const label = (part) => `${part.phase}: ${format(part[measure])}`;
  return h('div', { class: 'bar', role: 'img', 'aria-label': parts.map(label).join(', ') || 'Nothing' },
    parts.map((part) =>
      h('span', { class: part.phase, title: label(part), style: { flexGrow: part[measure] } })));
}

function frame(label, ticks, ends, marks) {
  const y = (i) => PLOT.bottom - ((PLOT.bottom - PLOT.top) * i) / (ticks.length - 1);
  return svg('svg', { class: 'chart', viewBox: `0 0 ${WIDTH} 192`, role: 'img', 'aria-label': label },
    ticks.map((tick, i) => [
      svg('line', { x1: PLOT.left, x2: PLOT.right, y1: y(i), y2: y(i) }),
      svg('text', { x: PLOT.left - 8, y: y(i) + 4, 'text-anchor': 'end' }, tick),
    ]),
    marks,
    svg('text', { x: PLOT.left, y: 187 }, ends[0]),
    svg('text', { x: PLOT.right, y: 187, 'text-anchor': 'end' }, ends[1]));
}

/** The share of tables and of bytes that is Iceberg, over time. Needs two samples. */
export function progressChart(samples) {
  const [first, last] = [samples[0], samples.at(-1)];
  const start = Date.parse(first.at);
  const length = Math.max(1, Date.parse(last.at) - start);
  const points = (part, whole) => samples.map((sample) => {
    const x = PLOT.left + ((PLOT.right - PLOT.left) * (Date.parse(sample.at) - start)) / length;
    const y = PLOT.bottom - (PLOT.bottom - PLOT.top) * (sample[part] / (sample[whole] || 1));
    return `${x.toFixed(1)},${y.toFixed(1)}`;
  }).join(' ');
  const tables = points('icebergTables', 'tables');
  return frame(
    `Iceberg tables went from ${number(first.icebergTables)} to ${number(last.icebergTables)}.`,
    ['0%', '25%', '50%', '75%', '100%'],
    [time(first.at), time(last.at)],
    [
      svg('polygon', { class: 'area', points: `${PLOT.left},${PLOT.bottom} ${tables} ${PLOT.right},${PLOT.bottom}` }),
      svg('polyline', { class: 'line bytes', points: points('icebergBytes', 'bytes') }),
      svg('polyline', { class: 'line', points: tables }),
    ]);
}

export function partitionChart(partitions) {
  const largest = Math.max(1, ...partitions.map((partition) => partition.bytes));
  const slot = (PLOT.right - PLOT.left) / partitions.length;
  const width = Math.min(slot * 0.8, 56);
  const name = (partition) => partition.name || 'the whole table';
  const column = (partition, i) => {
    const height = Math.max(1, ((PLOT.bottom - PLOT.top) * partition.bytes) / largest);
    return svg('rect', { x: PLOT.left + slot * (i + 0.5) - width / 2, y: PLOT.bottom - height, width, height, rx: 1.5 },
      svg('title', null, `${name(partition)}: ${bytes(partition.bytes)} in ${count(partition.files, 'file')}`));
  };
  return frame(
    `${count(partitions.length, 'partition')}. The largest holds ${bytes(largest)}.`,
    [0, largest / 2, largest].map(bytes),
    [name(partitions[0]), partitions.length > 1 ? name(partitions.at(-1)) : ''].map((text) => text.slice(0, 44)),
    partitions.map(column));
}
