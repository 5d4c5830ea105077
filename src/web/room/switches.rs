//! House rules and settings as switches: flipping one brings the others into line.

use crate::diagnostic::Diagnostic;
use crate::game::{Options, Rules};
use crate::session::Session;
use crate::syntax::ast::Name;

/// Switching a house rule on switches off those that exclude it, and switching one off those that need it.
pub fn switched(rules: &Rules, mut options: Options, name: &str, on: bool) -> Options {
    let houses = rules.houses();
    let all = || houses.all.iter().map(|(house, _)| *house);
    let names = |list: &[Name], wanted: &[&str]| list.iter().any(|name| wanted.contains(&name.text.as_str()));
    let (mut ons, mut offs) = if on { (vec![name], vec![]) } else { (vec![], vec![name]) };
    // A chain of needs is no longer than the list of house rules.
    for _ in all() {
        for house in all() {
            let own = house.name.text.as_str();
            let is_needed = all().any(|other| ons.contains(&other.name.text.as_str()) && names(&other.needs, &[own]));
            let must_go =
                names(&house.needs, &offs) || houses.excluded_by(house).iter().any(|other| ons.contains(other));
            if !ons.contains(&own) && !offs.contains(&own) && (is_needed || must_go) {
                if is_needed { &mut ons } else { &mut offs }.push(own);
            }
        }
    }
    let is_untouched = |name: &String| !ons.contains(&name.as_str()) && !offs.contains(&name.as_str());
    options.with.retain(is_untouched);
    options.without.retain(is_untouched);
    // An example has switches of its own, which only a stated one overrules.
    let goes_unsaid = |name: &str, on: bool| options.example.is_none() && houses.on_by_default.contains(name) == on;
    let [ons, offs] = [(ons, true), (offs, false)].map(|(names, on)| {
        names.into_iter().filter(|name| !goes_unsaid(name, on)).map(String::from).collect::<Vec<_>>()
    });
    options.with.extend(ons);
    options.without.extend(offs);
    drop_lost_settings(rules, &mut options);
    options
}

/// A session's options, with the house rules that its example switches said outright, so that others can be weighed against them.
pub fn stated(rules: &Rules, session: &Session) -> Options {
    let (mut options, on) = (session.options().clone(), &session.game().model().houses);
    if options.example.is_some() {
        rules.house_names().into_iter().for_each(|name| options.switch(name, on.iter().any(|house| house == name)));
    }
    options
}

/// Those of the old switches that edited rules still have.
pub fn what_is_left(rules: &Rules, old: &Options) -> Options {
    let (mut options, houses) = (old.clone(), rules.house_names());
    let is_known = |name: &String| houses.contains(&name.as_str());
    options.with.retain(is_known);
    options.without.retain(is_known);
    drop_lost_settings(rules, &mut options);
    options
}

/// The errors that switching each house rule on would meet, with their source lines.
pub fn errors_in_house_rules(rules: &Rules) -> Option<String> {
    let errors_with = |name: &str| {
        let errors = rules.build(&switched(rules, Options::default(), name, true)).err().unwrap_or_default();
        let found = format!("found with the house rule `{name}` on");
        let noted = move |mut error: Diagnostic| {
            error.details.push(found.clone());
            error
        };
        errors.diagnostics.into_iter().map(noted)
    };
    let problems = rules.problems(rules.house_names().into_iter().flat_map(errors_with).collect());
    problems.has_errors().then(|| problems.to_string())
}

/// A setting can go with the house rule that declares it, or with an edit.
fn drop_lost_settings(rules: &Rules, options: &mut Options) {
    if !options.settings.is_empty()
        && let Ok(game) = rules.build(&Options { settings: Vec::new(), example: None, ..options.clone() })
    {
        let world = &game.model().world;
        let is_of_a_card = |name: &str| name.split_once('.').is_some_and(|(card, _)| world.find_face(card).is_some());
        options
            .settings
            .retain(|(name, _)| is_of_a_card(name) || world.settings.iter().any(|setting| setting.name == *name));
    }
}
