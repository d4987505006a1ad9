//! Polygons and ellipsoids.

use std::f64::consts::PI;

use learnlet::density::{Error, Goal, Points, Shape, ellipsoid, polygon};
use learnlet::{Generator, generator};
use rand::RngExt;

use crate::{assert_near, normals};

type Point = [f64; 2];

fn plane(points: &[Point]) -> Points {
    Points::new(points.as_flattened().to_vec(), 2).unwrap()
}

fn subsets(points: &[Point]) -> impl Iterator<Item = Vec<Point>> {
    let members = |bits: u32| (0..points.len()).filter(move |i| bits >> i & 1 == 1);
    (1..1 << points.len()).map(move |bits| members(bits).map(|i| points[i]).collect())
}

fn hull_area(mut points: Vec<Point>) -> f64 {
    points.sort_by(|a, b| a.partial_cmp(b).unwrap());
    let cross = |a: Point, b: Point, c: Point| {
        (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    };
    let mut area = 0.0;
    for _ in 0..2 {
        let mut chain: Vec<Point> = Vec::new();
        for &point in &points {
            while matches!(chain[..], [.., a, b] if cross(a, b, point) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        area += chain.windows(2).map(|pair| cross([0.0; 2], pair[0], pair[1]) / 2.0).sum::<f64>();
        points.reverse();
    }
    area
}

#[test]
fn the_polygon_equals_the_best_hull_of_any_subset() {
    let generator = &mut generator(1);
    for case in 0..400 {
        // The coarse grids are full of equal and collinear points, in decimal but not in binary.
        let grid = [3, 5, 1 << 30][case % 3];
        let scale = if grid < 10 { 10.0 } else { f64::from(grid) * 2.5 };
        let count = generator.random_range(1..=9);
        let mut draw = || f64::from(generator.random_range(0..grid)) / scale;
        let points: Vec<Point> = (0..count).map(|_| [draw(), draw()]).collect();
        let share = |some: usize| some as f64 / points.len() as f64;
        let sizes: Vec<_> = subsets(&points).map(|s| (share(s.len()), hull_area(s))).collect();
        let best = |level: f64| {
            let excess = |&(mass, area): &(f64, f64)| (mass - level * area, mass);
            sizes.iter().map(excess).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
        };
        let wanted = generator.random_range(0.1..1.2f64).min(1.0);
        for goal in [Goal::Level(generator.random_range(0.0..40.0)), Goal::Mass(wanted)] {
            let found = polygon(&plane(&points), goal, &|_| ()).unwrap();
            assert_near(found.excess_mass(), best(found.level).0, 1e-9);
            assert_near(found.measure, found.shape.volume(), 1e-12);
            assert_eq!(
                found.mass,
                share(points.iter().filter(|p| found.shape.contains(*p)).count())
            );
            if goal == Goal::Mass(wanted) {
                assert!(found.mass >= wanted);
                assert!(found.measure == 0.0 || best(found.level * 1.00001).1 < wanted);
            }
        }
    }
}

#[test]
fn a_polygon_of_many_points_is_the_same_from_any_side() {
    let points = normals(&[0.0]).draw(400, &mut generator(2));
    let points = points.as_chunks::<2>().0;
    let best = |turn: fn(&Point) -> Point| {
        let turned: Vec<Point> = points.iter().map(turn).collect();
        polygon(&plane(&turned), Goal::Level(0.06), &|_| ()).unwrap().excess_mass()
    };
    assert_near(best(|&[x, y]| [-y, x]), best(|&point| point), 1e-12);
    assert_near(best(|&[x, y]| [1e6 - x * 1e3, (y + x) / 1e3]), best(|&point| point), 1e-9);
}

#[test]
fn collinear_points_give_a_segment_but_no_ellipsoid() {
    let points: Vec<Point> =
        (0..30).map(|i| [f64::from(i) / 10.0, f64::from(3 * i + 1) / 10.0]).collect();
    let found = polygon(&plane(&points), Goal::Mass(0.9), &|_| ()).unwrap();
    assert_eq!((found.shape.vertices(), found.mass), (&[points[0], points[29]][..], 1.0));
    for flat in [&points[..], &points[..2], &[[1.0, 2.0]; 9]] {
        let found = ellipsoid(&plane(flat), Goal::Mass(0.9), &mut generator(0), &|_| ());
        assert_eq!(found, Err(Error::Flat));
    }
}

/// The area of the smallest ellipse around the points, by Titterington's multiplicative updates.
fn smallest_ellipse(points: &[Point]) -> f64 {
    let mut weights = vec![1.0 / points.len() as f64; points.len()];
    loop {
        let mean = |of: &dyn Fn(&Point) -> f64| -> f64 {
            points.iter().zip(&weights).map(|(point, weight)| weight * of(point)).sum()
        };
        let (x, y) = (mean(&|p| p[0]), mean(&|p| p[1]));
        let (xx, yy) = (mean(&|p| (p[0] - x).powi(2)), mean(&|p| (p[1] - y).powi(2)));
        let xy = mean(&|p| (p[0] - x) * (p[1] - y));
        let determinant = xx * yy - xy * xy;
        let distance = |p: &Point| {
            let (u, v) = (p[0] - x, p[1] - y);
            (yy * u * u - 2.0 * xy * u * v + xx * v * v) / determinant
        };
        let farthest = points.iter().map(distance).fold(0.0, f64::max);
        if farthest < 2.002 {
            return PI * determinant.sqrt() * farthest;
        }
        weights.iter_mut().zip(points).for_each(|(w, point)| *w *= (1.0 + distance(point)) / 3.0);
    }
}

#[test]
fn the_ellipse_search_is_close_to_an_exhaustive_one() {
    let generator = &mut generator(3);
    let (mut optimal, mut cases) = (0, 0);
    for _ in 0..20 {
        let points = normals(&[0.0]).draw(20, generator);
        let points = points.as_chunks::<2>().0;
        let sizes = subsets(points).filter(|subset| subset.len() > 2);
        let sizes: Vec<_> = sizes.map(|s| (s.len() as f64 / 10.0, smallest_ellipse(&s))).collect();
        let mut search = |goal| ellipsoid(&plane(points), goal, generator, &|_| ()).unwrap();
        for (level, mass) in [(0.03, 1.0), (0.08, 0.8), (0.15, 0.6)] {
            let excess = sizes.iter().map(|(mass, area)| mass - level * area).fold(0.0, f64::max);
            let areas = sizes.iter().filter(|size| size.0 >= mass).map(|size| size.1);
            let ratios = [
                search(Goal::Level(level)).excess_mass() / excess,
                areas.fold(f64::MAX, f64::min) / search(Goal::Mass(mass)).measure,
            ];
            for ratio in ratios {
                assert!((0.85..1.005).contains(&ratio), "{ratio}");
                (optimal, cases) = (optimal + usize::from(ratio > 0.999), cases + 1);
            }
        }
    }
    println!("{optimal} of {cases} were optimal");
    assert!(optimal * 100 >= cases * 95, "{optimal} of {cases}");
}

/// Correlated normal points in wild units, after every tenth was replaced by an outlier.
fn contaminated(count: usize, generator: &mut Generator) -> Points {
    let values = normals(&[0.0]).draw(3 * count, generator);
    let point = |(row, &[a, b, c]): (usize, &[f64; 3])| match row % 10 {
        0 if row == 0 => [1e30; 3],
        0 => [1e9 + 50.0 * a, 1e-6 * (40.0 + b), 1e6 * c * 30.0],
        _ => [1e9 + a, 1e-6 * (a + b), 1e6 * (b + c)],
    };
    Points::new(values.as_chunks().0.iter().enumerate().flat_map(point).collect(), 3).unwrap()
}

#[test]
fn an_ellipsoid_finds_a_normal_cloud_among_outliers() {
    let generator = &mut generator(4);
    let found = ellipsoid(&contaminated(20_000, generator), Goal::Mass(0.72), generator, &|_| ());
    let found = found.unwrap();
    // The transform keeps volumes, and 80% of a normal cloud in space lie within √4.642.
    assert_near(found.mass, 0.72, 1e-3);
    assert_near(found.measure / (4.0 / 3.0 * PI * 4.642f64.powf(1.5)), 1.0, 0.03);
    assert_near(found.level / (0.9 * (2.0 * PI).powf(-1.5) * (-4.642f64 / 2.0).exp()), 1.0, 0.15);
    assert!(found.shape.unwrap().distance(&[1e9, 0.0, 0.0]) < 0.05);
}

#[test]
fn an_ellipsoid_at_a_high_level_takes_the_denser_cluster() {
    let generator = &mut generator(5);
    let values = normals(&[0.0]).draw(6000, generator);
    let point = |(row, &[x, y]): (usize, &Point)| match row % 4 {
        0 => [8.0 + x / 5.0, y / 5.0],
        _ => [x, y],
    };
    let points: Vec<Point> = values.as_chunks().0.iter().enumerate().map(point).collect();
    let found = ellipsoid(&plane(&points), Goal::Level(0.2), generator, &|_| ()).unwrap();
    assert!(found.shape.unwrap().distance(&[8.0, 0.0]) < 0.2);
}
