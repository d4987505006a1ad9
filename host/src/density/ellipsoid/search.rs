//! The search for a good ellipsoid.

use nalgebra::DMatrix;
use rand::seq::index;
use rand::{Rng, RngExt};

use super::Ellipsoid;
use super::enclose::enclose;
use super::fit::{Fit, Problem, moments};
use super::set::dot;
use crate::density::{Error, Goal, Points, Sample, Shape};
use crate::{OnProgress, Progress};

/// Starts are compared on this many points for each dimension.
const SCOUTED: usize = 300;
/// A series finds its centres and forms on this many points for each dimension, if there are far more.
const SURVEYED: usize = 25_000;
const STARTS: usize = 48;
/// The number of starts that are followed up.
const FINALISTS: usize = 4;
const CLIMBING_STEPS: u64 = 48;
/// Exchanges stop after they have looked at this many coordinates.
const EXCHANGE_BUDGET: usize = 60_000;
/// The tolerances of an enclosing ellipsoid that is tried, and of one that is kept.
const ROUGH: f64 = 3e-4;
const FINE: f64 = 1e-7;

pub(super) fn best(
    problem: &Problem,
    goal: Goal,
    generator: &mut impl Rng,
    on_progress: OnProgress,
) -> Result<Fit, Error> {
    let follow_up = |fit| exchange(problem, climb(problem, fit, on_progress));
    starts(problem, goal, generator)?.into_iter().map(follow_up).reduce(better).ok_or(Error::Flat)
}

/// A fit for each of some nearby goals. Their best ellipsoids are alike, so they share the starts
/// of the first and the last, and each starts from its neighbour's result if that is better.
pub(super) fn series(
    goals: &[(Problem, Goal)],
    generator: &mut impl Rng,
) -> Result<Vec<Fit>, Error> {
    let Some((Problem { points, .. }, _)) = goals.first() else { return Ok(Vec::new()) };
    if let Some(part) = part_of(points, SURVEYED, generator) {
        let on_part = |&(_, goal): &(_, Goal)| {
            Ok((Problem { points: &part, target: goal.target(part.total())? }, goal))
        };
        let on_part = goals.iter().map(on_part).collect::<Result<Vec<_>, Error>>()?;
        // The sizes are still chosen on all the points. The part may be flat where they are not.
        let sized = |(fit, (problem, _)): (Fit, &(Problem, _))| problem.fit(fit.ellipsoid);
        let fits = series(&on_part, generator)
            .ok()
            .and_then(|fits| fits.into_iter().zip(goals).map(sized).collect());
        if let Some(fits) = fits {
            return Ok(fits);
        }
    }
    let mut shared = Vec::new();
    for (problem, goal) in goals.first().into_iter().chain(goals.iter().skip(1).last()) {
        shared.extend(starts(problem, *goal, generator)?);
    }
    let mut fits: Vec<Fit> = Vec::new();
    for (problem, _) in goals {
        let refit = |fit: &Fit| problem.fit(fit.ellipsoid.clone());
        let start = shared.iter().chain(fits.last()).filter_map(refit).reduce(better);
        fits.push(exchange(problem, climb(problem, start.ok_or(Error::Flat)?, &|_| ())));
    }
    for (index, (problem, _)) in goals.iter().enumerate().rev().skip(1) {
        let neighbour = problem.fit(fits[index + 1].ellipsoid.clone());
        if let Some(fit) = neighbour.filter(|fit| fit.score > fits[index].score) {
            fits[index] = exchange(problem, fit);
        }
    }
    Ok(fits)
}

/// The fits that are worth following up. A large sample has one, found on a part of it.
fn starts(problem: &Problem, goal: Goal, generator: &mut impl Rng) -> Result<Vec<Fit>, Error> {
    if let Some(scouts) = part_of(problem.points, SCOUTED, generator) {
        let scouting = Problem { points: &scouts, target: goal.target(scouts.total())? };
        // The scouts may be flat where the whole sample is not.
        if let Ok(finalists) = finalists(&scouting, generator) {
            let climbed = finalists.into_iter().map(|fit| climb(&scouting, fit, &|_| ()));
            let best = climbed.filter_map(|fit| problem.fit(fit.ellipsoid)).reduce(better);
            if let Some(best) = best {
                return Ok(vec![best]);
            }
        }
    }
    finalists(problem, generator)
}

/// So many random points for each dimension, if that is under half of them.
fn part_of(points: &Points, each: usize, generator: &mut impl Rng) -> Option<Points> {
    let (count, few) = (points.count(), each * points.dimension());
    (count > 2 * few)
        .then(|| points.select(index::sample(generator, count, few).into_vec().into_iter()))
}

fn better(a: Fit, b: Fit) -> Fit {
    if b.score > a.score { b } else { a }
}

/// The best of many starts: the spread of the middle of the sample, and of neighbourhoods of all
/// sizes, each concentrated a few times on the points that it holds.
fn finalists(problem: &Problem, generator: &mut impl Rng) -> Result<Vec<Fit>, Error> {
    let (points, count) = (problem.points, problem.points.count());
    let axes: Vec<Sample> = (0..points.dimension()).map(|axis| points.axis(axis)).collect();
    let spreads: Vec<f64> = axes.iter().map(Sample::spread).collect();
    let fewest = points.dimension() + 1;
    if count < fewest || spreads.contains(&0.0) {
        return Err(Error::Flat);
    }
    let median: Vec<f64> = axes.iter().map(|axis| axis.quantile(0.5)).collect();
    let mut fits: Vec<Fit> = Vec::new();
    for start in 0..STARTS {
        let (centre, size) = match [count, count * 9 / 10, count / 2].get(start) {
            Some(&size) => (median.as_slice(), size.max(fewest)),
            None => {
                let size = fewest as f64 * (count as f64 / fewest as f64).powf(generator.random());
                (points.get(generator.random_range(0..count)), size.round() as usize)
            }
        };
        let frame = Ellipsoid::upright(centre.to_vec(), &spreads);
        let members: Vec<usize> = match start % 4 {
            // Points far apart start the long, thin ellipsoids that no neighbourhood suggests.
            3 => index::sample(generator, count, fewest).into_vec(),
            _ => problem.rank(&frame).iter().take(size).map(|&(_, index)| index).collect(),
        };
        let Some(mut fit) = problem.fit_spread(&frame, &members) else { continue };
        for _ in 0..3 {
            let next = problem.fit_spread(&fit.ellipsoid, &fit.ranked[..fit.inside]);
            if !next.is_some_and(|next| fit.improve(&next)) {
                break;
            }
        }
        fits.push(fit);
    }
    fits.sort_by(|a, b| b.score.total_cmp(&a.score));
    fits.dedup_by(|a, b| (a.score - b.score).abs() <= 1e-6 * b.score.abs());
    // Small samples have many local optima, and time to spare.
    fits.truncate(FINALISTS.max(200 / count));
    if fits.is_empty() { Err(Error::Flat) } else { Ok(fits) }
}

/// Moves and stretches the ellipsoid towards where its boundary is densest, in ever finer steps.
/// At an optimum the points near the boundary lie evenly around it.
fn climb(problem: &Problem, mut best: Fit, on_progress: OnProgress) -> Fit {
    let (points, dimension) = (problem.points, problem.points.dimension());
    let mut current = best.clone();
    for done in 0..CLIMBING_STEPS {
        on_progress(Progress { unit: "steps", done, total: Some(CLIMBING_STEPS) });
        let shrink = 0.93f64.powi(done as i32);
        let reach = (current.inside as f64 * 0.3 * shrink).max(2.0 * dimension as f64);
        let direction = |(rank, &index): (usize, &usize)| {
            let nearness = 1.0 - (rank as f64 + 0.5 - current.inside as f64).abs() / reach;
            let unit = || current.ellipsoid.unit(points.get(index));
            let length = (nearness > 0.0).then(|| unit().map(|x| x * x).sum::<f64>().sqrt())?;
            let weight = nearness * points.masses()[index] as f64;
            length.is_normal().then(|| (unit().map(move |part| part / length), weight))
        };
        let first = current.inside.saturating_sub(reach as usize + 1);
        let shell = (first..).zip(&current.ranked[first..]).take(2 * reach as usize + 3);
        let (mean, square) = moments(dimension, shell.filter_map(direction));
        let rate = 0.6 * shrink;
        let covariance = DMatrix::identity(dimension, dimension) * (1.0 - rate)
            + square * (rate * dimension as f64);
        let shift = &mean * (rate / (1.0 + dot(mean.as_slice(), mean.as_slice())));
        let Some(next) = current.ellipsoid.moved(&shift, covariance).and_then(|e| problem.fit(e))
        else {
            break;
        };
        best.improve(&next);
        current = next;
    }
    best
}

/// Shrinks the ellipsoid onto its points. Then tries dropping each that holds it up and adding
/// each of the nearest outside, for as long as that helps.
fn exchange(problem: &Problem, mut best: Fit) -> Fit {
    let (points, dimension) = (problem.points, problem.points.dimension());
    let mut tries = EXCHANGE_BUDGET / ((points.count() + 50 * dimension) * dimension);
    let tighten = |frame: &Ellipsoid, members: &[usize], tolerance| {
        let (ellipsoid, support) = enclose(points, frame, members, tolerance)?;
        Some((problem.fit(ellipsoid)?, support))
    };
    'improved: while let Some((tight, support)) =
        tighten(&best.ellipsoid, &best.ranked[..best.inside], FINE)
    {
        let changed = tight.inside != best.inside;
        if best.improve(&tight) && changed && tries > 0 {
            tries -= 1;
            continue;
        }
        let (inside, outside) = best.ranked.split_at(best.inside);
        let drops = support.iter().map(|dropped| {
            inside.iter().copied().filter(|index| index != dropped).collect::<Vec<_>>()
        });
        let adds = outside.iter().take(dimension + 2).map(|&added| [inside, &[added]].concat());
        for members in drops.chain(adds).take(tries).collect::<Vec<_>>() {
            tries -= 1;
            let Some((mut fit, _)) = tighten(&best.ellipsoid, &members, ROUGH) else { continue };
            let inside = &fit.ranked[..fit.inside];
            let is_same = inside.len() == members.len()
                && members.iter().all(|&member| fit.ellipsoid.contains(points.get(member)));
            if !is_same && let Some((again, _)) = tighten(&fit.ellipsoid, inside, ROUGH) {
                fit.improve(&again);
            }
            if best.improve(&fit) {
                continue 'improved;
            }
        }
        break;
    }
    best
}
