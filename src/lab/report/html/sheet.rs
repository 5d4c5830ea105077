//! Sets a report's blocks on the page.

use super::markup::{Markup, figure, grid, prose, section, text};
use super::{charts, curves};
use crate::lab::report::sheet::{Block, Cell, Chart, Plot, Section, Table};

pub fn sections(sections: &[Section]) -> Markup {
    sections.iter().map(|one| section(&one.title, "", one.blocks.iter().map(block).collect())).collect()
}

fn block(block: &Block) -> Markup {
    match block {
        Block::Sentences(all) => {
            all.iter().map(|one| prose(one).within("li")).collect::<Markup>().within("ul class=answers")
        }
        Block::Table(one) => table(one),
        Block::Key(key) => prose(key).within("p class=note"),
        Block::Code(lines) => lines
            .iter()
            .map(|line| text(line).and(Markup::constant("\n")))
            .collect::<Markup>()
            .within("pre class=paste"),
        Block::Charts(all) => grid(all.iter().map(chart)),
        Block::Sketch(_) => Markup::default(),
    }
}

fn table(Table { titles, rows }: &Table) -> Markup {
    let cell = |(column, Cell { text: words, aside, is_marked, is_words }): (usize, &Cell)| {
        text(words).and(text(aside).within("small").under(text(" "))).always_within(
            match (column, is_marked, is_words) {
                (0, ..) => "th scope=row",
                (_, true, false) => "td class=changed",
                (_, true, true) => "td class='changed words'",
                (_, false, true) => "td class=words",
                _ => "td",
            },
        )
    };
    let title = |(column, title): (usize, &String)| {
        let is_words = column == 0 || rows.first().is_some_and(|row| row[column].is_words);
        text(title).always_within(if is_words { "th scope=col class=words" } else { "th scope=col" })
    };
    let head = titles.iter().enumerate().map(title).collect::<Markup>().within("tr").within("thead");
    let body: Markup =
        rows.iter().map(|row| row.iter().enumerate().map(cell).collect::<Markup>().within("tr")).collect();
    head.and(body.within("tbody")).within("table").within("div class='table sheet'")
}

fn chart(Chart { title, remark, plot, factor, reference }: &Chart) -> Markup {
    let drawn = match plot {
        Plot::Intervals(whiskers) => charts::intervals(whiskers, *factor, *reference),
        Plot::Curves(all) => {
            let series: Vec<_> = all.iter().map(|(name, points)| (name.as_str(), &points[..])).collect();
            curves::plot(&series, true, *factor, *reference)
        }
        Plot::Scatter(points) => curves::plot(&[("", points)], false, *factor, *reference),
    };
    figure(title, remark, drawn)
}
