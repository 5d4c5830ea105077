//! What is measured in each game, and how it adds up.

mod associations;
mod details;
mod exposure;
mod inspector;
mod lead;
mod measures;
mod readers;
mod totals;

pub use associations::{Association, Associations, Ranking};
pub use details::first_namesake;
pub use details::{CellUse, Details, Guesswork};
pub use exposure::Ledger;
pub use inspector::Inspector;
pub use lead::LeadStats;
pub use measures::{Family, Measure, Unit, WHOLE};
pub use readers::{MetricReaders, Verdict};
pub use totals::{Bar, Totals, Witness, round_sizes};
