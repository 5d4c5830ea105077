//! `houserule serve`: a table in the browser.

use crate::cli::learning;
use std::net::{Ipv4Addr, TcpListener};

use anyhow::Context;
use clap::Args;

use super::autosave::autosave;
use super::play::{PlayArgs, sit_down};
use crate::cli::args::{heading, seed_or_any};
use crate::cli::{Output, interrupt, remark};
use crate::diagnostic::Problems;
use crate::session::seats::{self, Occupant};
use crate::web::{self, Opening, Room};

const USUAL_PORT: u16 = 7420;

#[derive(Args)]
#[command(mut_arg("record", |record| record.help("Save the game in this file [default: GAME-1.toml and so on]")))]
pub struct ServeArgs {
    #[command(flatten)]
    table: PlayArgs,
    /// The port to listen on, at 127.0.0.1; 0 is any free one [default: 7420, or a free one]
    #[arg(long)]
    port: Option<u16>,
}

pub fn serve(ServeArgs { table, port }: &ServeArgs, out: Output) -> anyhow::Result<bool> {
    let seed = seed_or_any(table.seed)?;
    let session = sit_down(table, seed)?;
    let occupants = seats::assign(&session, &table.bots, &table.people).map_err(Problems::from)?;
    let _learnt = learning::prepare(session.game(), occupants.iter().filter_map(Occupant::bot))?;
    let (title, saves, stop) = (heading(session.game()), table.saves(&session)?, interrupt::catch());
    let opening = Opening { name: table.name.clone(), seed, stop };
    let mut room = Room::open(session, opening, saves, occupants, table.remember)?;
    let bind = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = match *port {
        Some(port) => bind(port).with_context(|| format!("cannot listen on port {port}"))?,
        None => bind(USUAL_PORT).or_else(|_| bind(0)).context("cannot listen on any port")?,
    };
    writeln!(out, "{title} is at http://{}/", listener.local_addr()?)?;
    out.flush()?;
    remark(&format!("The seed is {seed}. Ctrl-C closes the table."));
    let served = web::serve(listener, &mut room, stop);
    let (mut saves, unsaved) = room.close();
    let which = std::iter::once("The game").chain(std::iter::repeat("An earlier game"));
    // One that cannot be saved must not cost the others.
    let saved: Vec<_> =
        unsaved.iter().zip(which).map(|(game, which)| autosave(&mut saves, game, which, "serve")).collect();
    saved.into_iter().collect::<Result<(), _>>().map_err(Problems::from)?;
    served?;
    Err(interrupt::Interrupted.into())
}
