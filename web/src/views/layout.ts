// Places a small graph by stress majorisation (Gansner, Koren and North, 2004): two vertices stand about as far
// apart as the fewest edges between them. It starts from a circle, so the same graph always looks the same.

export interface Point {
  x: number;
  y: number;
}

const ROUNDS = 150;

/** Where there is no way, it is a little more than the longest way. */
function distancesFrom(start: number, count: number, edges: [number, number][]): number[] {
  const found = new Map([[start, 0]]);
  for (const [vertex, distance] of found)
    for (const [a, b] of edges) {
      const next = a === vertex ? b : b === vertex ? a : start;
      if (!found.has(next)) found.set(next, distance + 1);
    }
  const apart = Math.max(...found.values(), 1) + 0.5;
  return Array.from({ length: count }, (_, vertex) => found.get(vertex) ?? apart);
}

/** Turns the points so that they are widest from left to right. */
function levelled(points: Point[]): Point[] {
  const mean = (of: (point: Point) => number): number =>
    points.reduce((sum, point) => sum + of(point), 0) / points.length;
  const [cx, cy] = [mean(({ x }) => x), mean(({ y }) => y)];
  const angle =
    Math.atan2(
      2 * mean(({ x, y }) => (x - cx) * (y - cy)),
      mean(({ x, y }) => (x - cx) ** 2 - (y - cy) ** 2),
    ) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return points.map(({ x, y }) => ({ x: x * cos + y * sin, y: y * cos - x * sin }));
}

/** Vertices count from 0, and an edge is about 1 long. */
export function layOut(count: number, edges: [number, number][]): Point[] {
  const vertices = Array.from({ length: count }, (_, vertex) => {
    const angle = (2 * Math.PI * vertex) / count;
    return { x: -Math.cos(angle) * count, y: Math.sin(angle) * count, distances: distancesFrom(vertex, count, edges) };
  });
  for (let round = 0; round < ROUNDS; round++)
    for (const moved of vertices) {
      let [x, y, weights] = [0, 0, 0];
      for (const [index, other] of vertices.entries()) {
        const wanted = moved.distances[index];
        if (!wanted) continue;
        const stretch = wanted / (Math.hypot(moved.x - other.x, moved.y - other.y) || 1);
        x += (other.x + (moved.x - other.x) * stretch) / wanted ** 2;
        y += (other.y + (moved.y - other.y) * stretch) / wanted ** 2;
        weights += 1 / wanted ** 2;
      }
      if (weights) [moved.x, moved.y] = [x / weights, y / weights];
    }
  return levelled(vertices);
}
