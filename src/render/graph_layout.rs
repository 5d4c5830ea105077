//! Where to draw the places of a map, by stress majorization. It has no chance in it, and uses only arithmetic that
//! gives the same digits everywhere.

use std::collections::VecDeque;

use crate::model::World;

/// To the right and up.
pub type Point = [f64; 2];
/// Where the rules would have a place drawn, in any unit.
pub type Given = Option<[i64; 2]>;

const MOST_ROUNDS: usize = 200;
/// Pairs of places in all the rounds together, so that a large map is quick too.
const MOST_PAIRS: usize = 10_000_000;

/// What [`lay_out`] needs, if the board is drawn as points and lines. Gaps are left out of the numbering.
pub fn of_world(world: &World) -> Option<(Vec<Given>, Vec<[usize; 2]>)> {
    let (board, network) = (&world.board, &world.network);
    let given = board.cells.iter().map(|cell| match board.places.get(cell) {
        Some(place) => place.at,
        None => {
            let (column, row) = board.coordinates(cell);
            Some(if board.hex { [1000 * column - 500 * row, 866 * row] } else { [column, row] }.map(i64::from))
        }
    });
    let number = |cell: usize| board.cells.iter().take_while(|&other| other < cell).count();
    network.is_graph().then(|| (given.collect(), network.routes.iter().map(|route| route.ends.map(number)).collect()))
}

/// Points that are at least about 1 apart, with the lowest coordinates at 0. Those that are `given` keep their shape.
pub fn lay_out(given: &[Given], links: &[[usize; 2]]) -> Vec<Point> {
    let given: Vec<Option<Point>> = given.iter().map(|at| at.map(|at| at.map(|one| one as f64))).collect();
    let mut points =
        given.iter().copied().collect::<Option<_>>().unwrap_or_else(|| by_stress(&given, &hops(given.len(), links)));
    spread(&mut points);
    let least = [0, 1].map(|axis| points.iter().map(|point| point[axis]).fold(f64::INFINITY, f64::min));
    points.iter().map(|point| [0, 1].map(|axis| ((point[axis] - least[axis]) * 100.0).round() / 100.0)).collect()
}

fn apart(a: Point, b: Point) -> f64 {
    ((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])).sqrt()
}

/// A small offset of each place's own, so that no two begin at one point.
fn nudge(place: usize) -> Point {
    [0.618_034, 0.754_878].map(|step| ((place as f64 * step).fract() - 0.5) / 10.0)
}

/// The number of links between each two places. An island lies a little further off than any.
fn hops(places: usize, links: &[[usize; 2]]) -> Vec<Vec<f64>> {
    let mut neighbours = vec![Vec::new(); places];
    links.iter().flat_map(|&[a, b]| [(a, b), (b, a)]).for_each(|(a, b)| neighbours[a].push(b));
    let from = |start: usize| {
        let (mut hops, mut queue) = (vec![None; places], VecDeque::from([(start, 0.0)]));
        while let Some((place, count)) = queue.pop_front() {
            if hops[place].is_none() {
                hops[place] = Some(count);
                queue.extend(neighbours[place].iter().map(|&next| (next, count + 1.0)));
            }
        }
        hops
    };
    let all: Vec<Vec<Option<f64>>> = (0..places).map(from).collect();
    let beyond = all.iter().flatten().flatten().fold(0.0, |most: f64, &hops| most.max(hops)) / 2.0 + 1.0;
    all.into_iter().map(|row| row.into_iter().map(|hops| hops.unwrap_or(beyond)).collect()).collect()
}

fn by_stress(given: &[Option<Point>], hops: &[Vec<f64>]) -> Vec<Point> {
    let fixed: Vec<(usize, Point)> = given.iter().enumerate().filter_map(|(place, at)| Some((place, (*at)?))).collect();
    let pairs = || fixed.iter().flat_map(|a| fixed.iter().map(move |b| (a, b)));
    let unit = pairs().map(|(a, b)| apart(a.1, b.1)).sum::<f64>() / pairs().map(|(a, b)| hops[a.0][b.0]).sum::<f64>();
    let is_anchored = unit > 0.0;
    let mut points = if is_anchored { near_anchors(&fixed, unit, hops) } else { by_pivots(hops) };
    for _ in 0..MOST_ROUNDS.min(MOST_PAIRS / (points.len() * points.len()).max(1)) {
        for place in (0..points.len()).filter(|&place| !is_anchored || given[place].is_none()) {
            let (mut sum, mut weights) = ([0.0; 2], 0.0);
            for (other, &wanted) in hops[place].iter().enumerate().filter(|&(other, _)| other != place) {
                let (weight, stretch) =
                    (1.0 / (wanted * wanted), wanted / apart(points[place], points[other]).max(1e-9));
                for (axis, sum) in sum.iter_mut().enumerate() {
                    *sum += weight * (points[other][axis] + stretch * (points[place][axis] - points[other][axis]));
                }
                weights += weight;
            }
            points[place] = sum.map(|sum| if weights > 0.0 { sum / weights } else { 0.0 });
        }
    }
    points
}

/// A place without a position begins beside the nearest that has one.
fn near_anchors(fixed: &[(usize, Point)], unit: f64, hops: &[Vec<f64>]) -> Vec<Point> {
    let start = |place: usize| {
        let nearest = fixed.iter().min_by(|a, b| hops[place][a.0].total_cmp(&hops[place][b.0])).unwrap_or(&fixed[0]);
        [0, 1].map(|axis| nearest.1[axis] / unit + if nearest.0 == place { 0.0 } else { nudge(place)[axis] })
    };
    (0..hops.len()).map(start).collect()
}

/// Each axis runs between two places that are far from each other. The longer one lies across.
fn by_pivots(hops: &[Vec<f64>]) -> Vec<Point> {
    let furthest =
        |key: &dyn Fn(usize) -> f64| (0..hops.len()).rev().max_by(|&a, &b| key(a).total_cmp(&key(b))).unwrap_or(0);
    let right = furthest(&|place| hops[0][place]);
    let left = furthest(&|place| hops[right][place]);
    let off_axis = |place: usize| hops[left][place].min(hops[right][place]);
    let top = furthest(&off_axis);
    let bottom = furthest(&|place| hops[top][place].min(off_axis(place) + 1.0));
    let at = |place: usize, low: usize, high: usize| (hops[low][place] - hops[high][place]) / 2.0;
    (0..hops.len())
        .map(|place| [at(place, left, right) + nudge(place)[0], at(place, bottom, top) + nudge(place)[1]])
        .collect()
}

/// Scales the points so that most have room, and pushes the rest apart.
fn spread(points: &mut [Point]) {
    let nearest =
        |point: &Point| points.iter().map(|other| apart(*point, *other)).filter(|&gap| gap > 0.0).reduce(f64::min);
    let mut gaps: Vec<f64> = points.iter().filter_map(nearest).collect();
    gaps.sort_by(f64::total_cmp);
    let usual = gaps.get(gaps.len() / 3).copied().unwrap_or(1.0);
    points.iter_mut().for_each(|point| *point = point.map(|one| one / usual));
    for _ in 0..MOST_ROUNDS.min(MOST_PAIRS / (points.len() * points.len()).max(1)) {
        let mut has_moved = false;
        for (a, b) in (0..points.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            if apart(points[a], points[b]) == 0.0 {
                points[a] = [0, 1].map(|axis| points[a][axis] + nudge(a)[axis]);
            }
            let gap = apart(points[a], points[b]);
            if gap < 0.99 && gap > 0.0 {
                let push = [0, 1].map(|axis| (points[a][axis] - points[b][axis]) * (1.0 - gap) / gap / 2.0);
                points[a] = [0, 1].map(|axis| points[a][axis] + push[axis]);
                points[b] = [0, 1].map(|axis| points[b][axis] - push[axis]);
                has_moved = true;
            }
        }
        if !has_moved {
            break;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{apart, lay_out};

    fn closest(points: &[[f64; 2]]) -> f64 {
        (0..points.len()).flat_map(|a| (0..a).map(move |b| apart(points[a], points[b]))).fold(f64::INFINITY, f64::min)
    }

    #[test]
    fn a_lattice_comes_out_flat() {
        let links: Vec<[usize; 2]> = (0..30)
            .flat_map(|at| [[at, at + 1], [at, at + 6]])
            .filter(|&[a, b]| b < 30 && (b - a == 6 || b % 6 > 0))
            .collect();
        let points = lay_out(&[None; 30], &links);
        assert!(closest(&points) > 0.95);
        assert!(links.iter().all(|&[a, b]| apart(points[a], points[b]) < 1.3), "{points:?}");
    }

    #[test]
    fn given_positions_keep_their_shape_and_others_fit_in() {
        let points = lay_out(&[Some([0, 0]), Some([4000, 0]), None], &[[0, 2], [2, 1]]);
        assert!(points[0][0] < points[2][0] && points[2][0] < points[1][0], "{points:?}");
        assert_eq!(lay_out(&[Some([5, 5]), Some([5, 7]), Some([9, 5])], &[]), [[0.0, 0.0], [0.0, 1.0], [2.0, 0.0]]);
    }

    #[test]
    fn no_two_places_share_a_point() {
        for given in [vec![Some([3, 3]); 9], vec![None; 9], vec![None]] {
            let points = lay_out(&given, &[]);
            assert!(points.iter().flatten().all(|one| one.is_finite()) && closest(&points) > 0.9, "{points:?}");
        }
    }
}
