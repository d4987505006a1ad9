//! The edges that a polygon can have, with what each adds to its mass and its area.

use std::cmp::Ordering;

use itertools::Itertools;
use rayon::prelude::*;

use super::{MAX_POLYGON_POINTS, Polygon};
use crate::density::sample::Cells;
use crate::density::{Error, Points};

/// How many spreads from the median a coordinate may lie.
const REACH: f64 = 1e7;

/// A distinct point.
pub(super) struct Vertex {
    pub point: [f64; 2],
    /// Its place on a fine grid, where turns are decided exactly.
    grid: [i64; 2],
    pub mass: u64,
}

/// An edge from left to right with no other point on it.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub from: u16,
    pub to: u16,
    /// The mass of the points between its ends, in order, that lie below it.
    pub below: f64,
    /// The signed area between it and the origin, which an upper chain adds and a lower one takes.
    pub area: f64,
}

/// Vertices in lexicographic order, which serves as left to right, and edges by rising slope.
pub(super) struct Plane {
    pub vertices: Vec<Vertex>,
    pub edges: Vec<Edge>,
    /// The sides of a square of the grid.
    steps: [f64; 2],
}

impl Plane {
    pub(super) fn new(points: &Points) -> Result<Self, Error> {
        let dimension = points.dimension();
        Error::unless(dimension == 2, "the number of a polygon's columns", "2", dimension as f64)?;
        let grids = [grid(points, 0)?, grid(points, 1)?];
        let vertex = |(point, &mass): (&[f64], &u64)| Vertex {
            point: [point[0], point[1]],
            grid: [0, 1].map(|axis| ((point[axis] - grids[axis].0) / grids[axis].1).round() as i64),
            mass,
        };
        let merge = |a: Vertex, b: Vertex| match a.grid == b.grid {
            true => Ok(Vertex { mass: a.mass + b.mass, ..a }),
            false => Err((a, b)),
        };
        let vertices = points.iter().zip(points.masses()).map(vertex);
        let vertices: Vec<_> =
            vertices.sorted_unstable_by_key(|v| v.grid).coalesce(merge).collect();
        if vertices.len() > MAX_POLYGON_POINTS {
            return Err(Error::TooManyPoints(vertices.len()));
        }
        let mut plane = Self { vertices, edges: Vec::new(), steps: grids.map(|(_, step)| step) };
        let all = (0..plane.vertices.len()).into_par_iter();
        let mut edges: Vec<_> = all.flat_map_iter(|from| plane.edges_from(from)).collect();
        // Edges on one line go from left to right, so that a chain can follow them.
        edges.par_sort_unstable_by(|a, b| {
            let ends = |edge: &Edge| [edge.from, edge.to].map(usize::from);
            plane.compare_slopes(ends(a), ends(b)).then(a.from.cmp(&b.from))
        });
        plane.edges = edges;
        Ok(plane)
    }

    fn edges_from(&self, from: usize) -> Vec<Edge> {
        let mut ends: Vec<usize> = (from + 1..self.vertices.len()).collect();
        ends.sort_by(|&a, &b| self.compare_slopes([from, a], [from, b]));
        // A Fenwick tree of the masses of the points with a smaller slope, by their index.
        let mut tree = vec![0; self.vertices.len()];
        let mut edges = Vec::with_capacity(ends.len());
        for ray in ends.chunk_by(|&a, &b| self.compare_slopes([from, a], [from, b]).is_eq()) {
            let to = ray[0];
            let nodes = std::iter::successors(Some(to), |&i| (i > 0).then(|| i & (i - 1)));
            let below: u64 = nodes.map(|node| tree[node]).sum();
            let area = self.area(&[to, from], [0, 0]);
            edges.push(Edge { from: from as u16, to: to as u16, below: below as f64, area });
            for &end in ray {
                let mut node = end;
                while let Some(sum) = tree.get_mut(node) {
                    *sum += self.vertices[end].mass;
                    node += node & node.wrapping_neg();
                }
            }
        }
        edges
    }

    #[inline]
    pub(super) fn compare_slopes(&self, a: [usize; 2], b: [usize; 2]) -> Ordering {
        let along =
            |[from, to]: [usize; 2]| minus(self.vertices[to].grid, self.vertices[from].grid);
        cross(along(b), along(a)).cmp(&0)
    }

    /// The signed area that a path sweeps around a point of the grid.
    fn area(&self, path: &[usize], around: [i64; 2]) -> f64 {
        let arms = path.iter().map(|&vertex| minus(self.vertices[vertex].grid, around));
        let doubled: i128 = arms.tuple_windows().map(|(a, b)| cross(a, b)).sum();
        doubled as f64 * self.steps[0] * self.steps[1] / 2.0
    }

    /// The area inside counter-clockwise vertices.
    pub(super) fn enclosed(&self, vertices: &[usize]) -> f64 {
        self.area(vertices, self.vertices[vertices[0]].grid)
    }

    /// The polygon of counter-clockwise vertices, without those that are no corner.
    pub(super) fn polygon(&self, vertices: &[usize]) -> Polygon {
        let (leftmost, rightmost) = (vertices.iter().min(), vertices.iter().max());
        let corners =
            vertices.iter().circular_tuple_windows().filter(|&(&before, vertex, &after)| {
                let is_end = [leftmost, rightmost].contains(&Some(vertex));
                is_end || self.compare_slopes([before, *vertex], [*vertex, after]).is_ne()
            });
        let mut corners: Vec<usize> = corners.map(|(_, &vertex, _)| vertex).collect();
        let first = corners.iter().position_min().unwrap_or(0);
        corners.rotate_left(first);
        Polygon::new(corners.iter().map(|&vertex| self.vertices[vertex].point).collect())
    }
}

/// The origin and the step of the grid along one axis. Rounded readings keep their own step, so
/// that points on a line in decimal are on a line here.
fn grid(points: &Points, axis: usize) -> Result<(f64, f64), Error> {
    let sample = points.axis(axis);
    let (median, spread) = (sample.quantile(0.5), sample.spread());
    let distance = |value: f64| (value - median).abs();
    let (low, high) = (sample.quantile(0.0), sample.quantile(1.0));
    let farthest = if distance(low) > distance(high) { low } else { high };
    if distance(farthest) > REACH * spread {
        return Err(Error::Outlier(farthest));
    }
    // Differences of 2^61 keep the sum of a polygon's cross products within `i128`.
    let finest = ((distance(farthest).log2().ceil() - 60.0).exp2()).max(f64::MIN_POSITIVE);
    Ok((median, Cells::decimal_step(sample.values()).unwrap_or(finest).max(finest)))
}

#[inline]
fn minus(a: [i64; 2], b: [i64; 2]) -> [i64; 2] {
    [a[0] - b[0], a[1] - b[1]]
}

#[inline]
fn cross(a: [i64; 2], b: [i64; 2]) -> i128 {
    i128::from(a[0]) * i128::from(b[1]) - i128::from(a[1]) * i128::from(b[0])
}
