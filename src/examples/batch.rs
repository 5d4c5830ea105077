//! Checks many examples with one model, since the game is most of the work.

use std::collections::BTreeMap;

use crate::check::Companion;
use crate::diagnostic::Problems;
use crate::game::{Game, Options, Rules};
use crate::model::example::Example;
use crate::model::rules::Model;
use crate::syntax::ast::{ExampleLine, ExampleLineKind};

/// Checks that come to nothing, after which no more examples are tried together.
const MOST_SETBACKS: usize = 8;

/// Examples, by their places in a list, that are played with the same rules and cards.
pub struct Batch {
    /// The first is the model's own.
    pub first: usize,
    pub model: Model,
    pub others: Vec<(usize, Example)>,
}

/// Gives each batch to `take`, and then the examples that must be checked alone, as one with an error must.
pub fn in_batches(
    rules: &Rules,
    options: &Options,
    examples: &[(&str, &[ExampleLine])],
    mut take: impl FnMut(Batch),
) -> Vec<usize> {
    let mut groups = BTreeMap::<Vec<&str>, Vec<usize>>::new();
    for (number, (_, lines)) in examples.iter().enumerate() {
        let changes =
            lines.iter().filter(|line| matches!(line.kind, ExampleLineKind::Switch(_) | ExampleLineKind::Set(..)));
        groups.entry(changes.map(|line| rules.bundle.sources.text(line.span)).collect()).or_default().push(number);
    }
    let (mut open, mut alone, mut setbacks): (Vec<Vec<usize>>, _, _) = (groups.into_values().collect(), Vec::new(), 0);
    while let Some(group) = open.pop() {
        let [first, ref rest @ ..] = group[..] else { continue };
        if rest.is_empty() || setbacks == MOST_SETBACKS {
            alone.extend(group);
            continue;
        }
        let options = Options { example: Some(examples[first].0.to_string()), ..options.clone() };
        let Ok((mut model, companions)) =
            rules.model_with_companions(&options, &rest.iter().map(|&number| examples[number].1).collect::<Vec<_>>())
        else {
            alone.push(first);
            open.push(rest.to_vec());
            setbacks += 1;
            continue;
        };
        // A game with no hidden cards is compiled without what follows them.
        let own = model.example.take();
        let (always_hides, own_hides) = (model.hides_cards(), own.as_ref().is_some_and(Example::hides_cards));
        model.example = own;
        let (mut others, mut unfit, before) = (Vec::new(), Vec::new(), alone.len());
        for (&number, companion) in rest.iter().zip(companions) {
            match companion {
                Companion::Checked(example) if always_hides || example.hides_cards() == own_hides => {
                    others.push((number, example))
                }
                Companion::Faulty => alone.push(number),
                _ => unfit.push(number),
            }
        }
        open.push(unfit);
        // An error is reported only once, so it may have been kept from another example that has it too.
        if alone.len() > before {
            open.push([first].into_iter().chain(others.into_iter().map(|(number, _)| number)).collect());
            setbacks += 1;
        } else {
            take(Batch { first, model, others });
        }
    }
    alone.sort_unstable();
    alone
}

/// What `play` makes of each example's game, in their order, or why that game cannot be built.
pub fn each_game<T>(
    rules: &Rules,
    options: &Options,
    examples: &[(&str, &[ExampleLine])],
    play: impl Fn(&Game) -> T,
) -> Vec<Result<T, Problems>> {
    let mut played = BTreeMap::new();
    in_batches(rules, options, examples, |Batch { first, model, others }| {
        let Ok(mut game) = rules.build_model(model, options) else { return };
        played.insert(first, play(&game));
        for (number, example) in others {
            game.switch_example(example);
            played.insert(number, play(&game));
        }
    });
    let outcome = |(number, (title, _)): (usize, &(&str, _))| {
        let alone =
            || rules.build(&Options { example: Some(title.to_string()), ..options.clone() }).map(|game| play(&game));
        played.remove(&number).map_or_else(alone, Ok)
    };
    examples.iter().enumerate().map(outcome).collect()
}
