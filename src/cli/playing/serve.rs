//! `houserule serve`: a table in the browser.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};

use anstyle::{AnsiColor, Style};
use anyhow::Context;
use clap::Args;

use super::autosave::autosave;
use super::play::{PlayArgs, sit_down};
use crate::cli::args::{heading, seed_or_any};
use crate::cli::{Output, interrupt, learning, remark, write_lines};
use crate::diagnostic::Problems;
use crate::game::Game;
use crate::model::PlayerId;
use crate::render::find_player;
use crate::render::style::{player_name, styled};
use crate::session::Session;
use crate::session::seats::{self, Occupant};
use crate::web::{self, Invitation, Links, Opening, Room};

const USUAL_PORT: u16 = 7420;

#[derive(Args)]
#[command(mut_arg("record", |record| record.help("Save the game in this file [default: GAME-1.toml and so on]")))]
pub struct ServeArgs {
    #[command(flatten)]
    table: PlayArgs,
    /// The port to listen on; 0 is any free one [default: 7420, or a free one]
    #[arg(long)]
    port: Option<u16>,
    /// Give each person a private link to their own seat. Without --bots or --as, every seat is a person's
    #[arg(long)]
    invite: bool,
    /// Listen at this address, with or without a port; 0.0.0.0 lets other devices in [default: 127.0.0.1]
    #[arg(long, value_name = "ADDRESS", requires = "invite", value_parser = address)]
    listen: Option<(IpAddr, Option<u16>)>,
    /// The address of a tunnel or proxy that leads here, for the links, such as https://table.example.org
    #[arg(long, requires = "invite", value_parser = origin)]
    url: Option<String>,
}

fn address(text: &str) -> Result<(IpAddr, Option<u16>), &'static str> {
    let text = text.replacen("localhost", "127.0.0.1", 1);
    let with_port = text.parse::<SocketAddr>().map(|address| (address.ip(), Some(address.port())));
    with_port
        .or_else(|_| text.parse().map(|ip| (ip, None)))
        .map_err(|_| "expected an IP address, such as 0.0.0.0 or 192.168.1.20:8000")
}

fn origin(text: &str) -> Result<String, &'static str> {
    let text = text.trim_end_matches('/');
    let host = text.strip_prefix("https://").or(text.strip_prefix("http://")).unwrap_or_default();
    let is_plain =
        (1..=260).contains(&host.len()) && host.chars().all(|c| c.is_ascii_alphanumeric() || "-.:[]".contains(c));
    is_plain.then(|| text.to_string()).ok_or("expected http:// or https:// and a host, with no path")
}

impl ServeArgs {
    fn occupants(&self, session: &Session) -> Result<Vec<Occupant>, Problems> {
        let are_all_people =
            self.invite && self.table.bots.is_empty() && self.table.people.is_empty() && session.seats.is_empty();
        let bots = if are_all_people { &[Occupant::Human] } else { &self.table.bots[..] };
        Ok(seats::assign(session, bots, &self.table.people)?)
    }

    fn listener(&self) -> anyhow::Result<TcpListener> {
        let (ip, port) = self.listen.unwrap_or((Ipv4Addr::LOCALHOST.into(), None));
        anyhow::ensure!(
            port.is_none() || self.port.is_none_or(|other| Some(other) == port),
            "`--listen` and `--port` name different ports"
        );
        let at = if self.listen.is_some() { format!(" at {ip}") } else { String::new() };
        match port.or(self.port) {
            Some(port) => TcpListener::bind((ip, port)).with_context(|| format!("cannot listen on port {port}{at}")),
            None => (TcpListener::bind((ip, USUAL_PORT)).or_else(|_| TcpListener::bind((ip, 0))))
                .with_context(|| format!("cannot listen on any port{at}")),
        }
    }

    /// The host is the first player of `--as`, or else the first person.
    fn invitation(&self, game: &Game, occupants: &[Occupant], address: SocketAddr) -> anyhow::Result<Invitation> {
        let named =
            self.table.people.first().map(|name| find_player(game, name)).transpose().map_err(Problems::from)?;
        let first = occupants.iter().position(|occupant| *occupant == Occupant::Human).map(PlayerId::new);
        let host = named.or(first).context("there is nobody to invite, since every seat is a bot's")?;
        Ok(Invitation {
            links: Links::new(self.url.clone().unwrap_or_else(|| format!("http://{}", reachable(address)))),
            host,
        })
    }
}

/// Nobody can go to 0.0.0.0, so this computer's address on its network stands for that.
fn reachable(address: SocketAddr) -> SocketAddr {
    if !address.ip().is_unspecified() {
        return address;
    }
    let known = if_addrs::get_if_addrs().unwrap_or_default().into_iter().filter(|interface| !interface.is_link_local());
    let own = known.map(|interface| interface.ip()).filter(|ip| ip.is_ipv4() == address.is_ipv4());
    SocketAddr::new(own.min_by_key(IpAddr::is_loopback).unwrap_or(Ipv4Addr::LOCALHOST.into()), address.port())
}

pub fn serve(args: &ServeArgs, out: Output) -> anyhow::Result<bool> {
    let (table, seed) = (&args.table, seed_or_any(args.table.seed)?);
    let session = sit_down(table, seed)?;
    let (game, occupants) = (session.game().clone(), args.occupants(&session)?);
    let _learnt = learning::prepare(&game, occupants.iter().filter_map(Occupant::bot))?;
    let (saves, stop, listener) = (table.saves(&session)?, interrupt::catch(), args.listener()?);
    let address = listener.local_addr()?;
    let invitation = args.invite.then(|| args.invitation(&game, &occupants, address)).transpose()?;
    let opening = Opening { name: table.name.clone(), seed, remember: table.remember, stop };
    let mut room = Room::open(session, opening, saves, occupants, invitation.clone())?;
    match &invitation {
        Some(invitation) => write_lines(out, link_lines(&game, invitation))?,
        None => writeln!(out, "{} is at http://{address}/", heading(&game))?,
    }
    out.flush()?;
    remark(&match invitation {
        // The seed gives the whole deal away, and guests may look at this terminal for their codes.
        Some(_) if args.url.is_some() => "Ctrl-C closes the table.".to_string(),
        Some(_) if address.ip().is_loopback() => {
            "Only this computer can open these links. For other devices, add `--listen 0.0.0.0`. Ctrl-C closes the table.".to_string()
        }
        Some(_) => "The links are not encrypted, so use them on a network that you trust. Ctrl-C closes the table.".to_string(),
        None => format!("The seed is {seed}. Ctrl-C closes the table."),
    });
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

fn link_lines(game: &Game, Invitation { links, host }: &Invitation) -> Vec<String> {
    let mut lines = vec![format!("{}. Give each person the link to their own seat, and no other.", heading(game))];
    for (player, link) in links.all() {
        let role = if player == *host { " (the host)" } else { "" };
        lines.extend([String::new(), format!("{}{role}: {link}", player_name(&game.model().world, player))]);
        lines.extend(web::qr_code(&link).chunks(2).map(half_blocks));
    }
    lines
}

/// Two rows of a QR code as one line. The light parts are drawn, which is right on a dark terminal even without colour.
fn half_blocks(rows: &[Vec<bool>]) -> String {
    let block = |column: usize| match (rows[0][column], rows.get(1).is_some_and(|row| row[column])) {
        (false, false) => '█',
        (false, true) => '▀',
        (true, false) => '▄',
        (true, true) => ' ',
    };
    let style = Style::new().fg_color(Some(AnsiColor::BrightWhite.into())).bg_color(Some(AnsiColor::Black.into()));
    styled(style, (0..rows[0].len()).map(block).collect::<String>())
}
