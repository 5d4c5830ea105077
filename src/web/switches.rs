//! House rules and settings as switches: flipping one brings the others into line.

use crate::diagnostic::Problems;
use crate::game::{Game, Options, Rules};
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
    options.with.extend(ons.iter().filter(|name| !houses.on_by_default.contains(*name)).map(|name| name.to_string()));
    options
        .without
        .extend(offs.iter().filter(|name| houses.on_by_default.contains(*name)).map(|name| name.to_string()));
    drop_lost_settings(rules, &mut options);
    options
}

/// Builds edited rules with those of the old switches that they still have.
pub fn build_with_what_is_left(rules: &Rules, old: &Options) -> Result<(Options, Game), Problems> {
    let (mut options, houses) = (old.clone(), rules.house_names());
    let is_known = |name: &String| houses.contains(&name.as_str());
    options.with.retain(is_known);
    options.without.retain(is_known);
    drop_lost_settings(rules, &mut options);
    let game = rules.build(&options)?;
    Ok((options, game))
}

/// A setting can go with the house rule that declares it, or with an edit.
fn drop_lost_settings(rules: &Rules, options: &mut Options) {
    if !options.settings.is_empty()
        && let Ok(game) = rules.build(&Options { settings: Vec::new(), ..options.clone() })
    {
        options.settings.retain(|(name, _)| game.model().world.settings.iter().any(|setting| setting.name == *name));
    }
}
