// Works out what the endpoint's figures mean: totals, skew, and what needs attention.

/** Up to this many nodes are seen at a glance, and each has a colour of its own. */
export const FEW = 8;

const SKEW = 0.15;
const FULL = 0.9;
const HOT_SHARE = 0.1;
const HOT_PER_SECOND = 10;

const knownOf = (items, value) => items.map(value).filter(each => each != null);
const fold = combine => (items, value) => {
  const values = knownOf(items, value);
  return values.length ? values.reduce((a, b) => combine(a, b)) : undefined;
};

/** Both are undefined if no item has a value. */
export const sum = fold((a, b) => a + b);
export const max = fold(Math.max);

export const isHot = ({ share, perSecond }) => share >= HOT_SHARE && perSecond >= HOT_PER_SECOND;

/** The state's nodes, each with `held` (its part of the keys), `skew`, `memoryUse` and `warnings`. */
export function assess({ nodes, phase }) {
  // A silent node's keys are unknown, so the others are compared among themselves.
  const counted = nodes.filter(node => node.keys != null);
  const keys = sum(counted, node => node.keys);
  const share = sum(counted, node => node.share);
  return nodes.map(node => {
    const expected = (keys * node.share) / share;
    const hasKeys = node.keys != null && keys > 0;
    const skew = hasKeys && expected > 0 && phase === 'STABLE' ? node.keys / expected - 1 : undefined;
    // With few keys, chance alone makes large differences.
    const skewed = Math.abs(skew) > SKEW && Math.abs(node.keys - expected) > 4 * Math.sqrt(expected);
    const memoryUse = node.server?.memoryLimitBytes ? node.server.memoryBytes / node.server.memoryLimitBytes : undefined;
    const warnings = {
      skewed,
      full: memoryUse >= FULL,
      failing: node.traffic?.errorsPerSecond > 0,
      replica: (node.members ?? []).some(member => member.role === 'replica' && member.status !== 'UP'),
      hot: (node.hotKeys ?? []).some(isHot),
    };
    return { ...node, up: node.status === 'UP', held: hasKeys ? (node.keys / keys) * share : undefined, skew, memoryUse, warnings };
  });
}

/** Percentiles cannot be added up, so the latency is that of the slowest node. */
export const totalTraffic = nodes => ({
  commandsPerSecond: sum(nodes, node => node.traffic?.commandsPerSecond),
  errorsPerSecond: sum(nodes, node => node.traffic?.errorsPerSecond),
  p99Millis: max(nodes, node => node.traffic?.p99Millis),
});
