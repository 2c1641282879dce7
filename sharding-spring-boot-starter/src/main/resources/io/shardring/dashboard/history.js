// Keeps the recent traffic that the charts draw. The endpoint gives only the last second, so this starts with the page.

const SAMPLES = 60;
let samples = [];
let interval = 1;

/** The charts span as much time as the samples fill at this refresh rate. */
export function setRefresh(seconds) {
  interval = seconds || interval;
}

export const spanSeconds = () => SAMPLES * interval;

export function record(nodes, total) {
  const traffic = new Map(nodes.map(node => [node.name, node.traffic]));
  samples = [...samples.slice(-2 * SAMPLES), { time: performance.now() / 1000, traffic, total }];
}

/**
 * One field of a node's traffic, or with no node of the total, as lines of {x, y} with x from 0 to 1.
 * A line ends where a value is missing or the page was not asking.
 */
export function lines(field, node) {
  const now = samples.at(-1)?.time;
  const result = [];
  let previous = -Infinity;
  for (const { time, traffic, total } of samples) {
    const x = 1 - (now - time) / spanSeconds();
    const y = (node === undefined ? total : traffic.get(node))?.[field];
    if (x < 0 || y == null) continue;
    if (time - previous > 2 * interval + 2) result.push([]);
    result.at(-1).push({ x, y });
    previous = time;
  }
  return result;
}
