use std::collections::{BTreeMap, HashSet};

use super::Analysis;
use super::builtins::BuiltIn;
use super::env::Target;
use crate::compose::compose;
use crate::load::load;
use crate::model::Type;
use crate::source::Span;

fn analyse(text: &str) -> Analysis {
    let bundle = load(&BTreeMap::from([("g.rules".to_string(), text.to_string())]), "g.rules").unwrap();
    super::check(&bundle, &compose(&bundle, &[], &[]).unwrap(), &HashSet::new(), &[], None, &[])
}

const BROKEN: &str = "game \"G\"
players ann, bob
cards pool = imp, orc
zone deck open, holds pool
variable gold per player = 0
event loot(card)
timing after each take: late
define size(things) = count(things)
turn: ask me to take
action take(card in deck) {
  put card on dekc
  me.gold += size(deck) + size(players)
  announce loot(imp)
}
effect cheer when loot(found) at late: win me \"looted\"
property hue = red, blue
variable picked: hue
house rich { replace variable gold per player = 3 }
house richer needs rich { remove effect cheer }
";

/// The first `word` from where `context` begins.
fn place(context: &str, word: &str) -> Span {
    let from = BROKEN.find(context).unwrap();
    let start = from + BROKEN[from..].find(word).unwrap();
    Span::new(0, start, start + word.len())
}

#[test]
fn an_error_loses_nothing_around_it() {
    let Analysis { model, errors, index, .. } = analyse(BROKEN);
    assert_eq!(errors.iter().map(|error| error.span()).collect::<Vec<_>>(), [Some(place("dekc", "dekc"))]);
    assert_eq!((model.world.cards.len(), model.actions.len(), model.effects.len()), (2, 1, 1));
    for (used, declared, word) in [
        ("card in deck", "zone deck", "deck"),
        ("put card", "take(card", "card"),
        ("me.gold", "variable gold", "gold"),
        ("+= size", "define size", "size"),
        ("count(things", "size(things", "things"),
        ("announce loot", "event loot", "loot"),
        ("loot(imp", "pool = imp", "imp"),
        ("to take", "action take", "take"),
        ("at late", "take: late", "late"),
        ("picked: hue", "property hue", "hue"),
        ("replace variable gold", "variable gold", "gold"),
        ("remove effect cheer", "effect cheer", "cheer"),
        ("needs rich", "house rich", "rich"),
    ] {
        assert_eq!(index.targets_at(place(used, word)), [Target::Declaration(place(declared, word))], "{used}");
    }
    assert_eq!(index.targets_at(place("count(", "count")), [Target::BuiltIn(BuiltIn::Count)]);
    assert_eq!(index.types_ending(place("count(things", "things")), [Type::ZONE, Type::PLAYERS]);
    assert_eq!((index.targets_at(place("dekc", "dekc")), index.types_ending(place("dekc", "dekc"))), (vec![], vec![]));
}

#[test]
fn every_built_in_has_a_meaning_and_is_in_the_reference() {
    let reference = include_str!("../../docs/language.md").split("### Built-in names").nth(1).unwrap();
    let words: HashSet<&str> =
        reference.split("\n###").next().unwrap().split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    for &built_in in BuiltIn::ALL {
        let signature = built_in.signature();
        assert!(words.contains(signature.name), "{built_in}");
        assert_eq!(signature.types.contains("->"), *signature.arity.end() > 0, "{built_in}");
        assert!(signature.doc.ends_with('.'), "{built_in}");
        for given in signature.arity.clone().take(4) {
            let head = "game \"G\"\nplayers ann, bob\nboard 2 by 2\nturn: let it = ";
            let index = analyse(&format!("{head}{built_in}({})\n", vec!["a1"; given].join(", "))).index;
            assert_eq!(index.targets_at(Span::new(0, head.len(), head.len())), [Target::BuiltIn(built_in)]);
        }
    }
}
