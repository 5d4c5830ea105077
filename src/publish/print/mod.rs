//! Cards, pieces and the board at true size, on sheets to cut up. Lengths are in millimetres.

mod inventory;

use super::board::BoardDrawing;
use super::face::{self, Detail, Faces, Linking};
use super::markup::{self, Element, element, line, number};
use super::typeset::label;
use crate::diagnostic::{Diagnostic, counted, listed};
use crate::game::Game;
use crate::limits;
pub use inventory::{Item, inventory};

/// Few printers reach nearer to the edge.
const MARGIN: f64 = 7.0;
const CARD_SHAPE: f64 = 88.0 / 63.0;
const USUAL_CELL: f64 = 22.0;
/// A piece's share of a cell.
const PIECE: f64 = 0.86;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Paper {
    A4,
    Letter,
}

pub struct Layout {
    pub paper: Paper,
    pub card_width: f64,
    /// Without one, a cell fits what is put on it.
    pub cell_width: Option<f64>,
    pub has_backs: bool,
}

pub struct Printout {
    pub html: String,
    pub cards: usize,
    pub pieces: usize,
    pub sheets: usize,
    pub warnings: Vec<Diagnostic>,
}

impl Paper {
    fn size(self) -> [f64; 2] {
        match self {
            Self::A4 => [210.0, 297.0],
            Self::Letter => [215.9, 279.4],
        }
    }

    fn style(self) -> &'static str {
        match self {
            Self::A4 => "@page { size: A4; margin: 0 }\n",
            Self::Letter => "@page { size: letter; margin: 0 }\n",
        }
    }

    /// Something as large as so many `cells`, in the middle of a sheet, with marks where to cut between them.
    fn sheet(
        self,
        caption: &str,
        cell: [f64; 2],
        counts: [usize; 2],
        draw: impl Fn([f64; 2]) -> Vec<Element>,
    ) -> Element {
        let size = self.size();
        let corner = [0, 1].map(|axis| (size[axis] - cell[axis] * counts[axis] as f64) / 2.0);
        let marks = [0, 1].into_iter().flat_map(|axis| {
            let (other, point) =
                (1 - axis, move |along: f64, out: f64| if axis == 0 { [along, out] } else { [out, along] });
            (0..=counts[axis]).flat_map(move |cut| {
                let (along, near) = (corner[axis] + cell[axis] * cut as f64, corner[other] - 0.8);
                [[near - 4.0, near], [size[other] - near, size[other] - near + 4.0]]
                    .map(|[from, to]| line(point(along, from), point(along, to)).class("cut"))
            })
        });
        let caption =
            label(caption, [corner[0] + cell[0].min(60.0) / 2.0, corner[1] - 2.0], 2.2, cell[0].min(60.0) - 3.0);
        element("svg")
            .class("sheet")
            .set("width", format!("{}mm", number(size[0])))
            .set("height", format!("{}mm", number(size[1])))
            .view_box([0.0, 0.0, size[0], size[1]])
            .children(draw(corner))
            .children(marks)
            .child(caption.class("caption"))
    }

    /// How many of that size fit across and down.
    fn capacity(self, cell: [f64; 2]) -> [usize; 2] {
        [0, 1].map(|axis| ((self.size()[axis] - 2.0 * MARGIN) / cell[axis]) as usize)
    }

    /// Backs are `mirrored`, so that they meet their faces when the sheet is turned over its long edge.
    fn grid(self, caption: &str, cell: [f64; 2], things: &[Element], mirrored: bool) -> Element {
        let [across, down] = self.capacity(cell);
        self.sheet(caption, cell, [across, down], |[left, top]| {
            let placed = |(at, thing): (usize, &Element)| {
                let column = if mirrored { across - 1 - at % across } else { at % across };
                thing.clone().frame([
                    left + cell[0] * column as f64,
                    top + cell[1] * (at / across) as f64,
                    cell[0],
                    cell[1],
                ])
            };
            things.iter().enumerate().map(placed).collect()
        })
    }
}

pub fn print(game: &Game, faces: &Faces, layout: &Layout) -> Result<Printout, Diagnostic> {
    let world = faces.world();
    let (pieces, cards): (Vec<Item>, Vec<Item>) =
        inventory(game).into_iter().partition(|item| world.face(item.card).is_piece);
    let mut warnings = faces.pictures.warnings.clone();
    let board = BoardDrawing::of(world);
    let cell = layout.cell_width.unwrap_or(match BoardDrawing::is_for_cards(world) {
        true if world.board.hex => layout.card_width * 1.7,
        true => layout.card_width + 2.0,
        false => USUAL_CELL,
    });
    let mut sheets = card_sheets(faces, layout, &cards, &mut warnings);
    sheets.extend(piece_sheets(faces, layout.paper, &pieces, PIECE * layout.cell_width.unwrap_or(USUAL_CELL)));
    sheets.extend(board.as_ref().map_or(Ok(Vec::new()), |board| board_sheets(board, layout.paper, cell))?);
    if sheets.is_empty() {
        return Err(Diagnostic::unplaced("this game has no cards, pieces or board to print"));
    }
    let count = sheets.len();
    let turning = if layout.has_backs && !cards.is_empty() {
        " Each sheet of backs follows its faces: turn it over the long edge."
    } else {
        ""
    };
    let advice = element("div")
        .class("advice")
        .child(element("h1").child(world.title.as_str()))
        .child(element("p").child(format!("Print at 100%, with no margins, headers or footers.{turning}")))
        .children(warnings.iter().map(|warning| element("p").class("warning").child(warning.message.as_str())));
    let plan = board
        .map(|board| element("svg").class("definitions").child(element("defs").child(board.draw().set("id", "board"))));
    let body = element("body").children([advice, faces.embedded_pictures()]).children(plan).children(sheets);
    let html =
        markup::page(&world.title, &[layout.paper.style(), super::STYLE, include_str!("../style/sheets.css")], body);
    let [cards, pieces] = [cards, pieces].map(|items| items.iter().map(|item| item.copies).sum());
    Ok(Printout { html, cards, pieces, sheets: count, warnings })
}

fn card_sheets(faces: &Faces, layout: &Layout, cards: &[Item], warnings: &mut Vec<Diagnostic>) -> Vec<Element> {
    let (world, paper, cell) = (faces.world(), layout.paper, [layout.card_width, layout.card_width * CARD_SHAPE]);
    let (mut fronts, mut backs) = (Vec::new(), Vec::new());
    for &Item { card, owner, copies } in cards {
        let (drawn, name) = (faces.front(card, Detail::Full, Linking::Embedded), world.card_name(card));
        if !drawn.cut.is_empty() {
            let message =
                format!("`{name}` has no room for all of its {}, even in the smallest type", listed(&drawn.cut, "and"));
            warnings.push(
                Diagnostic::unplaced(message)
                    .hint("shorten it, or have a `face` declaration leave something off")
                    .into_warning(),
            );
        }
        fronts.extend(vec![face::dyed(drawn.svg.set("data-card", name), world, owner); copies]);
        backs.extend(vec![face::dyed(face::back(), world, owner); copies]);
    }
    let per_sheet = paper.capacity(cell).iter().product();
    let (total, mut sheets) = (fronts.len().div_ceil(per_sheet), Vec::new());
    for (at, (fronts, backs)) in fronts.chunks(per_sheet).zip(backs.chunks(per_sheet)).enumerate() {
        sheets.push(paper.grid(&format!("Faces {} of {total}", at + 1), cell, fronts, false));
        sheets.extend(layout.has_backs.then(|| paper.grid(&format!("Backs {} of {total}", at + 1), cell, backs, true)));
    }
    sheets
}

fn piece_sheets(faces: &Faces, paper: Paper, pieces: &[Item], width: f64) -> Vec<Element> {
    let disc = |item: &Item| faces.piece(item.card, item.owner).set("data-piece", faces.world().card_name(item.card));
    let discs: Vec<Element> = pieces.iter().flat_map(|item| vec![disc(item); item.copies]).collect();
    let per_sheet = paper.capacity([width; 2]).iter().product();
    discs.chunks(per_sheet).map(|discs| paper.grid("Pieces", [width; 2], discs, false)).collect()
}

/// In equal tiles, as few as will fit the paper.
fn board_sheets(board: &BoardDrawing, paper: Paper, cell: f64) -> Result<Vec<Element>, Diagnostic> {
    let ([left, top, width, height], scale) = (board.frame, cell / 100.0);
    let tiles = |[_, _, width, height]: [f64; 4]| {
        [(0, width), (1, height)]
            .map(|(axis, length)| (length * scale / (paper.size()[axis] - 2.0 * MARGIN)).ceil() as usize)
    };
    let ways = [(board.frame, "rotate(0)"), ([-top - height, left, height, width], "rotate(90)")];
    let sheets = |(frame, _): &([f64; 4], &str)| tiles(*frame).into_iter().fold(1, usize::saturating_mul);
    let (frame @ [left, top, width, height], turn) = ways[usize::from(sheets(&ways[1]) < sheets(&ways[0]))];
    let counts = tiles(frame);
    let total = counts[0].saturating_mul(counts[1]);
    if total > limits::BOARD_SHEETS {
        let message =
            format!("the board would take {}, and the most is {}", counted(total, "sheet"), limits::BOARD_SHEETS);
        return Err(Diagnostic::unplaced(message).hint("make its cells smaller, with `--cell`"));
    }
    let tile = [width / counts[0] as f64, height / counts[1] as f64];
    let sheet = |at: usize| {
        let (column, row) = (at % counts[0], at / counts[0]);
        let part = [left + tile[0] * column as f64, top + tile[1] * row as f64, tile[0], tile[1]];
        let caption = format!("Board: row {} of {}, column {} of {}", row + 1, counts[1], column + 1, counts[0]);
        paper.sheet(&caption, tile.map(|length| length * scale), [1, 1], |[x, y]| {
            let window = element("svg").frame([x, y, tile[0] * scale, tile[1] * scale]).view_box(part);
            vec![window.child(element("use").set("href", "#board").set("transform", turn))]
        })
    };
    Ok((0..total).map(sheet).collect())
}
