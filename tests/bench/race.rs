//! Times two rivals. The machine's speed drifts, so they take turns in short rounds, and a ratio is the median of the rounds'.

use std::time::{Duration, Instant};

use houserule::{Game, Simulation};

pub const ROUNDS: usize = 9;
const ROUND: Duration = Duration::from_millis(150);

/// Something that plays a number of games and gives the seconds that they took.
pub type Runner<'a> = Box<dyn FnMut(u64) -> f64 + 'a>;

pub fn timed<'a>(mut play: impl FnMut(u64) + 'a) -> Runner<'a> {
    Box::new(move |games| {
        let start = Instant::now();
        play(games);
        start.elapsed().as_secs_f64()
    })
}

pub fn with_bots(game: &Game, bot: &'static str, threads: usize) -> Runner<'static> {
    let (game, pool) = (game.clone(), rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    timed(move |games| {
        let simulation = Simulation::new(games, games).sample(0).bots(&[bot]);
        assert_eq!(pool.install(|| game.simulate(&simulation)).unwrap()["failed"], 0)
    })
}

pub fn at_random(game: &Game) -> Runner<'static> {
    with_bots(game, "random", 1)
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Each runner's games a second, and the first's speed as a multiple of the second's.
pub fn race(mut runners: [Runner; 2]) -> [f64; 3] {
    let sizes = runners.each_mut().map(|run| {
        // The first game makes the machine code. The second shows what a run costs whatever its length.
        run(1);
        let fixed = run(1);
        let net =
            |games: u64| Some((games - 1) as f64 / Some(run(games) - fixed).filter(|seconds| *seconds > 0.02 + fixed)?);
        let trial = (2..).map(|power| 1u64 << power).find_map(net);
        (trial.unwrap() * ROUND.as_secs_f64().max(30.0 * fixed)).ceil() as u64
    });
    let rounds: Vec<[f64; 2]> =
        (0..ROUNDS).map(|_| [0, 1].map(|side| sizes[side] as f64 / runners[side](sizes[side]))).collect();
    [
        median(rounds.iter().map(|round| round[0])),
        median(rounds.iter().map(|round| round[1])),
        median(rounds.iter().map(|round| round[0] / round[1])),
    ]
}
